"""Whether a language model wrote the text: linear heads over hashed characters, words and sentence shapes."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import islice

import numpy as np

from fraud.core.arrays import Array, Measurements
from fraud.core.text.detector import SHIPPED, Detector
from fraud.core.text.grams import character_codes, hashed, spread, word_codes
from fraud.core.text.words import WORD, Text

FILE = SHIPPED / "machine.npz"
LANGUAGES = ("English", "Chinese", "French", "German", "Italian", "Korean", "Romanian", "Russian", "Spanish", "Turkish")
OLD, MODERN, ABROAD = range(3)  # the heads: GPT-2 and chat models err in opposite ways, so one head serves neither
BITS = 18
SIZES = (range(3, 6), range(1, 4), range(2, 5))  # of the n-grams of characters, words and shapes
STRENGTHS = (1.0, 1.3, 1.0)
FEWEST_WORDS = 8
MOST_TOKENS = 200  # few generated texts in training are longer, and length must not vouch for a text
COMMON = 400  # words by which a language is known
GRAMMAR = 150  # the commonest of them, which stand for themselves in a sentence's shape

_TOKEN = re.compile(rf"{WORD}|\S", re.IGNORECASE)


class Passage:
    """The part of a text that is judged. Spacing and the last full stop are dropped, as they betray only a corpus."""

    def __init__(self, text: Text) -> None:
        title, _, body = text.plain.partition("\n")
        # People type their own title over a pasted body.
        start = len(title) if len(body) > len(title) else 0
        self.matches = list(islice(_TOKEN.finditer(text.plain.rstrip(".!?。 \r\n"), start), MOST_TOKENS))
        self.tokens = [match[0] for match in self.matches]
        self.lower = [token.lower() for token in self.tokens]
        self.codes = word_codes(self.lower)
        self.slots = hashed(self.codes, range(1, 2), BITS)
        self.word_slots = self.slots[np.array([token[0].isalpha() for token in self.tokens], dtype=bool)]

    def grams(self, ranks: Array) -> list[Array]:
        """The slots of its n-grams, for each of SIZES. `ranks` is one language's row of Vocabulary.ranks."""
        shapes = np.where(ranks[self.slots] < GRAMMAR, self.codes, word_codes(list(map(_shape, self.lower))))
        streams = (character_codes(" ".join(self.tokens)), self.codes, shapes)
        return [hashed(codes, sizes, BITS) for codes, sizes in zip(streams, SIZES, strict=True)]


@lru_cache(maxsize=100_000)
def _shape(token: str) -> str:
    if not token[0].isalnum():
        return token
    if token[0].isdigit():
        return "0"
    return "_" + next((ending for ending in ("ing", "ed", "ly", "s") if token.endswith(ending)), "")


def vector(grams: list[Array]) -> tuple[Array, Array]:
    """The columns that are present and their values. Each kind of n-gram has a fixed norm."""
    present = [_distinct(slots) + (kind << BITS) for kind, slots in enumerate(grams)]
    values = [strength / math.sqrt(len(slots)) for strength, slots in zip(STRENGTHS, present, strict=True)]
    return np.concatenate(present), np.repeat(np.array(values, dtype=np.float32), list(map(len, present)))


def _distinct(slots: Array) -> Array:
    """Several times quicker than np.unique on arrays of this size."""
    ordered = np.sort(slots)
    return ordered[np.append(True, ordered[1:] != ordered[:-1])]


def heads_for(language: int) -> list[int]:
    return [OLD, MODERN] if LANGUAGES[language] == "English" else [ABROAD]


@dataclass(frozen=True)
class Vocabulary:
    common: Array  # languages by COMMON: the slots of their words, commonest first
    floors: Array  # the share of a text's words that must be common in its language

    @cached_property
    def ranks(self) -> Array:
        ranks = np.full((len(LANGUAGES), 1 << BITS), COMMON, dtype=np.int16)
        np.put_along_axis(ranks, self.common, np.arange(COMMON), axis=1)
        return ranks

    def shares(self, passage: Passage) -> Array:
        return (self.ranks[:, passage.word_slots] < COMMON).mean(axis=1)

    def language_of(self, passage: Passage) -> int | None:
        """None if the passage is too short to judge, or in none of LANGUAGES."""
        if len(passage.word_slots) < FEWEST_WORDS:
            return None
        shares = self.shares(passage)
        best = int(shares.argmax())
        return best if shares[best] >= self.floors[best] else None


@dataclass(frozen=True)
class Judge:
    vocabulary: Vocabulary
    weights: Array  # heads by columns, in whole steps
    lines: Array  # languages by heads by (step, intercept, slope on the log of the length)

    def margins(self, passage: Passage, language: int) -> Array:
        """For each of the language's heads, how far past its threshold, in standard deviations of people's scores."""
        columns, values = vector(passage.grams(self.vocabulary.ranks[language]))
        size = math.log(len(passage.tokens))
        heads = heads_for(language)
        return np.array(
            [self.lines[language, head] @ (self.weights[head, columns] @ values, 1, size) for head in heads]
        )

    def margin(self, text: Text) -> float:
        passage = Passage(text)
        language = self.vocabulary.language_of(passage)
        return math.nan if language is None else float(self.margins(passage, language).max())


@cache
def shipped_judge() -> Judge:
    with np.load(FILE, allow_pickle=False) as arrays:
        return Judge(Vocabulary(arrays["common"], arrays["floors"]), arrays["weights"], arrays["lines"])


def read(texts: Sequence[Text]) -> Measurements:
    return {"machine_writing": np.array([shipped_judge().margin(text) for text in texts])}


def explain(text: Text) -> Array:
    """Each word's share of the strongest head's score. Punctuation counts towards the word before it."""
    judge, passage = shipped_judge(), Passage(text)
    language = judge.vocabulary.language_of(passage)
    if language is None:
        return np.zeros(len(text.words))
    weights = judge.weights[heads_for(language)[judge.margins(passage, language).argmax()]]
    count = len(passage.tokens)
    owners = np.repeat(np.arange(count), [len(token) + 1 for token in passage.tokens])[:-1]
    shares = np.zeros(count)
    for kind, slots in enumerate(passage.grams(judge.vocabulary.ranks[language])):
        present, which, repeats = np.unique(slots, return_inverse=True, return_counts=True)
        each = weights[slots + (kind << BITS)] / repeats[which] * STRENGTHS[kind] / math.sqrt(len(present))
        items = owners if kind == 0 else np.arange(count)
        shares += np.bincount(items, spread(each, len(items), SIZES[kind]))
    words = np.searchsorted(text.spans[:, 0], [match.start() for match in passage.matches], side="right") - 1
    return np.bincount(words.clip(0), shares, minlength=len(text.words))


DETECTOR = Detector(("machine_writing",), read, explain)
