"""Words that were made by running fingers over a keyboard."""

import re
from collections.abc import Iterable

import numpy as np

from fraud.core.arrays import Array

_SYMBOLS = 27  # a to z, and the edge of a word
_ROWS = "qwertyuiop asdfghjkl zxcvbnm azertyuiop qsdfghjklm qwertzuiop"
_KEY_RUN = re.compile(
    "|".join(row[at : at + 5] for row in f"{_ROWS} {_ROWS[::-1]}".split() for at in range(len(row) - 4))
)
_STRETCHED = re.compile(r"(.)\1+")
_CONSONANTS = re.compile("[^aeiouy]{4}")
_DRUMMED = re.compile(r"(.{3,5})\1\1")


def is_latin(word: str) -> bool:
    return word.isascii() and word.isalpha()


def _letters(words: str) -> Array:
    return np.frombuffer(f"  {words} ".encode(), dtype=np.uint8) & 31


def learn_spelling(words: Iterable[str]) -> Array:
    """The log of how much likelier than chance each letter is, after the two before it."""
    letters = _letters("  ".join(_STRETCHED.sub(r"\1", word) for word in words))
    counts = np.zeros((_SYMBOLS,) * 3)
    np.add.at(counts, (letters[:-2], letters[1:-1], letters[2:]), 1)
    pairs = counts.sum(axis=0) + 1
    counts += 10 * pairs / pairs.sum(axis=-1, keepdims=True)
    return np.log(0.02 + 0.98 * _SYMBOLS * counts / counts.sum(axis=-1, keepdims=True)).astype(np.float16)


def is_mashed(word: str, spelling: Array) -> bool:
    """For a lower-case word that no dictionary knows. Short ones may be abbreviations, and digits mean a model."""
    if len(word) < 4 or not is_latin(word):
        return False
    word, typed = _STRETCHED.sub(r"\1", word), len(word)  # "soooo" is "so"
    if len(word) == 1:
        return typed >= 12
    if _KEY_RUN.search(word) or _DRUMMED.search(word) or (len(word) == 4 and word in _ROWS):
        return True
    if typed < 5 or not _CONSONANTS.search(word):
        return False
    letters = _letters(word)
    return bool(spelling[letters[:-2], letters[1:-1], letters[2:]].sum(dtype=float) < -2)
