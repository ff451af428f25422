"""The text model that a shop teaches: logistic regression over hashed word and character n-grams.

Each n-gram is scaled by its rarity and by how unevenly the two classes use it (Wang and Manning, 2012).
"""

import base64
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from fraud.core.arrays import Array
from fraud.core.text.grams import character_codes, hashed, spread, word_codes
from fraud.core.text.words import Text

BITS = 18  # words fill the first 2**BITS slots, and characters the rest
SLOTS = 2 << BITS
WORD_SIZES = range(1, 3)
SHORTEST = 3  # words


@dataclass(frozen=True)
class Wording:
    scale: Array  # for each slot; zero where training never met it twice
    weights: Array
    bias: float

    def score(self, counts: csr_array) -> Array:
        """Log-odds of fake at even base rates. It abstains on a text that is mostly unlike any it was taught."""
        known = (counts.sign() @ (self.scale > 0).astype(np.float32)) / np.maximum(np.diff(counts.indptr), 1)
        return np.where(known >= 0.1, scaled(counts, self.scale) @ self.weights + self.bias, np.nan)

    def explain(self, text: Text) -> Array:
        by_word, by_character = (self._shares(slots) for slots in _slots(text))
        running = np.cumsum([0, *spread(by_character, len(text.plain), _character_sizes(text))])
        return spread(by_word, len(text.words), WORD_SIZES) + running[text.spans[:, 1]] - running[text.spans[:, 0]]

    def _shares(self, slots: Array) -> Array:
        distinct, which, counts = np.unique(slots, return_inverse=True, return_counts=True)
        values = (1 + np.log(counts)) * self.scale[distinct]
        return (values * self.weights[distinct] / counts / (np.linalg.norm(values) or 1))[which]

    def as_data(self) -> dict[str, Any]:
        packed = zlib.compress(np.array([self.scale, self.weights], dtype="<f2").tobytes())
        return {"bias": self.bias, "slots": base64.b64encode(packed).decode()}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Wording":
        unpacked = zlib.decompressobj().decompress(base64.b64decode(data["slots"]), 4 * SLOTS)
        scale, weights = np.frombuffer(unpacked, dtype="<f2").reshape(2, SLOTS).astype(np.float32)
        return cls(scale, weights, float(data["bias"]))


def count_grams(texts: Sequence[Text]) -> csr_array:
    """Texts by slots, holding 1 + log(count). A text too short to judge has an empty row."""
    found = [np.unique(np.concatenate(_slots(text)), return_counts=True) for text in texts]
    found = [
        pair if text.length >= SHORTEST else (pair[0][:0], pair[1][:0]) for text, pair in zip(texts, found, strict=True)
    ]
    slots, counts = (np.concatenate(parts) for parts in zip(*found, strict=True))
    ends = np.cumsum([0, *(len(part) for part, _ in found)], dtype=np.int32)
    return csr_array((1 + np.log(counts, dtype=np.float32), slots, ends), shape=(len(texts), SLOTS))


def scaled(counts: csr_array, scale: Array) -> csr_array:
    """With each text's words, and its characters, brought to unit length."""
    values = counts.data * scale[counts.indices]
    half = np.repeat(2 * np.arange(counts.shape[0]), np.diff(counts.indptr)) + (counts.indices >> BITS)
    lengths = np.sqrt(np.bincount(half, values**2) + 1e-12)
    return csr_array((values / lengths[half], counts.indices, counts.indptr), shape=counts.shape)


def _slots(text: Text) -> tuple[Array, Array]:
    characters = hashed(character_codes(text.plain), _character_sizes(text), BITS)
    return hashed(word_codes(text.words), WORD_SIZES, BITS), characters + (1 << BITS)


def _character_sizes(text: Text) -> range:
    return range(1, 4) if 2 * text.han > len(text.words) else range(2, 6)
