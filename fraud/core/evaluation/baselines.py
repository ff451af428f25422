"""The contenders that the shop does not use. Their settings are fixed, and the same for every file."""

from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.impute import SimpleImputer
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import QuantileTransformer
from sklearn.tree import DecisionTreeClassifier

from fraud.core.arrays import Array, Measurements
from fraud.core.evaluation.metrics import Entry
from fraud.core.evaluation.trial import Trial, sample
from fraud.core.naive_bayes import Labelled

MOST_NEIGHBOURS = 20_000  # KNN compares every test row with every one of these
TREE_DEPTH = 10
FEW_REVIEWS = 2


def nearest_neighbours(trial: Trial) -> Entry:
    whole = trial.informed.train
    train = whole.where(sample(whole, MOST_NEIGHBOURS, trial.seed))
    k = round(len(train) ** 0.5 / 2)
    classifier = make_pipeline(
        QuantileTransformer(n_quantiles=min(200, len(train)), subsample=None),
        SimpleImputer(add_indicator=True),
        KNeighborsClassifier(k, algorithm="brute"),
    )
    among = "all" if len(train) == len(whole) else "a random sample of"
    method = f"The {k} nearest of {among} {len(train):,} training rows, with each measurement scaled by rank."
    return Entry("KNN", method, _scores(classifier, train, trial.informed.test))


def decision_tree(trial: Trial) -> Entry:
    train = trial.informed.train
    leaf = round(len(train) ** 0.5 / 2)
    tree = DecisionTreeClassifier(max_depth=TREE_DEPTH, min_samples_leaf=leaf, random_state=trial.seed)
    method = f"CART, at most {TREE_DEPTH} deep, with at least {leaf} rows in a leaf."
    return Entry("Decision tree", method, _scores(tree, train, trial.informed.test))


def boosted_trees(trial: Trial) -> Entry:
    trees = HistGradientBoostingClassifier(random_state=trial.seed)
    method = "Histogram gradient boosting with scikit-learn's defaults."
    return Entry("Boosted trees", method, _scores(trees, trial.informed.train, trial.informed.test))


def few_reviews(trial: Trial) -> Entry:
    reviews = trial.other_reviews + 1
    method = f"Holds a review if its author has at most {FEW_REVIEWS} in sight, and ranks by how few. No learning."
    return Entry("Few-reviews rule", method, np.nan_to_num(1 / reviews), held=reviews <= FEW_REVIEWS)


def _scores(classifier: Any, train: Labelled, test: Measurements) -> Array:
    names = [name for name, values in train.measurements.items() if len(np.unique(values)) > 1]
    if not names:
        return np.full(len(next(iter(test.values()))), train.fake.mean())

    def matrix(measurements: Measurements) -> Array:
        # scikit-learn refuses an infinity, such as the wait for an email address that was never confirmed.
        return np.column_stack([measurements[name].clip(-1e12, 1e12).astype(np.float32) for name in names])

    return classifier.fit(matrix(train.measurements), train.fake).predict_proba(matrix(test))[:, 1]
