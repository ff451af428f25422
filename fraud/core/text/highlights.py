"""The words that drove a verdict."""

from collections.abc import Sequence

import numpy as np

from fraud.core.arrays import Array
from fraud.core.text.reading import DETECTORS
from fraud.core.text.taught import Taught
from fraud.core.text.words import Text

FAINTEST = 0.05  # log-odds
MOST = 80  # words

Highlight = tuple[int, int, float]  # a start and end in the NFC form of the text, and a weight


def highlights(raw: str, contributions: dict[str, float], taught: Taught) -> list[Highlight]:
    """A detector's most telling word gets that detector's whole contribution, and the rest are in proportion."""
    text = Text(raw)
    explainers = {detector.measurements[0]: detector.explain for detector in DETECTORS if detector.explain}
    if taught.wording:
        explainers["wording_score"] = taught.wording.explain
    total = np.zeros(len(text.words))
    for name, explain in explainers.items():
        if len(total) and abs(contributions.get(name, 0)) >= FAINTEST:
            weights = explain(text)
            total += abs(contributions[name]) * weights / (abs(weights).max() or 1)
    return most_telling(text, text.spans, total)


def most_telling(text: Text, spans: Array | Sequence[tuple[int, int]], weights: Array) -> list[Highlight]:
    """The weightiest of these spans of `text.lower`, in reading order."""
    telling = [word for word in np.argsort(-abs(weights), kind="stable")[:MOST] if abs(weights[word]) >= FAINTEST]
    return [
        (int(text.origins[start]), int(text.origins[end - 1]) + 1, round(float(weights[word]), 2))
        for word in sorted(telling)
        for start, end in [spans[word]]
    ]
