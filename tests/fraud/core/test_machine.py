"""The texts here were composed for these tests, in the manner of a chat model or of a hurried customer."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fraud.core.arrays import MINUTE
from fraud.core.shipping import shipped_model
from fraud.core.text import machine
from fraud.core.text.words import Text
from fraud.core.training.machine import learn
from fraud.core.verdicts import Scores
from tests.fraud.core.histories import COMPLAINT, NOON, chances, measured, regulars

POLISHED = (
    "Honestly, this kettle exceeded my expectations. It feels solid, heats up fast, and the sleek design looks great "
    "on my counter. Setup was a breeze, and it's held up through daily use without a hitch. For the price, it's hard "
    "to beat. Worth every penny if you want something reliable."
)
HURRIED = (
    "Bought this for my mother in law since her old Russell Hobbs died after 9 yrs. The cord is only about 2 ft so we "
    "had to move the toaster. She says it is noisy (I can't tell) but she has not asked me to send it back."
)
POLISHED_CHINESE = (
    "这家酒店的地理位置非常优越，交通便利。房间宽敞舒适，设施齐全，"
    "员工服务态度热情周到，让人感到宾至如归。总的来说，这是一次非常愉快的体验，强烈推荐。"
)
HURRIED_CHINESE = "水壶用了三天盖子就合不上了，找客服半天没人理，后来说给退十块钱，算了懒得寄回去"


def margin(raw):
    return machine.read([Text(raw)])["machine_writing"][0]


@pytest.mark.parametrize(("generated", "typed"), [(POLISHED, HURRIED), (POLISHED_CHINESE, HURRIED_CHINESE)])
def test_a_chat_models_manner_is_flagged_and_a_customers_is_not(generated, typed):
    rows = [{"at": NOON, "text": f"\n{text}"} for text in (generated, typed)]
    flags = Scores(shipped_model(), measured(rows)).flags()
    assert ["machine_written" in raised for raised in flags] == [True, False]


@pytest.mark.parametrize(
    "raw",
    [
        "",
        "Great value! Highly recommend!",
        "1 2 3 4 5 6 7 8 9 10 ! ! !",
        "Vedenkeitin toimii hyvin, mutta kansi meni rikki jo toisena aamuna eikä asiakaspalvelu vastaa.",
        "De waterkoker werkt prima, maar het deksel ging al op de tweede ochtend kapot en niemand reageert.",
        "A chaleira funciona bem, mas a tampa quebrou na segunda manhã e ninguém responde às minhas mensagens.",
        "このケトルはとても使いやすくて、お湯がすぐに沸きます。デザインも気に入っていますが、蓋が少し固いです。",
        "الغلاية تعمل بشكل جيد لكن الغطاء انكسر في اليوم الثاني ولم يرد أحد على رسائلي",
    ],
)
def test_it_abstains_on_short_texts_and_unknown_languages(raw):
    assert np.isnan(margin(raw))
    assert not machine.explain(Text(raw)).any()


@pytest.mark.parametrize(
    "raw",
    [
        f"my new kettle!!\n{POLISHED}",
        POLISHED.rstrip("."),
        POLISHED.replace(". ", ".  "),
        POLISHED.replace(". ", "."),
        POLISHED.replace("'", "’").replace("e", "e\u200b"),
    ],
)
def test_a_title_spacing_and_the_last_full_stop_change_nothing(raw):
    assert margin(raw) == margin(POLISHED)


@pytest.mark.parametrize("stars", [1, 5])
def test_it_alone_never_holds_a_brand_new_buyer(stars):
    review = {"reviewer": "new", "product": "kettle", "stars": stars, "at": NOON, "paid": 1, "text": POLISHED}
    review |= {"opened_at": NOON - 20 * MINUTE, "ordered_at": NOON - 10 * MINUTE}
    assert margin(POLISHED) >= 1
    assert chances([*regulars(), review])[-1] < 0.5


@pytest.mark.parametrize("paid", [0, None])
def test_it_counts_for_more_without_a_known_purchase(paid):
    def contribution(paid):
        scores = Scores(shipped_model(), measured([{"at": NOON, "paid": paid, "text": POLISHED}]))
        return next(found["contribution"] for found in scores.evidence(0) if found["feature"] == "Machine writing")

    assert 0 < contribution(1) < 1 < contribution(paid)


def test_the_colours_fall_on_the_generated_half():
    shares, split = machine.explain(Text(f"{HURRIED} {POLISHED}")), len(Text(HURRIED).words)
    assert shares[:split].mean() < shares[split:].mean()


@given(st.text(max_size=40), st.sampled_from([POLISHED, POLISHED_CHINESE, COMPLAINT * 30, ""]), st.text(max_size=40))
def test_any_text_gets_one_finite_share_for_each_word(before, middle, after):
    text = Text(before + middle + after)
    shares = machine.explain(text)
    assert shares.shape == (len(text.words),)
    assert np.isfinite(shares).all()


def test_training_is_repeatable_and_learns_a_planted_habit():
    rng, rows = np.random.default_rng(0), []

    def write(language, habit):
        words = [f"{language}{n}" for n in rng.integers(0, 500, rng.integers(12, 30))]
        return " ".join(words + habit)

    for language in machine.LANGUAGES:
        rows += [(write(language, []), "guest", language) for _ in range(40)]
        rows += [(write(language, ["delve", "into", "tapestry"]), "gpt4", language) for _ in range(40)]
    table = pd.DataFrame(rows, columns=["text", "writer", "language"])
    first, second = (learn(table, heads=[machine.MODERN]) for _ in range(2))
    np.testing.assert_array_equal(first.weights, second.weights)
    flagged = table[table.language == "English"].groupby("writer").text
    shares = flagged.agg(lambda texts: np.mean([first.margin(Text(text)) >= 0 for text in texts]))
    assert shares["gpt4"] > 0.9
    assert shares["guest"] < 0.1
