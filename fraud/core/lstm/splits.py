"""Labelled texts, and which of them train, validate and test."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedGroupKFold

from fraud.core.arrays import Array
from fraud.core.text.taught import FEWEST_TEXTS, MOST_TEXTS
from fraud.core.text.wording import SHORTEST
from fraud.core.text.words import Text

FOLDS = 5  # where a file names none
MOST_FOLDS = 20


class CannotTrain(ValueError):
    """The message says why."""


@dataclass(frozen=True)
class Round:
    training: Array  # row numbers
    validation: Array
    test: Array


@dataclass(frozen=True)
class Corpus:
    texts: Array
    fake: Array  # 0 or 1
    group: Array  # an author, or else a text; it stays on one side of any split that is drawn here
    fold: Array | None
    left_out: int

    @classmethod
    def of(cls, texts: Array, label: Array, author: Array, fold: Array | None = None) -> "Corpus":
        """The last MOST_TEXTS rows that have a label and enough words. An unknown author is negative."""
        usable = [row for row in np.flatnonzero(label >= 0) if Text(texts[row] or "").length >= SHORTEST]
        rows = np.array(usable[-MOST_TEXTS:], dtype=int)
        genuine, fakes = np.bincount(fake := label[rows].astype(int), minlength=2)
        if min(genuine, fakes) < FEWEST_TEXTS:
            raise CannotTrain(
                f"{fakes:,} fake and {genuine:,} genuine reviews have a text of {SHORTEST} words or more, "
                f"and {FEWEST_TEXTS} of each are needed."
            )
        group = np.where(author[rows] >= 0, author[rows], -1 - pd.factorize(texts[rows])[0])
        return cls(texts[rows], fake, group, None if fold is None else fold[rows], len(texts) - len(rows))

    def held_out(self, seed: int) -> list[Round]:
        """80, 10 and 10 in a hundred."""
        test, validation, *rest = self._parts(np.arange(len(self.fake)), 10, seed)
        return [self._round(np.concatenate(rest), validation, test)]

    def folded(self, seed: int) -> list[Round]:
        """Each fold is tested in turn, and a tenth of the rest validates."""
        rows, rounds = np.arange(len(self.fake)), []
        if self.fold is None:
            tests = self._parts(rows, FOLDS, seed)
        elif blank := (self.fold == "").sum():
            raise CannotTrain(f"the fold column is empty in {blank:,} of the labelled rows.")
        elif not 2 <= len(names := np.unique(self.fold)) <= MOST_FOLDS:
            raise CannotTrain(f"the fold column must name 2 to {MOST_FOLDS} folds, and it names {len(names):,}.")
        else:
            tests = [rows[self.fold == name] for name in names]
        for test in tests:
            validation, *rest = self._parts(np.setdiff1d(rows, test), 10, seed)
            rounds.append(self._round(np.concatenate(rest), validation, test))
        return rounds

    def _parts(self, rows: Array, count: int, seed: int) -> list[Array]:
        if min(len(set(self.group[rows][self.fake[rows] == label])) for label in (0, 1)) < count:
            raise CannotTrain(f"each label needs {count} different authors or texts to train on.")
        splitter = StratifiedGroupKFold(count, shuffle=True, random_state=seed)
        return [rows[part] for _, part in splitter.split(rows, self.fake[rows], self.group[rows])]

    def _round(self, training: Array, validation: Array, test: Array) -> Round:
        # A fold that the file names may hold one label.
        drawn = [training, validation, test] if self.fold is None else [training, validation]
        if any(len(set(self.fake[rows])) < 2 for rows in drawn):
            raise CannotTrain("a few authors wrote most reviews of one label, so no split has both labels throughout.")
        return Round(training, validation, test)
