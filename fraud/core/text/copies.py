"""Near copies: Jaccard similarity of word pairs, among the candidates that share a MinHash band (Broder, 1997)."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array

from fraud.core.arrays import Array
from fraud.core.text.words import Text
from fraud.core.windows import Window

SIMILAR = 0.45
REWORDED = 0.3  # still far closer than two people come by chance, given REWORDED_PAIRS in common
REWORDED_PAIRS = 15
SHORTEST = 12  # words; people write the same short praise without ever seeing each other's
BANDS = 16  # of two hashes each, which finds 97% of pairs at SIMILAR and all but 0.1% of those at 0.6
REACH = 4  # candidates on each side in each band
_BLOCK = 20_000

# Stored band keys depend on these, so they come from a checksum and not from a generator that might change.
_MULTIPLIERS = np.array(
    [crc32(b"high %d" % n) << 32 | crc32(b"%d low" % (n * n)) | 1 for n in range(2 * BANDS)], dtype=np.uint64
)


@dataclass(frozen=True)
class Copies:
    """Pairs of rows by different authors whose texts nearly match, or look reworded from each other."""

    row: Array
    other: Array
    similarity: Array
    earlier: Array  # the other's text came first
    long_enough: Array  # for each row of the history

    def of(self, row: int, most: int = 10) -> list[tuple[int, float]]:
        """The row's closest copies, each with its similarity."""
        own = self.row == row
        pairs = zip(self.other[own].tolist(), self.similarity[own].round(2).tolist(), strict=True)
        return sorted(pairs, key=lambda pair: -pair[1])[:most]


def shingles(text: Text) -> Array:
    """The text's pairs of stems, hashed and sorted; none if it is too short to judge."""
    if text.length < SHORTEST:
        return np.empty(0, dtype=np.uint32)
    hashes = {crc32(f"{first} {second}".encode()) for first, second in pairwise(text.stems)}
    return np.array(sorted(hashes), dtype=np.uint32)


def band_keys(hashes: Array) -> Array:
    """BANDS signed 64-bit keys, of which similar texts share at least one."""
    lowest = ((hashes.astype(np.uint64)[:, None] + 1) * _MULTIPLIERS).min(axis=0)
    return (lowest[::2] * _MULTIPLIERS[0] + lowest[1::2]).view(np.int64)


def jaccard(sets: Sequence[Array], left: Array, right: Array) -> Array:
    sizes = np.array([len(hashes) for hashes in sets])
    ends = np.concatenate([[0], np.cumsum(sizes)])
    matrix = csr_array((np.ones(ends[-1], dtype=bool), np.concatenate(sets), ends), shape=(len(sets), 2**32))
    shared = np.zeros(len(left))
    for start in range(0, len(left), _BLOCK):
        block = slice(start, start + _BLOCK)
        shared[block] = np.diff(matrix[left[block]].multiply(matrix[right[block]]).indptr)
    return shared / np.maximum(sizes[left] + sizes[right] - shared, 1)


def find_copies(sets: Sequence[Array], authors: Array, written_at: Array, rows: Array, *, at_posting: bool) -> Copies:
    """The near copies of `rows`. The other arguments describe the whole history."""
    long_enough = np.array([len(hashes) > 0 for hashes in sets], dtype=bool)
    texts = np.flatnonzero(long_enough)
    texts = texts[np.argsort(written_at[texts], kind="stable")]
    if len(texts) < 2:
        return Copies(texts[:0], texts[:0], np.empty(0), np.empty(0, dtype=bool), long_enough)
    wanted, keys = np.flatnonzero(np.isin(texts, rows)), np.array([band_keys(sets[row]) for row in texts.tolist()])
    pairs = []
    for band in keys.T:
        buckets = np.unique(band, return_inverse=True)[1]
        own, other = Window.along(buckets, written_at[texts], wanted, reach=REACH, at_posting=at_posting).pairs()
        pairs.append(own * len(texts) + other)
    own, other = np.divmod(np.unique(np.concatenate(pairs)), len(texts))
    earlier, own, other = other < own, texts[own], texts[other]
    similarity = jaccard(sets, own, other)
    sizes = np.array([len(hashes) for hashes in sets])
    in_common = similarity / (1 + similarity) * (sizes[own] + sizes[other])
    near = (similarity >= SIMILAR) | ((similarity >= REWORDED) & (in_common.round() >= REWORDED_PAIRS))
    near &= (authors[own] != authors[other]) | (authors[own] < 0)
    return Copies(own[near], other[near], similarity[near], earlier[near], long_enough)
