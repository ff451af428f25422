"""Weighted Naive Bayes with m-estimates.

    P(value | class) = (n_c + m·p) / (n + m)
    log-odds of fake = base + Σ weight · log(P(value | fake) / P(value | genuine))

`p` is the shipped table, `n` counts a shop's own labels of the class and `n_c` those with the value. A
table may be *given* other measurements, and then `n` counts only the labels that share them: that is how
"five stars, given a first review" avoids counting "a first review" again. An unknown value adds nothing.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from fraud.core.arrays import Array, Measurements
from fraud.core.bins import cells_of, shape_of, tally
from fraud.core.history import History
from fraud.core.text.taught import Taught


@dataclass(frozen=True)
class Labelled:
    """Reviews that people have judged."""

    measurements: Measurements
    fake: Array  # 0 or 1
    weight: Array
    author: Array  # a whole number; one author's reviews stay on one side of any split

    @classmethod
    def among(cls, history: History, measurements: Measurements) -> "Labelled":
        """The labelled rows of a history that has been measured whole."""
        rows = np.arange(len(history))
        author = np.where(history.reviewer >= 0, history.reviewer, rows)
        fake = (history.label == 1).astype(int)
        labelled = cls(measurements, fake, np.ones(len(rows)), author).where(history.label >= 0)
        # Numbered as they appear, so that unlabelled rows cannot change how the labels are split.
        return replace(labelled, author=pd.factorize(labelled.author)[0])

    @classmethod
    def of(cls, measured: list[dict[str, float]], fake: ArrayLike, weight: ArrayLike, author: ArrayLike) -> "Labelled":
        """From the known measurements of each review, as they are stored."""
        table = pd.DataFrame(measured, columns=None if measured else ["stars"], dtype=float)
        measurements = {str(name): table[name].to_numpy() for name in table}
        return cls(measurements, np.asarray(fake, dtype=int), np.asarray(weight), np.asarray(author, dtype=int))

    def __len__(self) -> int:
        return len(self.fake)

    def where(self, mask: Array) -> "Labelled":
        measurements = {name: values[mask] for name, values in self.measurements.items()}
        return Labelled(measurements, self.fake[mask], self.weight[mask], self.author[mask])


@dataclass(frozen=True)
class Table:
    axes: tuple[str, ...]  # what it is given, then the measurement itself
    edges: list[Array]
    p: Array  # (genuine, fake) by the grid; sums to 1 along the last axis
    counts: Array
    weight: float = 1.0

    def values(self, measurements: Measurements) -> list[Array]:
        unknown = np.full(len(next(iter(measurements.values()))), np.nan)
        return [measurements.get(axis, unknown) for axis in self.axes]

    def cells(self, measurements: Measurements) -> Array:
        return cells_of(self.values(measurements), self.edges)

    def counted(self, labelled: Labelled) -> "Table":
        cells = self.cells(labelled.measurements)
        return replace(self, counts=tally(cells, labelled.fake, labelled.weight, shape_of(self.edges)))

    def likelihoods(self, m: float) -> Array:
        return (self.counts + m * self.p) / (self.counts.sum(axis=-1, keepdims=True) + m)

    def log_ratios(self, m: float) -> Array:
        """One for each cell, then a zero, which is what cell -1 (unknown) picks."""
        genuine, fake = np.log(self.likelihoods(m))
        return np.append(fake - genuine, 0)


@dataclass(frozen=True)
class Model:
    base: float  # log-odds of fake before any evidence
    m: float
    tables: dict[str, Table]
    taught: Taught = field(default_factory=Taught)

    @cached_property
    def _evidence(self) -> list[Array]:
        return [table.weight * table.log_ratios(self.m) for table in self.tables.values()]

    def terms(self, measurements: Measurements) -> Array:
        """Each table's share of each review's log-odds: reviews by tables."""
        pairs = zip(self.tables.values(), self._evidence, strict=True)
        return np.array([evidence[table.cells(measurements)] for table, evidence in pairs]).T

    def log_odds(self, measurements: Measurements) -> Array:
        return self.base + self.terms(measurements).sum(axis=1)

    def counted(self, labelled: Labelled) -> "Model":
        """The same bins, weights and `p`, with the counts of exactly these labels."""
        return replace(self, tables={name: table.counted(labelled) for name, table in self.tables.items()})

    def as_data(self) -> dict[str, Any]:
        tables = {
            name: {
                "axes": table.axes,
                "edges": [cuts.tolist() for cuts in table.edges],
                "weight": table.weight,
                "p": table.p.tolist(),
            }
            | ({"counts": table.counts.tolist()} if table.counts.any() else {})
            for name, table in self.tables.items()
        }
        return {"base": self.base, "m": self.m, "tables": tables, "text": self.taught.as_data()}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Model":
        tables = {}
        for name, table in data["tables"].items():
            edges = [np.array(cuts, dtype=float) for cuts in table["edges"]]
            p = np.array(table["p"], dtype=float).reshape(2, *shape_of(edges))
            counts = np.array(table.get("counts", p * 0), dtype=float).reshape(p.shape)
            tables[name] = Table(tuple(table["axes"]), edges, p, counts, float(table["weight"]))
        return cls(float(data["base"]), float(data["m"]), tables, Taught.from_data(data["text"]))
