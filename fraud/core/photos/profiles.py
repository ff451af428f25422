"""A seller's photos as one vector. `owner` numbers the seller of each photo, from 0 with no gaps."""

from collections.abc import Hashable, Sequence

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
    """Each seller's mean, whitened and of unit length.

    One seller's photos differ mostly in the goods. Playing those directions down leaves where and how the seller
    takes photos (within-class covariance normalisation; Hatch et al., 2006).
    """
    means = averager(owner) @ vectors
    differences = (vectors[at : at + ROWS] - means[owner[at : at + ROWS]] for at in range(0, len(owner), ROWS))
    spreads, directions = np.linalg.eigh(sum(rows.T @ rows for rows in differences) / len(vectors))
    return unit((means - means.mean(axis=0)) @ directions / np.sqrt(spreads + spreads.mean() + 1e-6))
