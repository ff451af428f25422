import numpy as np

from fraud.core.arrays import Array, Measurements
from fraud.core.features.terms import Feature, Judgement, Term, some
from fraud.core.text.copies import SIMILAR
from fraud.core.view import View


def measure(view: View) -> Measurements:
    copies, size = view.copies, len(view.history)
    judged = np.where(copies.long_enough[view.rows], 1, np.nan)

    def count(pairs: Array) -> Array:
        return judged * np.bincount(copies.row[pairs], minlength=size)[view.rows]

    close = copies.similarity >= SIMILAR
    return {
        "copies_earlier": count(copies.earlier & close),
        "reworded_earlier": count(copies.earlier & ~close),
        "copied_later": count(~copies.earlier),
    }


FEATURE = Feature(
    "Copies",
    measure,
    [
        Term(
            "copies_earlier",
            lambda n: f"The text closely matches {some(n, 'earlier review')} by other people",
            Judgement([1, 2], genuine=[99.95, 0.04, 0.01], fake=[83, 6, 11]),
        ),
        Term(
            "reworded_earlier",
            lambda n: f"The text shares many phrases with {some(n, 'earlier review')} by other people",
            Judgement(
                [1, 2],
                given_edges=[1],
                genuine=[[99.91, 0.08, 0.01], [55, 22, 23]],
                fake=[[90, 4, 6], [50, 22, 28]],
            ),
            given=("copies_earlier",),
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
    flags={"duplicate": ("copies_earlier", 1)},
)
