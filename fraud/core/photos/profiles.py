"""A seller's photos as one vector. `owner` numbers the seller of each photo, from 0 with no gaps."""

from collections.abc import Hashable, Iterator, Sequence

import numpy as np
from scipy.sparse import csc_array

from fraud.core.arrays import Array
from fraud.core.photos.codes import unit

ROWS = 4096  # photos worked on at once


def owners_of(sellers: Sequence[Hashable]) -> Array:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(seller, len(numbers)) for seller in sellers], dtype=int)


def averager(owner: Array) -> csc_array:
    """The matrix that turns a row for each photo into each seller's mean."""
    return csc_array((1 / np.bincount(owner)[owner], (owner, np.arange(len(owner)))), dtype=np.float32)


def profiles_of(vectors: Array, owner: Array) -> Array:
    """Each seller's mean, whitened and of unit length."""
    means = averager(owner) @ vectors
    return unit((means - means.mean(axis=0)) @ whitener(vectors, owner, damping=1))


def whitener(vectors: Array, owner: Array, *, damping: float) -> Array:
    """The matrix that plays down the ways in which one seller's photos differ; less so with more `damping`.

    They differ mostly in the goods, so what is left is where and how the seller takes photos (within-class
    covariance normalisation; Hatch et al., 2006).
    """
    means = averager(owner) @ vectors
    differences = (vectors[block] - means[owner[block]] for block in blocks(len(owner)))
    spreads, directions = np.linalg.eigh(sum(rows.T @ rows for rows in differences) / len(vectors))
    return directions / np.sqrt(spreads + damping * spreads.mean() + 1e-6)


def blocks(count: int) -> Iterator[slice]:
    return (slice(start, start + ROWS) for start in range(0, count, ROWS))
