"""What the models are shown. No test label is in it, so none of them can read one."""

from dataclasses import dataclass, replace

import numpy as np

from fraud.core.arrays import Array, Measurements
from fraud.core.evaluation.split import Split
from fraud.core.features import TERMS, measure
from fraud.core.groups import find_groups, with_groups
from fraud.core.history import History
from fraud.core.learning import with_wording_taught
from fraud.core.naive_bayes import Labelled
from fraud.core.progress import Advance
from fraud.core.text.taught import Taught
from fraud.core.view import View


@dataclass(frozen=True)
class Sight:
    train: Labelled
    test: Measurements


@dataclass(frozen=True)
class Trial:
    informed: Sight  # measured with the training labels as track record
    blind: Sight  # measured with no label at all
    other_reviews: Array  # by each test review's author
    seed: int

    @classmethod
    def of(cls, history: History, split: Split, *, at_posting: bool, seed: int, advance: Advance) -> "Trial":
        taught = np.where(split.train, history.label, np.nan)
        history = replace(history, label=np.full(len(history), np.nan))
        if not at_posting:
            history = with_groups(history, find_groups(history))
        blind = View.whole(history, at_posting=at_posting, on_texts_read=lambda done, total: advance(done, 2 * total))
        history = replace(history, label=taught)
        informed = replace(blind, history=history, on_texts_read=lambda done, total: advance(total + done, 2 * total))

        def sight(measurements: Measurements) -> Sight:
            test = {name: values[split.test] for name, values in measurements.items()}
            return Sight(_as_often_missing(Labelled.among(history, measurements), test, seed), test)

        _, measurements = with_wording_taught(Taught(), history, measure(informed))
        return cls(sight(measurements), sight(measure(blind)), blind.author.count()[split.test], seed)


def _as_often_missing(train: Labelled, test: Measurements, seed: int) -> Labelled:
    """Hide an often missing term from training until it is as rare there as among the test rows.

    Split by reviewer, an author's record is known in training and never in testing. A tree would lean on it and fall.
    """
    draws = np.random.default_rng(seed).random(len(train))
    measurements = dict(train.measurements)
    for name in (name for name, term in TERMS.items() if term.often_missing):
        in_train, in_test = np.mean(~np.isnan(measurements[name])), np.mean(~np.isnan(test[name]))
        measurements[name] = np.where(draws * in_train < in_test, measurements[name], np.nan)
    return replace(train, measurements=measurements)


def sample(labelled: Labelled, most: int, seed: int) -> Array:
    """A mask of about `most` rows, or all if there are fewer, with both classes in proportion."""
    random, share = np.random.default_rng(seed), most / len(labelled)
    chosen = np.zeros(len(labelled), dtype=bool)
    for label in (0, 1):
        rows = np.flatnonzero(labelled.fake == label)
        chosen[random.permutation(rows)[: max(2, round(share * len(rows)))]] = True
    return chosen
