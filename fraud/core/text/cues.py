"""Counts of the cues that studies of deceptive reviews point to (Ott et al., 2011), in English and Chinese."""

import math
import re
from collections.abc import Sequence
from functools import cache

import numpy as np
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from fraud.core.arrays import Measurements
from fraud.core.text.detector import Detector
from fraud.core.text.words import Text, word_set

CUES = ("words", "sentences", "first_person", "superlatives", "exclamations", "details", "tone")

FIRST_PERSON = word_set("i i'm i've i'd i'll me my mine myself 我")
SUPERLATIVES = word_set(
    "absolutely amazing awesome best ever excellent exceptional extremely fabulous fantastic finest "
    "flawless greatest horrible incredible most outstanding perfect perfectly phenomenal superb terrible "
    "totally ultimate unbelievable wonderful worst 最 超 极 绝 太 赞 棒"
)
# Places, parts, sizes and spans of time: what someone who has handled the thing can report.
DETAILS = word_set(
    "above across against around back base behind below beside between bottom centre center corner down "
    "edge end front inside left lid middle near outside over rear side through top under underneath cm mm "
    "inch inches feet foot gram grams kg ml litre liter ounce ounces oz pound pounds second seconds "
    "minute minutes hour hours day days week weeks month months year years "
    "上 下 左 右 前 后 里 外 旁 边 底 米 寸 克 斤 "
    "元 天 周 月 年"
)
NEGATIONS = word_set("no not never hardly without don't doesn't didn't isn't wasn't won't can't wouldn't")
_SENTENCE = re.compile(r"\w[^.!?。\n]*")
_CHINESE_PRAISE = re.compile("不错|满意|喜欢|推荐|好用|好吃|很好|值得|划算|完美|赞|棒")
_CHINESE_COMPLAINT = re.compile("不满意|不喜欢|不推荐|不好|不值|失望|难吃|难用|垃圾|糟糕|后悔|差|坏|骗")


def read(texts: Sequence[Text]) -> Measurements:
    return dict(zip(CUES, np.array([count_cues(text) for text in texts]).T, strict=True))


DETECTOR = Detector(CUES, read)


def count_cues(text: Text) -> tuple[float, ...]:
    """In the order of CUES."""
    words = text.words
    return (
        round(text.length),
        max(1, len(_SENTENCE.findall(text.lower))),
        sum(word in FIRST_PERSON for word in words),
        sum(word in SUPERLATIVES for word in words),
        text.lower.count("!"),
        sum(word in DETAILS or word[0].isdigit() for word in words),
        _tone(text),
    )


@cache
def _valences() -> dict[str, float]:
    return SentimentIntensityAnalyzer().lexicon


def _tone(text: Text) -> float:
    """From -1 to 1; unknown where no word carries a feeling. VADER's lexicon, without its quadratic rules."""
    valences, words = _valences(), text.words
    feelings = [
        valences[word] * (1 if NEGATIONS.isdisjoint(words[max(0, place - 3) : place]) else -0.75)
        for place, word in enumerate(words)
        if word in valences and word not in NEGATIONS
    ]
    if text.han:
        rest, complaints = _CHINESE_COMPLAINT.subn("", text.lower)
        feelings += [-2] * complaints + [2] * len(_CHINESE_PRAISE.findall(rest))
    total = sum(feelings)
    return total / math.sqrt(total**2 + 15) if feelings else math.nan
