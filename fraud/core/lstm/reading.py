"""What a trained network makes of raw texts."""

from typing import Any

import numpy as np
from scipy.special import expit

from fraud.core.arrays import Array
from fraud.core.lstm.network import Network
from fraud.core.lstm.tokens import Tokens
from fraud.core.text.highlights import most_telling
from fraud.core.text.wording import SHORTEST
from fraud.core.text.words import Text

FEWEST_KNOWN = 0.5  # of a text's tokens; below this it is in another language, or in none


def scores_of(network: Network, texts: Array) -> Array:
    """Log-odds of fake at even base rates, and unknown for a text too short or too strange to judge."""
    read = {row: Tokens.of(text) for row, raw in enumerate(texts) if (text := Text(raw or "")).length >= SHORTEST}
    known = {row: np.mean([word in network.vocabulary for word in tokens.words]) for row, tokens in read.items()}
    rows, scores = [row for row in read if known[row] >= FEWEST_KNOWN], np.full(len(texts), np.nan)
    scores[rows] = network.score([read[row] for row in rows])
    return scores.round(4)


def evidence_of(network: Network, texts: Array) -> Array:
    """Scores, but none for a text that it was trained on, where it would look better than it is."""
    return scores_of(network, np.array([None if network.has_seen(text or "") else text for text in texts]))


def reading(network: Network, raw: str) -> dict[str, Any] | None:
    """Highlights are a start and end in the NFC form of the text, and a share of the log-odds."""
    (score,) = scores_of(network, np.array([raw], dtype=object))
    if np.isnan(score):
        return None
    text = Text(raw)
    tokens = Tokens.of(text)
    highlights = most_telling(text, tokens.spans, network.explain(tokens))
    return {"probability": float(expit(score)), "highlights": highlights}
