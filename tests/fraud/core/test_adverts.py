import random

import numpy as np
import pandas as pd
import pytest

from fraud.core.arrays import DAY
from fraud.core.shipping import shipped_model
from fraud.core.text import adverts
from fraud.core.text.words import LONGEST, Text
from fraud.core.training import adverts as training
from fraud.core.verdicts import Scores
from tests.fraud.core.histories import COMPLAINT, NOON, measured, regulars

ADVERTS = [
    "Same kettle 60% cheaper at kettle-outlet.example, order now!",
    "Top casino bonuses, 50 free spins when you sign up at luckyreels dot com",
    "I turned $200 into $7000 with crypto, message me on Telegram @coin_mentor",
    "Quick loans approved today, no credit check. Call now 0161 496 0000",
    "We pay $10 for each 5 star review. Email us: paidstars (at) mailbox (dot) com",
    "W h a t s A p p +44 7700 900 123 for wholesale",
    "best prices at dealbarn . c o m",
    "best prices at deal\u200bbarn.c\u200bom, visit today",
    "best prices at dеalbаrn.cоm",
    "Text me on zero seven seven zero zero nine zero zero one two three",
    "Please subscribe to my channel and check out my new videos",
    "Earn $300 a day from home, no experience needed, DM me for details",
    f"{COMPLAINT} {COMPLAINT} Visit our store at kettlebarn.example and use my code for a big discount.",
    "同款更便宜，加微信 abc12345",
    "招兼职刷单，薇信：kefu_88",
    "需要的加vx：一三八零零一三八零零零",
    "低价代购 扣扣 ①②③④⑤⑥⑦⑧",
    "Muy barato, escríbeme al WhatsApp +34 600 000 000",
]
HONEST = [
    "The VX2450 replaced my TG-585v7 and model KX-4410982231 fits too.",
    "Order number 0204 555 1234 came on 2026-03-14 and cost $1,299.99.",
    "I rang support on 0800 123 4567 and they sent a new lid.",
    "The manual is at www.kettleco.example/manuals if you lose yours.",
    "This video shows how to descale it: https://youtu.be/abc123xyz",
    "Full specs are on kettleco.com. Boils fast.",
    "I emailed help@kettleco.example twice and got no answer.",
    "WhatsApp calls sound clear and Telegram works too.",
    "Used a coupon, got free shipping, very happy with the price.",
    "Good mic, I record all my YouTube videos with it.",
    "You need to subscribe to use the app, which is annoying.",
    "The seller asked me to message them on WhatsApp 07700 900123 for a gift card. Avoid.",
    "Visit the Kettleco site kettleco.com for recipes",
    "Works well.Top quality.Shop was quick.",
    "可以用微信支付，一共128元，很方便。",
    "打了客服电话400-123-4567，很快就换了新的。",
]


def scored(text):
    buyer = {"reviewer": "buyer", "product": "kettle", "stars": 5, "at": NOON, "paid": 1, "text": text}
    settled = {"opened_at": NOON - 300 * DAY, "ordered_at": NOON - 9 * DAY}
    return Scores(shipped_model(), measured([buyer | settled, *regulars(10)]))


@pytest.mark.parametrize("text", ADVERTS)
def test_a_clear_advert_is_held_even_from_a_buyer(text):
    scores = scored(text)
    assert "advert" in scores.flags()[0]
    assert scores.probability[0] > 0.5
    assert "advert" in scores.reasons()[0][0]


@pytest.mark.parametrize("text", HONEST)
def test_an_honest_mention_is_neither_flagged_nor_held(text):
    scores = scored(text)
    assert "advert" not in scores.flags()[0]
    assert scores.probability[0] < 0.5


@pytest.mark.parametrize("text", ["", "!!!", "Der Wasserkocher ist leise und sieht gut aus", "水烧得很快，声音也小。"])
def test_it_abstains_without_english_or_a_contact(text):
    assert np.isnan(adverts.read([Text(text)])["advert"][0])


def test_the_explanation_points_at_the_advert():
    text = Text("The lid cracked. Visit dealbarn.example")
    shares = dict(zip(text.words, adverts.explain(text), strict=True))
    assert shares["dealbarn"] > 0 > shares["lid"]


def test_any_text_gets_one_finite_share_for_each_word():
    pieces = ["www.", ".com", " dot ", "@", "微信", "vx", "1", "七", " ", "\u200b", "ﬃ", "İ", "call", "о", "\n", "+"]
    chance = random.Random(0)
    texts = ["".join(chance.choices(pieces, k=chance.randrange(40))) for _ in range(300)]
    for text in map(Text, texts + [piece * LONGEST for piece in pieces]):
        shares = adverts.explain(text)
        assert len(shares) == len(text.words)
        assert np.isfinite(shares).all()


def test_training_learns_the_words_of_its_adverts():
    comments = pd.DataFrame({"text": ["zorble today", "lovely tune"] * 5, "label": ["fake", "genuine"] * 5})
    wording = training.fit(comments, training.tally([COMPLAINT]))
    advert, remark = (adverts.strength(adverts.Parts.of(Text(text)), wording) for text in comments.text[:2])
    assert advert > 0 > remark


@pytest.mark.parametrize("text", ["I can watch my videos on it", "Easy check-in and check-out. Free drinks."])
def test_sharing_a_few_words_with_adverts_does_not_hold_a_buyer(text):
    assert scored(text).probability[0] < 0.5
