"""Refitting a shop's model to its moderators' decisions, and deciding whether the result may replace it."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from fraud.core.fitting import fit
from fraud.core.naive_bayes import Labelled, Model

SLIPS = 0.05  # the share of moderators' decisions taken to be mistakes
FEWEST = 10  # of each label, on each side of the split
HELD_OUT = 7, 2  # two authors in seven, always the same ones; seven shares no factor with the number of folds


@dataclass(frozen=True)
class Trial:
    """A model's record on held-out decisions, each weighted for how it came to be made."""

    loss: float
    mistakes: float  # honest reviews held plus fakes missed, as a share of all


@dataclass(frozen=True)
class Refit:
    model: Model
    new: Trial
    current: Trial

    @property
    def no_worse(self) -> bool:
        return self.new.loss <= self.current.loss and self.new.mistakes <= self.current.mistakes


def refit(shipped: Model, current: Model, labelled: Labelled, threshold: float) -> Refit | None:
    """None while there are too few decisions to fit on and to judge by."""
    held_out = labelled.author % HELD_OUT[0] < HELD_OUT[1]
    train, test = labelled.where(~held_out), labelled.where(held_out)
    if min(np.bincount(part.fake, minlength=2).min() for part in (train, test)) < FEWEST:
        return None
    # Always from the shipped model, so that one bad refit is not the next one's starting point.
    model = fit(shipped, train, slips=SLIPS)
    return Refit(model, _trial(model, test, threshold), _trial(current.counted(train), test, threshold))


def _trial(model: Model, test: Labelled, threshold: float) -> Trial:
    chance = expit(model.log_odds(test.measurements))
    likelihood = SLIPS + (1 - 2 * SLIPS) * np.where(test.fake, chance, 1 - chance)
    return Trial(
        loss=float(np.average(-np.log(likelihood), weights=test.weight)),
        mistakes=float(np.average((chance >= threshold) != test.fake, weights=test.weight)),
    )
