"""What each feature adds to the weighted Naive Bayes."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from fraud.core.arrays import Array
from fraud.core.evaluation.metrics import Ranking
from fraud.core.evaluation.trial import Trial, sample
from fraud.core.features import FEATURES
from fraud.core.fitting import fit
from fraud.core.naive_bayes import Model
from fraud.core.progress import Advance

MOST_ROWS = 50_000  # each feature costs two fits


@dataclass(frozen=True)
class FeatureWorth:
    name: str
    alone: Ranking
    adds: Ranking  # all the features, less all but this one


@dataclass(frozen=True)
class Worth:
    rows: int  # that each refit learned from
    together: Ranking
    features: list[FeatureWorth]  # the most useful first
    silent: list[str]  # features that say the same of every test row


def worth_of_features(trial: Trial, learned: Model, fake: Array, advance: Advance) -> Worth:
    train, test = trial.informed.train, trial.informed.test
    train = train.where(sample(train, MOST_ROWS, trial.seed))
    varying = [name for name, table in learned.tables.items() if np.ptp(table.cells(test))]

    def refitted(names: Collection[str]) -> Ranking:
        if not names:
            return Ranking.of(fake, np.zeros(len(fake)))
        start = replace(learned, tables={name: learned.tables[name] for name in names})
        return Ranking.of(fake, fit(start, train).log_odds(test))

    terms = {feature.name: [term.name for term in feature.terms if term.name in varying] for feature in FEATURES}
    speaking = {name: own for name, own in terms.items() if own}
    together, features = refitted(varying), []
    for name, own in speaking.items():
        without = refitted([term for term in varying if term not in own])
        features.append(FeatureWorth(name, refitted(own), together - without))
        advance(len(features), len(speaking))
    features.sort(key=lambda feature: (-round(feature.adds.auc, 3), -feature.alone.auc))
    return Worth(len(train), together, features, [name for name in terms if name not in speaking])
