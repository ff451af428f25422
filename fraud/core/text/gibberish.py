"""Random words, keyboard mashing and repetition, on one scale on which 1 is gibberish."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from fraud.core.arrays import Array, Measurements
from fraud.core.text.detector import SHIPPED, Detector
from fraud.core.text.mashing import is_mashed
from fraud.core.text.tagging import UNKNOWN, Tagged, english_tags, tag
from fraud.core.text.transitions import Transitions
from fraud.core.text.words import Text

# Where each measure reaches 1.
DISORDER = {"english": 1.0, "chinese": 0.8}  # the misfit of all pairs, over the root of their number
RARE_WORDS = 12  # beyond the few that each everyday word or mark excuses
MASHED_SHARE = 0.4  # of the letters
REPEATS = 5  # uses of the average three-word phrase

# The least that each can judge.
WORDS_FOR_ORDER = 10
LETTERS_FOR_MASHING = 8
WORDS_FOR_REPEATS = 12

_EXCUSED = 6  # rare words
_CONTENT = ("NN", "JJ", "RB", "VBN", "VBG", "CD", "n", "a")  # how the tags of a list's items begin


class _Finding(NamedTuple):
    strength: float
    blame: Array  # for each word


def read(texts: Sequence[Text]) -> Measurements:
    return {"gibberish": np.array([_strongest(text).strength for text in texts])}


def explain(text: Text) -> Array:
    return _strongest(text).blame


DETECTOR = Detector(("gibberish",), read, explain)


@cache
def _shipped() -> dict[str, Array]:
    with np.load(SHIPPED / "gibberish.npz") as arrays:
        return dict(arrays)


@cache
def _transitions(language: str) -> Transitions:
    return Transitions(_shipped()[f"{language}_states"], _shipped()[f"{language}_information"])


def _strongest(text: Text) -> _Finding:
    """Only word order can vouch for a text. That it is not mashed or repeated says nothing."""
    findings = [_mashing(text), _repetition(text)]
    if text.length >= WORDS_FOR_ORDER and (tagged := tag(text)):
        findings += [_disorder(tagged), _rare_words(tagged)]
    abstention = _Finding(math.nan, np.zeros(len(text.words)))
    return max(filter(None, findings), key=lambda found: found.strength, default=abstention)


def _disorder(tagged: Tagged) -> _Finding | None:
    misfit = -_transitions(tagged.language).fit_of_pairs(tagged)
    if not len(misfit):  # one long Chinese name
        return None
    # Nouns and adjectives may come in any order: that is a list.
    listed = np.array([part.startswith(_CONTENT) for part in tagged.tags])
    misfit[listed[:-1] & listed[1:] & (misfit > 0)] = 0
    strength = misfit.sum() / math.sqrt(len(misfit)) / DISORDER[tagged.language]
    return _Finding(strength, np.repeat(np.convolve(misfit, [0.5, 0.5]), tagged.widths))


def _rare_words(tagged: Tagged) -> _Finding | None:
    """Words drawn from a dictionary pass for a list, but a real list has commas or everyday words in it."""
    if tagged.language != "english":
        return None
    common = _transitions(tagged.language).common(tagged)
    rare = ~common & np.array([part not in (UNKNOWN, "CD") for part in tagged.tags])
    strength = (rare.sum() - _EXCUSED * common.sum()) / RARE_WORDS
    return _Finding(strength, np.repeat(rare.astype(float), tagged.widths)) if strength >= 1 else None


def _mashing(text: Text) -> _Finding | None:
    known, spelling = english_tags(), _shipped()["spelling"]
    mashed = {word for word in set(text.words).difference(known) if is_mashed(word, spelling)}
    if not mashed:
        return None
    blame = np.array([word in mashed for word in text.words], dtype=float)
    # No one word outweighs a sentence, and a Chinese character says as much as three letters.
    letters = np.array([min(len(word), 16) for word in text.words])
    count = blame @ letters
    strength = count / (letters.sum() + 2 * text.han) / MASHED_SHARE
    return _Finding(strength, blame) if count >= LETTERS_FOR_MASHING and strength >= 1 else None


def _repetition(text: Text) -> _Finding | None:
    if text.length < WORDS_FOR_REPEATS:
        return None
    phrases = list(zip(text.words, text.words[1:], text.words[2:], strict=False))
    if (strength := len(phrases) / len(set(phrases)) / REPEATS) < 1:
        return None
    uses = Counter(phrases)
    return _Finding(strength, np.convolve([uses[phrase] > 1 for phrase in phrases], np.ones(3)))
