import numpy as np

from fraud.core.arrays import Measurements
from fraud.core.features.terms import Feature, Judgement, Term, some
from fraud.core.view import View

ENOUGH_WORDS = 8  # for a rate to mean anything


def measure(view: View) -> Measurements:
    read = view.readings
    hundreds = np.where(read["words"] >= ENOUGH_WORDS, read["words"] / 100, np.nan)
    rates = {f"{cue}_rate": read[cue] / hundreds for cue in ("first_person", "superlatives", "exclamations", "details")}
    return read | rates | {"sentence_words": 100 * hundreds / read["sentences"]}


FEATURE = Feature(
    "Wording",
    measure,
    [
        Term("words", lambda n: f"The review has {some(n, 'word')}"),
        Term("first_person_rate", lambda n: f"{some(n, 'first-person word').capitalize()} in every 100 words"),
        Term(
            "superlatives_rate",
            lambda n: f"{some(n, 'superlative').capitalize()} in every 100 words",
            Judgement([5, 12], genuine=[88, 10, 2], fake=[80, 15, 5]),
        ),
        Term(
            "exclamations_rate",
            lambda n: f"{some(n, 'exclamation mark').capitalize()} in every 100 words",
            Judgement([10], genuine=[96, 4], fake=[93, 7]),
        ),
        Term("details_rate", lambda n: f"{some(n, 'concrete detail').capitalize()} in every 100 words"),
        Term("sentence_words", lambda n: f"Sentences average {some(n, 'word')}"),
    ],
)
