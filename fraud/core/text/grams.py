"""Hashed n-grams, which let a model be stored as an array of weights with no words in it."""

from collections.abc import Sequence
from functools import lru_cache
from zlib import crc32

import numpy as np

from fraud.core.arrays import Array

_MIX = np.uint64(0x9E3779B97F4A7C15)
_word_code = lru_cache(maxsize=100_000)(lambda word: crc32(word.encode(errors="replace")))


def character_codes(string: str) -> Array:
    return np.frombuffer(string.encode("utf-32-le", errors="replace"), dtype=np.uint32).astype(np.uint64)


def word_codes(words: Sequence[str]) -> Array:
    # The high bit keeps a word from ever being taken for a character.
    return np.fromiter(map(_word_code, words), dtype=np.uint64, count=len(words)) | np.uint64(1 << 32)


def hashed(codes: Array, sizes: range, bits: int) -> Array:
    """The slot of every n-gram: all those of the first size in order, then those of the next."""
    running, found = np.zeros(len(codes) + 1, dtype=np.uint64), []
    for size in range(1, sizes.stop):
        running = (running[:-1] + codes[size - 1 :]) * _MIX
        if size in sizes:
            found.append(running)
    return (np.concatenate(found) >> np.uint64(64 - bits)).astype(np.int32)


def spread(weights: Array, length: int, sizes: range) -> Array:
    """Share out one weight for each n-gram, in the order of `hashed`, among the `length` items they were made of."""
    shares, start = np.zeros(length), 0
    for size in sizes:
        if (count := length - size + 1) > 0:
            shares += np.convolve(weights[start : start + count], np.full(size, 1 / size))
            start += count
    return shares
