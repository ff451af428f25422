"""A part-of-speech transition matrix, which tells sentences from words in a random order."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fraud.core.arrays import Array
from fraud.core.text.grams import word_codes
from fraud.core.text.tagging import UNKNOWN, Tagged

_SLIPS = 0.05  # the share of pairs that even an honest writer gets wrong
_PRIOR = 3.0  # in pairs: how firmly a rare pair is taken to behave as its parts of speech do


def _tag_codes(tags: Sequence[str]) -> Array:
    return word_codes([f"<{tag}>" for tag in tags])


@dataclass(frozen=True)
class Transitions:
    """A state is a part of speech, or one of the commonest words, which each have a grammar of their own."""

    states: Array  # their hashes, sorted
    information: Array  # log of how much more often the column follows the row than it would by chance

    @cached_property
    def _places(self) -> dict[int, int]:
        return {code: place for place, code in enumerate(self.states.tolist())}

    def path(self, tagged: Tagged) -> Array:
        """The state of each token. An unknown one gets the last row and column, which hold zeros."""
        places = self._places
        codes = zip(word_codes(tagged.tokens).tolist(), _tag_codes(tagged.tags).tolist(), strict=True)
        return np.array([places.get(word, places.get(tag, -1)) for word, tag in codes])

    def common(self, tagged: Tagged) -> Array:
        """Whether each token is one of the commonest words or marks."""
        return np.array([code in self._places for code in word_codes(tagged.tokens).tolist()])

    def fit_of_pairs(self, tagged: Tagged) -> Array:
        path = self.path(tagged)
        return self.information[path[:-1], path[1:]].astype(float)

    @classmethod
    def learn(cls, texts: Sequence[Tagged], common_words: int) -> "Transitions":
        seen = Counter(pair for text in texts for pair in zip(text.tokens, text.tags, strict=True))
        words = dict(pair for pair, _ in seen.most_common(common_words))
        tags = sorted({tag for _, tag in seen} - {UNKNOWN})
        codes = np.concatenate([word_codes(list(words)), _tag_codes(tags)])
        order = np.argsort(codes)
        blank = cls(codes[order], np.empty(0))
        counts = np.zeros((len(codes) + 1, len(codes) + 1))
        for path in map(blank.path, texts):
            np.add.at(counts, (path[:-1], path[1:]), 1)
        counts = counts[:-1, :-1]
        parts = np.array([*words.values(), *tags])[order]
        member = (parts[:, None] == np.unique(parts)).astype(float)
        # From coarse to fine: tag to tag, then word to tag and tag to word, then word to word.
        by_tags = _lift(member.T @ counts @ member, 1)
        after = _lift(counts @ member, member @ by_tags) @ member.T
        before = member @ _lift(member.T @ counts, by_tags @ member.T)
        lift = _lift(counts, after * before / (member @ by_tags @ member.T))
        information = np.round(np.log(_SLIPS + (1 - _SLIPS) * lift) * 16) / 16
        return cls(blank.states, np.pad(information, (0, 1)).astype(np.float16))


def _lift(counts: Array, prior: Array | float) -> Array:
    """Observed over expected, drawn towards `prior` where there is little to go on."""
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    return (counts + _PRIOR) / (expected + _PRIOR / prior)
