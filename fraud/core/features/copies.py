import numpy as np

from fraud.core.arrays import Measurements
from fraud.core.features.terms import Feature, Judgement, Term, some
from fraud.core.view import View


def measure(view: View) -> Measurements:
    copies, size = view.copies, len(view.history)
    judged = np.where(copies.long_enough[view.rows], 1, np.nan)
    return {
        "copies_earlier": judged * np.bincount(copies.row[copies.earlier], minlength=size)[view.rows],
        "copied_later": judged * np.bincount(copies.row[~copies.earlier], minlength=size)[view.rows],
    }


FEATURE = Feature(
    "Copies",
    measure,
    [
        Term(
            "copies_earlier",
            lambda n: f"The text closely matches {some(n, 'earlier review')} by other people",
            Judgement([1, 2], genuine=[99.91, 0.08, 0.01], fake=[83, 6, 11]),
        ),
        Term(
            "copied_later",
            lambda n: f"The text reappears in {some(n, 'later review')} by other people",
            # Anyone can be copied. It counts only against a review with little of its own to stand on.
            Judgement([2], given_edges=[2], genuine=[[99, 1], [99.5, 0.5]], fake=[[99, 1], [88, 12]]),
            given=("thinness",),
            others_can_move=True,
        ),
    ],
)
