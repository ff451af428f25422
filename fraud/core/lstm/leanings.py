"""How each n-gram leans: the log ratio of its use in fake and in genuine texts (Wang and Manning, 2012)."""

from collections.abc import Sequence

import numpy as np

from fraud.core.arrays import Array
from fraud.core.lstm.tokens import SLOTS, Tokens


def leanings_of(texts: Sequence[Tokens], fake: Array) -> Array:
    """One for each slot, and zero for an n-gram that none of the texts has."""
    counts = np.zeros((2, SLOTS), dtype=np.float32)
    for text, label in zip(texts, fake, strict=True):
        counts[label, text.slots] += 1
    # Each class is smoothed in proportion to its size, so that a rare class is not favoured by rare n-grams.
    sizes = counts.sum(axis=1, keepdims=True) + 1
    counts *= sizes.mean() / sizes
    genuine, faked = np.log1p(counts, out=counts)
    return faked - genuine
