"""How the author rates, across all their reviews in sight."""

import numpy as np

from fraud.core.arrays import Array, Measurements
from fraud.core.features.terms import Feature, Judgement, Term
from fraud.core.view import View, where_known


def measure(view: View) -> Measurements:
    stars, author = view.history.stars, view.author
    rated = author.sum(stars > 0) + where_known(stars, stars > 0)[view.rows]

    def share(values: Array) -> Array:
        return (author.sum(values) + values[view.rows]) / rated

    several = (author.count() >= 3) & (view.history.seller[view.rows] >= 0)
    return {
        "five_star_share": share(stars == 5),
        "one_star_share": share(stars == 1),
        "extreme_share": share((stars == 1) | (stars == 5)),
        "mean_stars": share(stars),
        "other_sellers": np.where(several, author.distinct(view.history.seller), np.nan),
    }


def _share_of(kind: str, share: float) -> str:
    amount = "All" if share == 1 else "None" if share == 0 else f"{share:.0%}"
    return f"{amount} of the author's ratings are {kind}"


FEATURE = Feature(
    "Rating habits",
    measure,
    [
        Term("five_star_share", lambda x: _share_of("five stars", x), given=("other_reviews", "active_days")),
        Term("one_star_share", lambda x: _share_of("one star", x), given=("other_reviews", "active_days")),
        Term("extreme_share", lambda x: _share_of("one or five stars", x), given=("active_days",)),
        Term("mean_stars", lambda mean: f"The author's ratings average {mean:.1f}", given=("returned",)),
        Term(
            "other_sellers",
            lambda n: "The author reviews several sellers" if n else "The author's reviews are all for one seller",
            # Weak, because in a shop with one seller it holds for everyone.
            Judgement([1], genuine=[40, 60], fake=[60, 40]),
        ),
    ],
)
