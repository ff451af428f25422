"""A review's text, split into words once for every detector."""

import unicodedata
from functools import cached_property, lru_cache

from nltk.stem.snowball import EnglishStemmer
from nltk.tokenize import RegexpTokenizer

LONGEST = 12_000  # characters read; a shop's reviews are shorter
HAN = "\u3400-\u4dbf\u4e00-\u9fff"
WORD = rf"[{HAN}]|[^\W_{HAN}]+(?:'[a-z]+)?"  # Chinese has no spaces, so each character stands as a word

_tokenizer = RegexpTokenizer(WORD)
_INVISIBLE = dict.fromkeys([0xAD, 0x34F, 0x180E, *range(0x200B, 0x2010), *range(0x2060, 0x2065), 0xFEFF])
stem = lru_cache(maxsize=100_000)(EnglishStemmer().stem)


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


class Text:
    def __init__(self, raw: str) -> None:
        self.plain = unicodedata.normalize("NFKC", raw[:LONGEST]).translate(_INVISIBLE).replace("’", "'")
        self.lower = self.plain.lower()
        self.words: list[str] = _tokenizer.tokenize(self.lower)

    @cached_property
    def stems(self) -> list[str]:
        return list(map(stem, self.words))

    @cached_property
    def han(self) -> int:
        return 0 if self.lower.isascii() else sum("\u3400" <= word[0] <= "\u9fff" for word in self.words)

    @property
    def length(self) -> float:
        """In words, at a little under two Chinese characters to the word."""
        return len(self.words) - 0.4 * self.han
