"""Parts of speech for English and Chinese, with the punctuation between the words."""

import re
from functools import cache
from typing import NamedTuple

import rjieba
from textblob.en import lexicon

from fraud.core.text.words import HAN, WORD, Text, word_set

UNKNOWN = "?"
IN_LANGUAGE = 0.8  # the share of a text's words that must belong to a language

# The lexicon has these from names and quotations, and they would let a neighbouring language pass for English.
_FOREIGN = word_set(
    "au con da dans das de del den der des di du el en est et het il la las le les los pas que un une und y"
)
_TOKEN = re.compile(rf"({WORD})|[.!?,;:\n]+")
_CHINESE_TOKEN = re.compile(rf"([{HAN}]+)|({WORD})|[\W_]+")
_MARK = re.compile("[.!?\n。]")


class Tagged(NamedTuple):
    language: str
    tokens: list[str]
    tags: list[str]
    widths: list[int]  # how many of the text's words each token covers: none, for punctuation


@cache
def english_tags() -> dict[str, str]:
    """Each word's commonest tag. Where the lexicon has several spellings, the lower-case one wins."""
    entries = sorted(lexicon.items(), key=lambda entry: entry[0].islower())
    return {word.lower(): part for word, part in entries if part != "FW" and word.lower() not in _FOREIGN}


def tag(text: Text) -> Tagged | None:
    """None for any other language."""
    if text.han:
        letters = sum(len(word) for word in text.words if not word.isdigit())
        return _chinese(text) if text.han >= IN_LANGUAGE * letters else None
    known, words = english_tags(), [word for word in text.words if word.isalpha()]
    return _english(text) if words and sum(word in known for word in words) >= IN_LANGUAGE * len(words) else None


def _stop_or_pause(marks: str) -> str:
    return "." if _MARK.search(marks) else ","


def _english(text: Text) -> Tagged:
    known, found = english_tags(), []
    for match in _TOKEN.finditer(text.lower):
        if word := match[1]:
            found.append((word, "CD" if word[0].isdigit() else known.get(word, UNKNOWN), 1))
        else:
            found.append((mark := _stop_or_pause(match[0]), mark, 0))
    return Tagged("english", *map(list, zip(*found, strict=True)))


def _chinese(text: Text) -> Tagged:
    found = []
    for match in _CHINESE_TOKEN.finditer(text.lower):
        if match[1]:
            found += [(word, UNKNOWN if part == "x" else part, len(word)) for word, part in rjieba.tag(match[1], False)]
        elif match[2]:
            found.append((match[2], UNKNOWN, 1))
        else:
            found.append((mark := _stop_or_pause(match[0]), mark, 0))
    return Tagged("chinese", *map(list, zip(*found, strict=True)))
