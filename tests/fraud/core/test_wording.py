import json
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from fraud.core.features import measure
from fraud.core.learning import learn
from fraud.core.shipping import dump_model, load_model, shipped_model
from fraud.core.text.highlights import highlights
from fraud.core.text.taught import USEFUL_WORDS, useful_lengths
from fraud.core.verdicts import Scores
from fraud.core.view import View
from tests.fraud.core.histories import COMPLAINT, chances, history_of, measured

PLAIN = "the kettle lid spout handle boils water in a few minutes and pours well on my counter".split()


def labelled_texts(tell, count=200):
    rng = random.Random(0)
    return [
        {"reviewer": n, "label": n % 2, "text": " ".join(rng.sample(rng.choices(PLAIN, k=12) + tell * (n % 2), k=12))}
        for n in range(count)
    ]


def taught_by(rows):
    history = history_of(rows)
    return learn(shipped_model(), history, measure(View.whole(history)))


@pytest.fixture(scope="module")
def model():
    return taught_by(labelled_texts(["luxurious", "luxurious"]))[0]


def test_wording_found_fake_counts_against_a_new_review_and_survives_a_model_file(model):
    rows = [{"text": "a luxurious kettle and a luxurious lid on my counter"}, {"text": "the kettle boils water well"}]
    scores = [
        Scores(version, measured(rows, taught=version.taught)).probability
        for version in (model, load_model(json.loads(json.dumps(dump_model(model)))))
    ]
    assert scores[0][0] > 0.5 > scores[0][1]
    assert scores[0].tolist() == scores[1].tolist()


def test_labels_that_the_words_do_not_predict_are_not_memorised():
    _, measurements = taught_by(labelled_texts([]))
    assert roc_auc_score(np.arange(200) % 2, measurements["wording_score"]) < 0.6


def test_it_abstains_on_a_language_it_was_not_taught_and_on_two_words(model):
    texts = np.array(["这个水壶烧水很快，用了两个月没有问题", "luxurious kettle", None], dtype=object)
    assert np.isnan(model.taught.wording_scores(texts)).all()


def test_the_telling_word_is_the_deepest_highlight_despite_invisible_characters(model):
    text = "The ﬁne kettle is lux\u200burious and pours well"
    start, end, weight = max(highlights(text, {"wording_score": 2.0}, model.taught), key=lambda mark: mark[2])
    assert (text[start:end], weight) == ("lux\u200burious", 2.0)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.text(max_size=200))
def test_any_text_is_scored_and_highlighted(model, text):
    scores = Scores(model, measured([{"text": text}], taught=model.taught))
    assert 0 < scores.probability[0] < 1
    every_term = dict.fromkeys(model.tables, 1.0)
    assert all(0 <= start < end for start, end, _ in highlights(text, every_term, model.taught))


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("Nice", "too_short"),
        ("不错", "too_short"),
        ("It works and I like it. It works and I like it. Honestly, it works and I like it.", "padded"),
        ("My team lost the match on Sunday because the referee was not watching what they did at all.", "off_topic"),
        (COMPLAINT, None),
        ("这个水壶烧水很快，用了两个月没有问题，就是盖子有点紧。", None),
        ("Der Deckel ist nach zwei Tagen gerissen und der Griff wird viel zu heiß zum Anfassen.", None),
    ],
)
def test_useless_reviews_are_told_from_useful_ones(text, fault):
    found = measured([{"text": text, "product_text": "Steel kettle\nA cool handle and a hinged lid."}])
    assert [name for name in ("too_short", "padded", "off_topic") if found[name][0]] == ([fault] if fault else [])
    assert found["low_information"][0] == bool(fault)


def test_a_useless_review_is_not_held():
    assert chances([{"text": "Nice", "stars": 5, "paid": 1}])[0] < 0.1


def test_length_bounds_follow_the_useful_reviews_once_there_are_enough():
    assert useful_lengths([40] * 20) == USEFUL_WORDS
    assert useful_lengths(range(10, 1011)) == pytest.approx((15, 1005))


def test_two_people_with_the_same_stock_phrase_are_not_copying():
    rows = [{"reviewer": n, "text": "Great product, fast delivery"} for n in range(2)]
    assert not any("duplicate" in flags for flags in Scores(shipped_model(), measured(rows)).flags())
