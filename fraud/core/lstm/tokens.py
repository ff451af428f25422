"""A review as the network reads it: words and punctuation, lower-cased, in order."""

import re
import zlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fraud.core.arrays import Array
from fraud.core.lstm.designs import LONGEST, VOCABULARY
from fraud.core.text.words import WORD, Text

ORDERS = 3  # a token, and the pair and triple that end with it
SLOTS = 1 << 20
_TOKEN = re.compile(rf"{WORD}|\S")


@dataclass(frozen=True)
class Tokens:
    words: list[str]
    spans: list[tuple[int, int]]  # in Text.lower
    grams: Array  # tokens by ORDERS, hashed into SLOTS

    @classmethod
    def of(cls, text: Text) -> "Tokens":
        found = list(_TOKEN.finditer(text.lower))[:LONGEST]
        words = [match[0] for match in found]
        grams = [
            zlib.crc32(" ".join(words[max(end - order, 0) : end + 1]).encode(errors="replace"), order) % SLOTS
            for end in range(len(words))
            for order in range(ORDERS)
        ]
        return cls(words, [match.span() for match in found], np.array(grams, dtype=np.int32).reshape(-1, ORDERS))

    @cached_property
    def slots(self) -> Array:
        return np.unique(self.grams)

    def __len__(self) -> int:
        return len(self.words)


def vocabulary_of(texts: Iterable[Tokens]) -> dict[str, int]:
    """Numbered from 1, because 0 is any other word."""
    counts = Counter(word for text in texts for word in text.words)
    return {word: number for number, (word, _) in enumerate(counts.most_common(VOCABULARY), 1)}
