"""A review's text, split into words once for every detector."""

import unicodedata
from functools import cached_property, lru_cache

import numpy as np
from nltk.stem.snowball import EnglishStemmer
from nltk.tokenize import RegexpTokenizer

from fraud.core.arrays import Array

LONGEST = 21_000  # characters read; a shop's reviews are shorter
HAN = "\u3400-\u4dbf\u4e00-\u9fff"
WORD = rf"[{HAN}]|[^\W_{HAN}]+(?:'[a-z]+)?"  # Chinese has no spaces, so each character stands as a word

_tokenizer = RegexpTokenizer(WORD)
_INVISIBLE = [0xAD, 0x34F, 0x180E, *range(0x200B, 0x2010), *range(0x2060, 0x2065), 0xFEFF]
stem = lru_cache(maxsize=100_000)(EnglishStemmer().stem)


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


class _PlainForms(dict[int, str]):
    """Normalises one character at a time, so that a place in the result leads back to the original."""

    def __missing__(self, code: int) -> str:
        self[code] = unicodedata.normalize("NFKC", chr(code))
        return self[code]


# İ is the one letter that grows when lower-cased.
_PLAIN = _PlainForms(dict.fromkeys(_INVISIBLE, "") | {ord("’"): "'", ord("İ"): "I"})


class Text:
    def __init__(self, raw: str) -> None:
        self.shown = unicodedata.normalize("NFC", raw[:LONGEST])
        self.plain = self.shown if self.shown.isascii() else self.shown.translate(_PLAIN)
        self.lower = self.plain.lower()
        self.words: list[str] = _tokenizer.tokenize(self.lower)

    @cached_property
    def stems(self) -> list[str]:
        return list(map(stem, self.words))

    @cached_property
    def spans(self) -> Array:
        """Each word's start and end in `plain` and `lower`."""
        return np.array(list(_tokenizer.span_tokenize(self.lower)), dtype=int).reshape(-1, 2)

    @cached_property
    def origins(self) -> Array:
        """For each character of `plain`, its place in `shown`."""
        return np.repeat(np.arange(len(self.shown)), [len(_PLAIN[ord(character)]) for character in self.shown])

    @cached_property
    def han(self) -> int:
        return 0 if self.lower.isascii() else sum("\u3400" <= word[0] <= "\u9fff" for word in self.words)

    @property
    def length(self) -> float:
        """In words, at a little under two Chinese characters to the word."""
        return len(self.words) - 0.4 * self.han
