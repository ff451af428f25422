from django.db import models
from django.db.models.expressions import RawSQL

from shop.models import Product

# Each product is scored as if it also had this many ratings of this many stars, so a few cannot carry it to the top.
PRIOR_RATINGS, PRIOR_STARS = 5, 3.5

_COUNT = " + ".join(f"stars_{stars}" for stars in range(1, 6))
_TOTAL = " + ".join(f"{stars} * stars_{stars}" for stars in range(1, 6))
_AVERAGE = f"({_TOTAL} + {PRIOR_RATINGS * PRIOR_STARS}) / ({_COUNT} + {PRIOR_RATINGS})"
_SCORE = RawSQL(f"CASE WHEN {_COUNT} > 0 THEN {_AVERAGE} ELSE 0 END", [])


class Rating(models.Model):
    """Running totals of a product's published reviews.

    They have their own table so that saving a product can never write back a stale total.
    """

    product = models.OneToOneField(Product, models.CASCADE, primary_key=True, related_name="rating")
    reviews = models.PositiveIntegerField(default=0, help_text="With or without stars.")
    stars_1 = models.PositiveIntegerField(default=0)
    stars_2 = models.PositiveIntegerField(default=0)
    stars_3 = models.PositiveIntegerField(default=0)
    stars_4 = models.PositiveIntegerField(default=0)
    stars_5 = models.PositiveIntegerField(default=0)
    # The Bayesian average behind "Best rated", or 0 with no stars.
    score = models.GeneratedField(expression=_SCORE, output_field=models.FloatField(), db_persist=True)

    class Meta:
        indexes = [models.Index(fields=["-score", "-product"], name="best_rated")]

    def __str__(self) -> str:
        return f"Rating of product {self.product_id}"

    @property
    def histogram(self) -> dict[int, int]:
        return {stars: getattr(self, f"stars_{stars}") for stars in range(5, 0, -1)}

    @property
    def count(self) -> int:
        return sum(self.histogram.values())

    @property
    def average(self) -> float | None:
        return sum(stars * n for stars, n in self.histogram.items()) / self.count if self.count else None
