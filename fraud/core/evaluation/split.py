"""Which labelled reviews teach the models, and which examine them."""

from dataclasses import dataclass

import numpy as np

from fraud.core.arrays import Array
from fraud.core.history import History

TEST_SHARE = 0.3
FEWEST = 5  # of each class, on each side


class CannotEvaluate(ValueError):
    """The labels cannot support a comparison. The message says why."""


@dataclass(frozen=True)
class Split:
    train: Array  # masks over the history
    test: Array
    method: str


def split_of(history: History, given: Array | None, *, seed: int) -> Split:
    """The file's own split if it has one, or else a seeded one that keeps each reviewer on one side."""
    labelled = history.label >= 0
    if not labelled.any():
        raise CannotEvaluate("no row has a label. Add a label column that holds fake or genuine.")
    if len(set(history.label[labelled])) < 2:
        only = "fake" if (history.label == 1).any() else "genuine"
        raise CannotEvaluate(f"every label is {only}, and both fake and genuine rows are needed.")
    if given is None or (given == "").all():
        test = _test_authors(history, labelled, seed)
        unit = "reviewer" if (history.reviewer >= 0).any() else "review"
        split = Split(labelled & ~test, labelled & test, f"at random by {unit}, with seed {seed}")
    else:
        split = Split(labelled & (given == "train"), labelled & (given == "test"), "by the file's split column")
    for side, rows in (("train", split.train), ("test", split.test)):
        genuine, fake = np.bincount(history.label[rows].astype(int), minlength=2)
        if min(genuine, fake) < FEWEST:
            raise CannotEvaluate(
                f"too few labelled rows. Split {split.method}, '{side}' has {fake:,} fake and {genuine:,} genuine; "
                f"'train' and 'test' each need at least {FEWEST} of both."
            )
    return split


def _test_authors(history: History, labelled: Array, seed: int) -> Array:
    """Authors of fakes are drawn apart from the rest, so that a rare class reaches both sides."""
    random = np.random.default_rng(seed)
    author = np.where(history.reviewer >= 0, history.reviewer, len(history) + np.arange(len(history)))
    fakers = np.unique(author[history.label == 1])
    strata = fakers, np.setdiff1d(author[labelled], fakers)
    drawn = [random.permutation(authors)[: round(TEST_SHARE * len(authors))] for authors in strata]
    return np.isin(author, np.concatenate(drawn))
