"""A group as it is found, and the array operations that the searches share."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from fraud.core.arrays import Array

Links = tuple[Array, Array, Array]  # the two ends of links between reviews, and the reviews that followed a lead


@dataclass(frozen=True)
class Found:
    kind: str  # "ring" or "burst"
    rows: Array
    columns: dict[str, Array]  # columns of History, for those rows
    evidence: list[str]


def components(left: Array, right: Array, size: int) -> Array:
    """A label for each of `size` nodes, the same for those that the edges connect."""
    graph = coo_array((np.ones(len(left), dtype=bool), (left, right)), shape=(size, size))
    return connected_components(graph, directed=False)[1]


def split_by(labels: Array, rows: Array) -> list[Array]:
    order = np.argsort(labels, kind="stable")
    return np.split(rows[order], np.flatnonzero(np.diff(labels[order])) + 1) if len(rows) else []


def combined(*keys: Array) -> Array:
    """One small code for each combination of these non-negative keys."""
    return np.unique(np.ravel_multi_index(keys, [key.max(initial=0) + 1 for key in keys]), return_inverse=True)[1]
