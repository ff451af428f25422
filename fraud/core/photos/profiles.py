"""A seller's photos as one vector. `owner` numbers the seller of each photo, from 0 with no gaps."""

from collections.abc import Hashable, Iterator, Sequence

import numpy as np
from scipy.sparse import csc_array
from sklearn.kernel_approximation import Nystroem

from fraud.core.arrays import Array
from fraud.core.photos.codes import unit

LANDMARKS = 1000
SHARPNESS = 1.0  # the gamma of the Gaussian kernel, on unit vectors
ROWS = 4096  # photos worked on at once


def owners_of(sellers: Sequence[Hashable]) -> Array:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(seller, len(numbers)) for seller in sellers], dtype=int)


def averager(owner: Array) -> csc_array:
    """The matrix that turns a row for each photo into each seller's mean."""
    return csc_array((1 / np.bincount(owner)[owner], (owner, np.arange(len(owner)))), dtype=np.float32)


def goods_profiles(vectors: Array, owner: Array, landmarks: int = LANDMARKS) -> Array:
    """What a seller shows: a kernel mean embedding, which is a histogram over landmark photos with soft edges."""
    centred, mean = unit(vectors - vectors.mean(axis=0)), averager(owner)
    nearness = Nystroem(gamma=SHARPNESS, n_components=min(landmarks, len(vectors)), random_state=0).fit(centred)
    return unit(sum(mean[:, block] @ nearness.transform(centred[block]) for block in _blocks(owner)))


def setting_profiles(vectors: Array, owner: Array) -> Array:
    """Where and how a seller takes photos.

    The directions in which one seller's photos differ are mostly the goods, so they are played down
    (within-class covariance normalisation; Hatch et al., 2006).
    """
    means = averager(owner) @ vectors
    differences = (vectors[block] - means[owner[block]] for block in _blocks(owner))
    spreads, directions = np.linalg.eigh(sum(rows.T @ rows for rows in differences) / len(vectors))
    return unit((means - means.mean(axis=0)) @ directions / np.sqrt(spreads + spreads.mean() + 1e-6))


def _blocks(owner: Array) -> Iterator[slice]:
    return (slice(start, start + ROWS) for start in range(0, len(owner), ROWS))
