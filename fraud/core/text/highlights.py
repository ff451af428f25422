"""The words that drove a verdict."""

import numpy as np

from fraud.core.text.reading import DETECTORS
from fraud.core.text.taught import Taught
from fraud.core.text.words import Text

FAINTEST = 0.05  # log-odds
MOST = 80  # words


def highlights(raw: str, contributions: dict[str, float], taught: Taught) -> list[tuple[int, int, float]]:
    """The start and end of each telling word in the NFC form of the text, and its weight.

    A detector's most telling word gets that detector's whole contribution, and the rest are in proportion.
    """
    text = Text(raw)
    explainers = {detector.measurements[0]: detector.explain for detector in DETECTORS if detector.explain}
    if taught.wording:
        explainers["wording_score"] = taught.wording.explain
    total = np.zeros(len(text.words))
    for name, explain in explainers.items():
        if len(total) and abs(contributions.get(name, 0)) >= FAINTEST:
            weights = explain(text)
            total += abs(contributions[name]) * weights / (abs(weights).max() or 1)
    telling = [word for word in np.argsort(-abs(total), kind="stable")[:MOST] if abs(total[word]) >= FAINTEST]
    return [
        (int(text.origins[start]), int(text.origins[end - 1]) + 1, round(float(total[word]), 2))
        for word in sorted(telling)
        for start, end in [text.spans[word]]
    ]
