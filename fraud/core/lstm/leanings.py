"""How each n-gram leans: the log ratio of its use in fake and in genuine texts (Wang and Manning, 2012)."""

from collections.abc import Sequence

import numpy as np

from fraud.core.arrays import Array
from fraud.core.lstm.tokens import SLOTS, Tokens


def leanings_of(texts: Sequence[Tokens], fake: Array) -> Array:
    """One for each slot, and zero for an n-gram that none of the texts has."""
    used = [np.unique(text.grams) for text in texts]
    slots = np.concatenate(used) + SLOTS * np.repeat(fake, [len(part) for part in used])
    counts = np.bincount(slots, minlength=2 * SLOTS).reshape(2, SLOTS).astype(np.float32)
    # Each class is smoothed in proportion to its size, so that a rare class is not favoured by rare n-grams.
    sizes = counts.sum(axis=1, keepdims=True) + 1
    genuine, faked = np.log1p(counts * sizes.mean() / sizes)
    return faked - genuine
