"""A product's published reviews, sorted, filtered and cut into pages without counting or sorting any rows."""

from dataclasses import dataclass

from django.contrib.auth.models import AnonymousUser

from reviews.models import Review
from reviews.reading import MOST_HELPFUL, PUBLISHED, SHOWN, as_seen_by, rating_of
from shop.models import Product, User

SORTS = {"helpful": "Most helpful", "newest": "Newest", "highest": "Highest", "lowest": "Lowest"}
NEWEST = ("-created_at", "-id")


@dataclass(frozen=True)
class Listing:
    """A sequence for Django's Paginator. It is made of runs, each one range of one index with a stored length."""

    product: Product
    reader: User | AnonymousUser
    sort: str = "helpful"
    stars: int | None = None

    def __len__(self) -> int:
        return sum(length for _, length in self._runs())

    def __getitem__(self, part: slice) -> list[Review]:
        reviews: list[Review] = []
        passed = 0
        for where, length in self._runs():
            start, stop = max(part.start - passed, 0), min(part.stop - passed, length)
            if start < stop:
                reviews += self._read(where, start, stop, length)
            passed += length
        return reviews

    def _runs(self) -> list[tuple[dict[str, int | None], int]]:
        rating = rating_of(self.product)
        if self.stars:
            return [({"stars": self.stars}, rating.histogram[self.stars])]
        if self.sort in ("highest", "lowest"):
            levels = sorted(rating.histogram.items(), reverse=self.sort == "highest")
            return [({"stars": stars}, n) for stars, n in [*levels, (None, rating.reviews - rating.count)]]
        return [({}, rating.reviews)]

    def _read(self, where: dict[str, int | None], start: int, stop: int, length: int) -> list[Review]:
        order = MOST_HELPFUL if self.sort == "helpful" else NEWEST
        shown = as_seen_by(self.reader, SHOWN).order_by(*order)
        if start == 0:
            return list(shown.filter(product=self.product, **where)[:stop])
        # Earlier pages are skipped inside the index, from whichever end is nearer.
        ids = PUBLISHED.filter(product=self.product, **where).order_by(*order).values("pk")
        ids = ids[start:stop] if start <= length - stop else ids.reverse()[length - stop : length - start]
        return list(shown.filter(pk__in=ids))
