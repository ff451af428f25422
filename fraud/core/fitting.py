"""Fit a model's bins, weights and base rate to labels, starting from another model."""

from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from fraud.core.arrays import Array
from fraud.core.bins import cells_of, refine, shape_of, tally
from fraud.core.features import TERMS
from fraud.core.naive_bayes import Labelled, Model, Table

FOLDS = 5
PULL = 4.0  # how firmly a weight stays where it started: a normal prior with this precision


def fit(start: Model, labelled: Labelled, *, slips: float = 0.0) -> Model:
    """`slips` is the share of labels taken to be wrong, which keeps a few of them from bending the weights."""
    tables = {name: _with_finer_bins(table, labelled).counted(labelled) for name, table in start.tables.items()}
    evidence = np.column_stack([np.ones(len(labelled)), *(_out_of_fold(t, labelled, start.m) for t in tables.values())])
    weights = np.array([start.base, *(table.weight for table in tables.values())])
    # Terms that most new reviews lack go second, so that the rest are right without them.
    second = np.array([False, *(TERMS[name].often_missing for name in tables)])
    offset = np.zeros(len(labelled))
    for stage in (~second, second):
        stage = stage & evidence.any(axis=0)
        if stage.any():
            floors = [None if column == 0 else 0 for column in np.flatnonzero(stage)]
            weights[stage] = _weights(evidence[:, stage], offset, labelled, weights[stage], floors, slips)
            offset = offset + evidence[:, stage] @ weights[stage]
    weighted = {name: replace(t, weight=float(w)) for (name, t), w in zip(tables.items(), weights[1:], strict=True)}
    return replace(start, base=float(weights[0]), tables=weighted)


def _with_finer_bins(table: Table, labelled: Labelled) -> Table:
    """Split bins where the labels ask for it. Each part keeps its parent's evidence until counts say otherwise."""
    values = table.values(labelled.measurements)
    edges = refine(table.edges, values, labelled.fake, labelled.weight)
    parents = [np.searchsorted(old, [-np.inf, *new], "right") for old, new in zip(table.edges, edges, strict=True)]
    seen = tally(cells_of(values, edges), labelled.fake, labelled.weight, shape_of(edges)).sum(axis=0) + 1
    siblings = parents[-1][:, None] == parents[-1]
    p = table.p[np.ix_(np.arange(2), *parents)] * seen / (seen @ siblings)
    return replace(table, edges=edges, p=p)


def _out_of_fold(table: Table, labelled: Labelled, m: float) -> Array:
    """Each label's evidence as counted without its author, so that a weight cannot reward memorising."""
    cells, fold, evidence = table.cells(labelled.measurements), labelled.author % FOLDS, np.zeros(len(labelled))
    for held_out in range(FOLDS):
        counts = tally(cells, labelled.fake, labelled.weight * (fold != held_out), shape_of(table.edges))
        evidence[fold == held_out] = replace(table, counts=counts).log_ratios(m)[cells[fold == held_out]]
    return evidence


def _weights(
    evidence: Array, offset: Array, labelled: Labelled, start: Array, floors: list[int | None], slips: float
) -> Array:
    sign = 2.0 * labelled.fake - 1

    def cost(weights: Array) -> tuple[float, Array]:
        right = expit(sign * (offset + evidence @ weights))
        likelihood = slips + (1 - 2 * slips) * right + 1e-12
        slope = labelled.weight * sign * (1 - 2 * slips) * right * (1 - right) / likelihood
        drift = weights - start
        return PULL / 2 * drift @ drift - labelled.weight @ np.log(likelihood), PULL * drift - slope @ evidence

    # No weight is negative: a moderator should never read that a suspicious sign counted in a review's favour.
    bounds = [(floor, None) for floor in floors]
    return minimize(cost, start, jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-8}).x
