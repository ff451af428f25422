"""Refitting a shop's model to its moderators' decisions, and deciding whether the result may replace it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from fraud.core.arrays import Array, Measurements
from fraud.core.fitting import fit
from fraud.core.history import History
from fraud.core.naive_bayes import Labelled, Model
from fraud.core.text.taught import Taught, teach_wording

SLIPS = 0.05  # the share of moderators' decisions taken to be mistakes
FEWEST = 10  # of each label, on each side of the split
HELD_OUT, OF_EVERY = 2, 7  # authors, always the same ones; seven shares no factor with the number of folds


@dataclass(frozen=True)
class Record:
    """A model's record on held-out decisions, each weighted for how it came to be made."""

    loss: float
    mistakes: float  # honest reviews held plus fakes missed, as a share of all


@dataclass(frozen=True)
class Refit:
    model: Model
    new: Record
    current: Record

    @property
    def no_worse(self) -> bool:
        return self.new.loss <= self.current.loss and self.new.mistakes <= self.current.mistakes


def learn(start: Model, history: History, measurements: Measurements) -> tuple[Model, Measurements]:
    """Fit everything to a whole history's labels. The measurements come back with the new wording scores."""
    taught, measurements = with_wording_taught(start.taught, history, measurements)
    return fit(replace(start, taught=taught), Labelled.among(history, measurements)), measurements


def with_wording_taught(start: Taught, history: History, measurements: Measurements) -> tuple[Taught, Measurements]:
    rows = history.label >= 0
    taught, labelled = _taught(start, Labelled.among(history, {}), history.text[rows])
    scores = taught.wording_scores(np.where(rows, "", history.text))
    scores[rows] = labelled.measurements["wording_score"]
    return taught, measurements | {"wording_score": scores}


def refit(
    shipped: Model,
    current: Model,
    labelled: Labelled,
    texts: Array,
    threshold: float,
    lstm: Callable[[Array], Array] | None = None,
) -> Refit | None:
    """None while there are too few decisions to fit on and to judge by. The LSTM is used only if it helps."""
    held_out = labelled.author % OF_EVERY < HELD_OUT
    train, test = labelled.where(~held_out), labelled.where(held_out)
    if _too_few(train, test):
        return None

    def record_of(rival: Model) -> Record:
        return _record(rival.counted(train), test, texts[held_out], threshold)

    # Always from the shipped model, so that one bad refit is not the next one's starting point.
    taught, out_of_fold = _taught(shipped.taught, train, texts[~held_out])
    model = _fitted(shipped, taught, out_of_fold, np.full(len(train), np.nan))
    result = Refit(model, record_of(model), record_of(current))
    if lstm:
        scores = lstm(texts)
        if not _too_few(*(labelled.where(side & ~np.isnan(scores)) for side in (held_out, ~held_out))):
            model = _fitted(shipped, replace(taught, lstm=lstm), out_of_fold, scores[~held_out])
            if (helped := record_of(model)).loss < result.new.loss and helped.mistakes <= result.new.mistakes:
                return Refit(model, helped, result.current)
    return result


def _too_few(*sides: Labelled) -> bool:
    return any(np.bincount(side.fake, minlength=2).min() < FEWEST for side in sides)


def _fitted(shipped: Model, taught: Taught, labelled: Labelled, lstm_scores: Array) -> Model:
    labelled = replace(labelled, measurements=labelled.measurements | {"lstm_score": lstm_scores})
    model = fit(replace(shipped, taught=taught), labelled, slips=SLIPS)
    # Counts come from stored measurements, and no earlier verdict has this model's text scores.
    texts = {name: model.tables[name] for name in ("wording_score", "lstm_score")}
    priors = {name: replace(t, p=t.likelihoods(model.m), counts=t.counts * 0) for name, t in texts.items()}
    return replace(model, tables=model.tables | priors)


def _taught(start: Taught, labelled: Labelled, texts: Array) -> tuple[Taught, Labelled]:
    """With a wording model, if the texts allow one, and its out-of-fold scores."""
    wording, scores = teach_wording(texts, labelled.fake, labelled.author)
    if wording is None:
        return start, _with_wording(labelled, start.wording_scores(texts))
    return replace(start, wording=wording), _with_wording(labelled, scores)


def _with_wording(labelled: Labelled, scores: Array) -> Labelled:
    return replace(labelled, measurements=labelled.measurements | {"wording_score": scores})


def _record(model: Model, test: Labelled, texts: Array, threshold: float) -> Record:
    test = replace(test, measurements=test.measurements | model.taught.scores(texts))
    chance = expit(model.log_odds(test.measurements))
    likelihood = SLIPS + (1 - 2 * SLIPS) * np.where(test.fake, chance, 1 - chance)
    return Record(
        loss=float(np.average(-np.log(likelihood), weights=test.weight)),
        mistakes=float(np.average((chance >= threshold) != test.fake, weights=test.weight)),
    )
