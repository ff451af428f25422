"""Scores, with the evidence that adds up to them."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import expit

from fraud.core.arrays import Array, Measurements
from fraud.core.features import FEATURES, FLAGS, TERMS
from fraud.core.naive_bayes import Model

WORTH_SAYING = 0.3  # log-odds
MOST_REASONS = 4


@dataclass(frozen=True)
class Scores:
    model: Model
    measurements: Measurements

    @cached_property
    def terms(self) -> Array:
        return self.model.terms(self.measurements)

    @cached_property
    def probability(self) -> Array:
        return expit(self.model.base + self.terms.sum(axis=1))

    def flags(self) -> list[list[str]]:
        raised: list[list[str]] = [[] for _ in self.probability]
        for flag, (name, least) in FLAGS.items():
            for row in np.flatnonzero(self.measurements[name] >= least):
                raised[row].append(flag)
        return raised

    def reasons(self) -> list[list[str]]:
        """The strongest signs against each review, in plain English."""
        strongest = np.argsort(-self.terms, axis=1, kind="stable")[:, :MOST_REASONS]
        worth = np.take_along_axis(self.terms, strongest, axis=1) >= WORTH_SAYING
        sentences = np.full(strongest.shape, "", dtype=object)
        for column, name in enumerate(self.model.tables):
            rows, ranks = np.nonzero(worth & (strongest == column))
            values, which = np.unique(self.measurements[name][rows], return_inverse=True)
            said = np.array([TERMS[name].says(value) + "." for value in values.tolist()], dtype=object)
            sentences[rows, ranks] = said[which]
        return [list(filter(None, row)) or ["No one sign stands out."] for row in sentences.tolist()]

    def known(self, row: int) -> dict[str, float]:
        measured = {name: values[row].item() for name, values in self.measurements.items()}
        return {name: value for name, value in measured.items() if not math.isnan(value)}

    def contributions(self, row: int) -> dict[str, float]:
        return dict(zip(self.model.tables, self.terms[row].tolist(), strict=True))

    def evidence(self, row: int) -> list[dict[str, Any]]:
        """Each feature's contribution in log-odds, and its terms, strongest first."""
        contributions = self.contributions(row)
        features = []
        for feature in FEATURES:
            terms: list[dict[str, Any]] = [
                {"name": term.name, "value": value, "contribution": contributions[term.name], "says": term.says(value)}
                for term in feature.terms
                if contributions.get(term.name)
                for value in [self.measurements[term.name][row].item()]
            ]
            terms.sort(key=lambda term: -abs(term["contribution"]))
            total = sum(term["contribution"] for term in terms)
            features.append({"feature": feature.name, "contribution": total, "terms": terms})
        return features
