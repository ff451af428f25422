"""What moderators have decided about the author's other reviews and the product's."""

import numpy as np

from fraud.core.arrays import DAY, Array, Measurements
from fraud.core.features.terms import Feature, Judgement, Term
from fraud.core.view import View
from fraud.core.windows import Window

ENOUGH = 3  # decided reviews on a product


def measure(view: View) -> Measurements:
    label, product = view.history.label, view.product
    fake, decided = label == 1, label >= 0
    known = np.where(product.sum(decided) >= ENOUGH, 1, np.nan)

    def found_fake(window: Window, kinds: Array, usual: Array | float) -> Array:
        return known * (window.sum_alike(kinds, fake) + 5 * usual) / (window.sum_alike(kinds, decided) + 5)

    return {
        "author_fake_share": view.author.mean(label),
        "peer_fake_share": found_fake(product, view.newcomer, np.where(view.newcomer[view.rows], 0.2, 0.05)),
        "like_fake_share": found_fake(product, 5 * view.newcomer + view.history.stars, 0.1),
        "week_fake_share": found_fake(product.within(7 * DAY), np.zeros(len(label)), 0.1),
        "recent_fake_share": found_fake(product.nearest(15), view.side, 0.1),
    }


FEATURE = Feature(
    "Track record",
    measure,
    [
        Term(
            "author_fake_share",
            lambda x: f"Moderators found {x:.0%} of the author's other decided reviews fake",
            Judgement([0.01, 0.5], genuine=[96, 2, 2], fake=[25, 8, 67]),
            often_missing=True,
        ),
        Term(
            "peer_fake_share",
            lambda x: f"About {x:.0%} of this product's decided reviews by authors as experienced were fake",
            given=("newcomer", "side"),
            others_can_move=True,
        ),
        Term(
            "like_fake_share",
            lambda x: f"About {x:.0%} of this product's decided reviews with these stars, by such authors, were fake",
            given=("newcomer", "side"),
            others_can_move=True,
        ),
        Term(
            "week_fake_share",
            lambda x: f"About {x:.0%} of this product's decided reviews from the same fortnight were fake",
            given=("newcomer",),
            others_can_move=True,
        ),
        Term(
            "recent_fake_share",
            lambda x: f"About {x:.0%} of the similar ratings decided around this one were fake",
            given=("returned",),
            others_can_move=True,
        ),
    ],
)
