"""How well a model's scores match the test labels. Fake is the positive class."""

from dataclasses import dataclass

import numpy as np
from sklearn.metrics import average_precision_score, precision_recall_curve, roc_auc_score, roc_curve

from fraud.core.arrays import Array

BANDS = 10  # of predicted probability, equally wide
FEWEST_IN_A_BAND = 10  # for it to be drawn
CURVE_POINTS = 100

Points = list[tuple[float, float]]


@dataclass(frozen=True)
class Entry:
    """One model's answers for the test rows."""

    name: str
    method: str
    scores: Array
    held: Array | None = None  # from a rule, whose scores rank reviews but are not probabilities


@dataclass(frozen=True)
class Ranking:
    auc: float
    average_precision: float

    @classmethod
    def of(cls, fake: Array, scores: Array) -> "Ranking":
        return cls(float(roc_auc_score(fake, scores)), float(average_precision_score(fake, scores)))

    def __sub__(self, other: "Ranking") -> "Ranking":
        return Ranking(self.auc - other.auc, self.average_precision - other.average_precision)


@dataclass(frozen=True)
class Confusion:
    fakes_held: int
    fakes_missed: int
    genuine_held: int
    genuine_published: int

    @classmethod
    def of(cls, fake: Array, held: Array) -> "Confusion":
        return cls(*np.bincount(2 * fake + held, minlength=4).tolist()[::-1])

    @property
    def accuracy(self) -> float:
        right = self.fakes_held + self.genuine_published
        return right / (right + self.fakes_missed + self.genuine_held)

    @property
    def precision(self) -> float | None:
        held = self.fakes_held + self.genuine_held
        return self.fakes_held / held if held else None

    @property
    def recall(self) -> float:
        return self.fakes_held / (self.fakes_held + self.fakes_missed)

    @property
    def f1(self) -> float:
        return 2 * self.fakes_held / (2 * self.fakes_held + self.fakes_missed + self.genuine_held)


@dataclass(frozen=True)
class Result:
    name: str
    method: str
    confusion: Confusion
    ranking: Ranking
    recall_at_top: float  # if it held as many reviews as there are fakes, whatever its threshold
    precision_by_recall: Points
    calibration: Points  # predicted, then observed
    calibration_error: float | None


def judge(entry: Entry, fake: Array, *, threshold: float) -> Result:
    held = entry.scores >= threshold if entry.held is None else entry.held
    calibration, error = _calibration(fake, entry.scores) if entry.held is None else ([], None)
    confusion, ranking = Confusion.of(fake, held), Ranking.of(fake, entry.scores)
    top, curve = _recall_at_top(fake, entry.scores), _precision_by_recall(fake, entry.scores)
    return Result(entry.name, entry.method, confusion, ranking, top, curve, calibration, error)


def _recall_at_top(fake: Array, scores: Array) -> float:
    """Reviews with equal scores share the last places."""
    false_alarms, recall, _ = roc_curve(fake, scores)
    held = recall * fake.sum() + false_alarms * (1 - fake).sum()
    return float(np.interp(fake.sum(), held, recall))


def _precision_by_recall(fake: Array, scores: Array) -> Points:
    """The precision at the highest threshold that reaches each level of recall."""
    precision, recall, _ = precision_recall_curve(fake, scores)
    levels = np.arange(1, CURVE_POINTS + 1) / CURVE_POINTS
    return list(zip(levels.tolist(), precision[::-1][np.searchsorted(recall[::-1], levels)].tolist(), strict=True))


def _calibration(fake: Array, probability: Array) -> tuple[Points, float]:
    band = np.minimum(probability * BANDS, BANDS - 1).astype(int)
    size, predicted, observed = (np.bincount(band, weights, BANDS) for weights in (None, probability, fake))
    drawn = np.flatnonzero(size >= FEWEST_IN_A_BAND)
    points = [(float(predicted[band] / size[band]), float(observed[band] / size[band])) for band in drawn]
    return points, float(np.abs(predicted - observed).sum() / len(fake))
