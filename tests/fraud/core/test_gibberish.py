import math
import random

import numpy as np
import pytest
import rjieba
from hypothesis import example, given, settings
from hypothesis import strategies as st

from fraud.core.arrays import DAY
from fraud.core.text.gibberish import DETECTOR
from fraud.core.text.tagging import tag
from fraud.core.text.transitions import Transitions
from fraud.core.text.words import Text
from tests.fraud.core.histories import COMPLAINT, NOON, chances, regulars

ENGLISH = f"{COMPLAINT} I had hoped that it would last for a few years, but the shop has been quick to answer me."
CHINESE = (
    "这个水壶的外观很漂亮，烧水的速度也非常快。我们用了一个月，没有发现什么问题。"
    "客服的态度很好，但是盖子有点紧，老人不太容易打开。如果价格可以再便宜一点就更好了，下次还会来买。"
)


def strength(raw):
    return DETECTOR.read([Text(raw)])["gibberish"][0]


def shuffled(words, seed, gap=" "):
    return gap.join(random.Random(seed).sample(words, len(words)))


def test_shuffled_english_is_gibberish():
    assert sum(strength(shuffled(ENGLISH.split(), seed)) >= 1 for seed in range(50)) >= 45


def test_most_shuffled_chinese_is_gibberish():
    assert sum(strength(shuffled(rjieba.cut(CHINESE), seed, "")) >= 1 for seed in range(50)) > 25


@pytest.mark.parametrize(
    "raw",
    [
        shuffled(ENGLISH.split(), 0),
        "walrus senate purple orbit cabbage treaty glacier violin sermon pigeon lantern gravel bishop meadow "
        "turbine falcon harvest napkin canyon verdict",
        "asdfghjkl",
        "sdkjfh wkejrh dfkjgh xcmvn",
        "asdasdasdasd",
        "qwerty uiop asdf",
        "a" * 40,
        "good " * 30,
        "buy this now " * 12,
        "很好" * 30,
    ],
)
def test_clear_gibberish_is_held_even_from_a_buyer(raw):
    buyer = {"reviewer": "buyer", "product": "kettle", "stars": 5, "at": NOON, "opened_at": NOON - 400 * DAY, "paid": 1}
    assert chances([*regulars(), buyer | {"text": raw}])[-1] > 0.5


@pytest.mark.parametrize(
    "raw",
    [
        ENGLISH,
        CHINESE,
        "I am buy this for my mother, she very like. Is work good but the cable not long enough for reach to table",
        "kettle good price good delivery fast colour nice handle sturdy lid tight box damaged seller helpful",
        "Pros: light, quiet, cheap. Cons: short cord, small spout, no filter, plastic smell",
        "位置 卫生 设施 服务 价格 早餐 环境 交通 房间 空调 都不错",
        "soooooooooooooooo good!!! hmmmmm hahahahahaha",
        "love it love it love it love it",
        "👍" * 40,
        "WH-1000XM5 vs QC45, HDMI XLR TRRS DDR5 RTX4090 KDL55W800",
        "Best kettle that I have owned\nBest kettle that I have owned",
        "Schlechtschmeckendes Wasser, Kunststoffgeschmack, Rücksendung",
        "Szybka wysyłka, wszystko sprawnie, bezwzglednie polecam",
        "Slechtste herfstschoenen",
    ],
)
def test_untidy_honest_writing_is_not_gibberish(raw):
    assert not strength(raw) >= 1


@pytest.mark.parametrize(
    "raw",
    [
        "",
        "it the good of",
        "Der Deckel ist schon am zweiten Morgen gerissen und der Griff wird leider viel zu heiß",
        "Kapağı ikinci sabah çatladı ve sapı tutulamayacak kadar çok ısınıyor, bu yüzden iade ediyorum",
        "뚜껑이 둘째 날 아침에 깨졌고 손잡이가 너무 뜨거워서 이번 주에 반품할 예정입니다",
        "二日目の朝に蓋が割れて、取っ手も熱くなるので今週中に返品する予定です",
    ],
)
def test_it_abstains_on_short_texts_and_other_languages(raw):
    assert math.isnan(strength(raw))


def test_the_mashed_words_take_the_blame():
    assert DETECTOR.explain(Text("nice sdkjfhsd kettle xcmvnbxc")).tolist() == [0, 1, 0, 1]


def test_a_matrix_learns_which_part_of_speech_comes_first():
    learned = Transitions.learn([tag(Text("the kettle"))] * 50 + [tag(Text("is hot"))] * 50, common_words=0)
    assert learned.fit_of_pairs(tag(Text("a table")))[0] > 0 > learned.fit_of_pairs(tag(Text("a heavy")))[0]


@settings(deadline=None)
@given(
    st.lists(st.sampled_from([ENGLISH, CHINESE, "it's", "_", " ", "sdkjfh", "3"]) | st.text(max_size=4)).map("".join)
)
@example("好" * 20)
def test_any_text_gets_one_weight_for_each_word(raw):
    weights = DETECTOR.explain(text := Text(raw))
    assert weights.shape == (len(text.words),)
    assert np.isfinite(weights).all()
