"""Counts the n-grams of adverts against those of comments and honest reviews."""

from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd

from fraud.core.arrays import Array
from fraud.core.text.adverts import BITS, FILE, Parts, Wording
from fraud.core.text.words import Text
from fraud.core.training.advert_examples import ADVERTS, HONEST

SMOOTHING = 2e-4  # added to each n-gram's share of its class
EXAMPLE_WEIGHT = 4  # a written example against one public comment
# An n-gram is excused by whichever uses it more, honest reviews or comments, at these weights.
REVIEW_SHARE = 1.1
REMARK_SHARE = 0.4
KNOWN_FROM = 3  # texts that must use a word for it to count as English


def build(read: Callable[[str], pd.DataFrame]) -> None:
    wording = fit(read("adverts"), tally(honest_reviews(read)))
    np.savez_compressed(FILE, weights=wording.weights.astype(np.float16), known=wording.known)


def honest_reviews(read: Callable[[str], pd.DataFrame]) -> list[str]:
    products, others, hotels = read("honest_reviews"), read("machine_written"), read("machine_written_languages")
    return [
        *(products.title + "\n" + products.text),
        *others.text[others.label == "genuine"],
        *hotels.text[(hotels.label == "genuine") & (hotels.language == "English")],
    ]


def tally(texts: Iterable[str]) -> Array:
    """How many texts fill each slot: with any n-gram, then with a single word."""
    counts = np.zeros((2, 1 << BITS))
    for text in texts:
        parts = Parts.of(Text(text))
        counts[0, parts.slots] += 1
        counts[1, parts.slots[: len(parts.places)]] += 1
    return counts


def fit(comments: pd.DataFrame, reviews: Array) -> Wording:
    adverts = tally(comments.text[comments.label == "fake"]) + EXAMPLE_WEIGHT * tally(ADVERTS)
    remarks = tally(comments.text[comments.label == "genuine"]) + EXAMPLE_WEIGHT * tally(HONEST)
    advert, remark, review = (counts[0] / counts[0].sum() for counts in (adverts, remarks, reviews))
    other = np.maximum(REVIEW_SHARE * review, REMARK_SHARE * remark)
    weights = np.log((advert + SMOOTHING) / (other + SMOOTHING))
    return Wording(weights.round(2), (adverts + remarks + reviews)[1] >= KNOWN_FROM)
