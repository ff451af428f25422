"""What a shop has taught the scorer about text, and the teaching."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from fraud.core.arrays import Array, Measurements
from fraud.core.text.wording import SLOTS, Wording, count_grams, scaled
from fraud.core.text.words import Text

USEFUL_WORDS = (6.0, 900.0)  # by judgement, until a shop has enough reviews that shoppers found helpful
FEWEST_USEFUL = 200
FEWEST_TEXTS = 20  # of each label
MOST_TEXTS = 20_000  # the newest
FOLDS = 10
_BATCH = 1_000


@dataclass(frozen=True)
class Taught:
    wording: Wording | None = None
    useful_words: tuple[float, float] = USEFUL_WORDS
    lstm: Callable[[Array], Array] | None = None  # scores texts; its weights are kept apart and never exported

    def scores(self, texts: Array) -> Measurements:
        return {"wording_score": self.wording_scores(texts), "lstm_score": self.lstm_scores(texts)}

    def lstm_scores(self, texts: Array) -> Array:
        return self.lstm(texts) if self.lstm else np.full(len(texts), np.nan)

    def wording_scores(self, texts: Array) -> Array:
        scores, present = np.full(len(texts), np.nan), np.flatnonzero(texts.astype(bool))
        if self.wording:
            for start in range(0, len(present), _BATCH):
                rows = present[start : start + _BATCH]
                scores[rows] = self.wording.score(count_grams([*map(Text, texts[rows])]))
        return scores.round(4)

    def as_data(self) -> dict[str, Any]:
        return {"wording": self.wording and self.wording.as_data(), "useful_words": list(self.useful_words)}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Taught":
        shortest, longest = map(float, data["useful_words"])
        return cls(Wording.from_data(data["wording"]) if data["wording"] else None, (shortest, longest))


def useful_lengths(words: Sequence[float]) -> tuple[float, float]:
    """The range that holds 99% of these useful reviews' lengths."""
    if len(words) < FEWEST_USEFUL:
        return USEFUL_WORDS
    shortest, longest = np.quantile(words, [0.005, 0.995]).tolist()
    return shortest, longest


def teach_wording(texts: Array, fake: Array, author: Array) -> tuple[Wording | None, Array]:
    """The model, if there are texts enough, and each text's score from a model that never saw its author."""
    scores, rows = np.full(len(texts), np.nan), np.flatnonzero(texts.astype(bool))[-MOST_TEXTS:]
    if not len(rows):
        return None, scores
    counts = count_grams([*map(Text, texts[rows])])
    long_enough = np.diff(counts.indptr) > 0
    rows, counts = rows[long_enough], counts[long_enough]
    fake, fold = fake[rows] == 1, author[rows] % (FOLDS if len(rows) < 3_000 else FOLDS // 2)
    if any(np.bincount(fake[fold != held_out], minlength=2).min() < FEWEST_TEXTS for held_out in np.unique([0, *fold])):
        return None, scores
    for held_out in np.unique(fold):
        seen = fold != held_out
        scores[rows[~seen]] = _train(counts[seen], fake[seen]).score(counts[~seen])
    return _train(counts, fake), scores.round(4)


def _train(counts: csr_array, fake: Array) -> Wording:
    from sklearn.linear_model import LogisticRegression  # a second to import, and only a refit needs it

    seen = np.bincount(counts.indices, minlength=SLOTS)
    kept, in_fakes = seen >= 2, np.bincount(counts[fake].indices, minlength=SLOTS) + 1
    in_genuine = seen + 2 - in_fakes
    unevenness = abs(np.log(in_fakes / in_fakes[kept].sum() * in_genuine[kept].sum() / in_genuine))
    rarity = np.log((1 + len(fake)) / (1 + seen)) + 1
    scale = _as_stored(kept * rarity * np.sqrt(unevenness + 0.1))
    learner = LogisticRegression(C=10, solver="liblinear", dual=True, class_weight="balanced", tol=0.01, random_state=0)
    learner.fit(scaled(counts, scale), fake)
    return Wording(scale, _as_stored(learner.coef_[0]), float(learner.intercept_[0]))


def _as_stored(values: Array) -> Array:
    return values.astype(np.float16).astype(np.float32)
