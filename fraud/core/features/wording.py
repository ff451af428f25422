import numpy as np

from fraud.core.arrays import Array, Measurements
from fraud.core.features.terms import Feature, Judgement, Term, some
from fraud.core.text.usefulness import mentions
from fraud.core.view import View, where_known

ENOUGH_WORDS = 8  # for a rate to mean anything
PADDED = 0.4  # of a text's word pairs are repeats


def measure(view: View) -> Measurements:
    read = view.readings
    hundreds = np.where(read["words"] >= ENOUGH_WORDS, read["words"] / 100, np.nan)
    rates = {f"{cue}_rate": read[cue] / hundreds for cue in ("first_person", "superlatives", "exclamations", "details")}
    return {
        **read,
        **rates,
        **_uselessness(view),
        "sentence_words": 100 * hundreds / read["sentences"],
        **view.taught.scores(view.history.text[view.rows]),
    }


def _uselessness(view: View) -> Measurements:
    """These raise a flag and are in no term, so they never hold a review."""
    read, (shortest, longest) = view.readings, view.taught.useful_words
    texts, products = view.history.text[view.rows], view.history.product_text[view.rows]
    vague = (read["shop_talk"] == 0) & (read["details"] <= 0.03 * read["words"])
    off_topic: Array = vague & products.astype(bool)
    off_topic[off_topic] = [not mentions(*pair) for pair in zip(texts[off_topic], products[off_topic], strict=True)]
    # With no description to compare it with, a text must go on at length without once sounding like a review.
    off_topic |= vague & ~products.astype(bool) & (read["words"] >= 30)
    faults = {
        "too_short": read["words"] < shortest,
        "padded": (read["words"] > longest) | (read["repeated_share"] >= PADDED),
        "off_topic": off_topic,
    }
    faults["low_information"] = np.any(list(faults.values()), axis=0)
    return {name: where_known(read["words"], fault) for name, fault in faults.items()}


FEATURE = Feature(
    "Wording",
    measure,
    [
        Term(
            "wording_score",
            lambda x: f"The wording is like that of reviews found {'fake' if x > 0 else 'genuine'} before",
        ),
        Term(
            "lstm_score",
            lambda x: f"Read in order, the words are like those of {'fake' if x > 0 else 'genuine'} reviews",
            often_missing=True,
        ),
        Term("words", lambda n: f"The review has {some(n, 'word')}", given=("stars",)),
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
    flags={"low_information": ("low_information", 1)},
)
