import numpy as np

from fraud.core.arrays import Measurements
from fraud.core.features.terms import Feature, Judgement, Term
from fraud.core.view import View


def measure(view: View) -> Measurements:
    history, rows = view.history, view.rows
    declared = np.array(
        [
            category in interests if category and interests else np.nan
            for category, interests in zip(history.category[rows], history.interests[rows], strict=True)
        ],
        dtype=float,
    )
    return {"of_interest": np.where(history.category_orders[rows] > 0, 1, declared)}


FEATURE = Feature(
    "Interests",
    measure,
    [
        Term(
            "of_interest",
            lambda yes: f"The product is {'within' if yes else 'outside'} the author's interests and past purchases",
            Judgement([1], genuine=[45, 55], fake=[56, 44]),
        )
    ],
)
