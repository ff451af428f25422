"""Bin edges learned from labels."""

import numpy as np

from fraud.core.arrays import Array

CANDIDATES = 40  # quantiles tried as edges, on each axis
MOST_CELLS = 100
PRICE_OF_A_CELL = 2.0  # in nats of log-likelihood


def cells_of(values: list[Array], edges: list[Array]) -> Array:
    """Each row's cell in the grid that `edges` draws, or -1 where any of its values is unknown."""
    cells, unknown = np.zeros(len(values[0]), dtype=np.int64), np.isnan(values[0])
    for axis, cuts in zip(values, edges, strict=True):
        cells = cells * (len(cuts) + 1) + np.searchsorted(cuts, axis, "right")
        unknown = unknown | np.isnan(axis)
    return np.where(unknown, -1, cells)


def shape_of(edges: list[Array]) -> tuple[int, ...]:
    return tuple(len(cuts) + 1 for cuts in edges)


def tally(cells: Array, fake: Array, weight: Array, shape: tuple[int, ...]) -> Array:
    """The weight in each cell, as an array of (genuine, fake) by `shape`."""
    known, size = cells >= 0, int(np.prod(shape))
    return np.bincount(cells[known] + size * fake[known], weight[known], 2 * size).reshape(2, *shape)


def refine(edges: list[Array], values: list[Array], fake: Array, weight: Array) -> list[Array]:
    """Add to `edges`, one at a time, the cut that best separates the labels, while it pays for its cells."""
    known = ~np.isnan(values).any(axis=0)
    if len(set(fake[known])) < 2:
        return edges
    values, fake, weight = [axis[known] for axis in values], fake[known], weight[known]
    options = [np.union1d(cuts, _candidates(axis, fake)) for cuts, axis in zip(edges, values, strict=True)]
    fine = tally(cells_of(values, options), fake, weight, shape_of(options))
    chosen = [set(np.searchsorted(option, cuts)) for option, cuts in zip(options, edges, strict=True)]
    while True:
        trials = [
            [*chosen[:axis], chosen[axis] | {cut}, *chosen[axis + 1 :]]
            for axis, option in enumerate(options)
            for cut in range(len(option))
            if cut not in chosen[axis]
        ]
        best = max([chosen, *trials], key=lambda cuts: _merit(fine, cuts))
        if best is chosen:
            return [option[sorted(cuts)] for option, cuts in zip(options, chosen, strict=True)]
        chosen = best


def _candidates(axis: Array, fake: Array) -> Array:
    """Quantiles of each class, since the fakes may crowd into a tail of the whole."""
    levels = np.linspace(0, 1, CANDIDATES // 2 + 1)
    cuts = np.unique([np.quantile(axis[fake == label], levels, method="lower") for label in (0, 1)])
    return cuts[cuts > axis.min()]


def _merit(fine: Array, cuts: list[set[int]]) -> float:
    counts = fine
    for axis, chosen in enumerate(cuts, start=1):
        counts = np.add.reduceat(counts, [0, *(cut + 1 for cut in sorted(chosen))], axis=axis)
    if counts[0].size > MOST_CELLS:
        return -np.inf
    shares = (counts + 0.5) / (counts.sum(axis=0) + 1)
    return float((counts * np.log(shares)).sum() - PRICE_OF_A_CELL * counts[0].size)
