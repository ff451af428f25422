"""What the text detectors do in the shop."""

import random

import pytest
from django.urls import reverse

from fraud.learning import live_model, recount, refit
from fraud.models import Policy
from fraud.scoring.reviews import score_pending
from reviews.models import Queue, Rating, Review
from reviews.reading import published_reviews
from tests.factories import approve_review, make_moderator, make_product, post_review, reject_review
from tests.fraud.core.histories import COMPLAINT
from tests.fraud.shops import contribution

pytestmark = pytest.mark.django_db
PARTS, PLAIN = ["lid", "spout", "handle", "base"], ["light", "sturdy", "loose"]


def case_page(client, review):
    client.force_login(make_moderator())
    return client.get(reverse("admin:fraud_case_change", args=[review.pk])).text


def test_a_short_review_ranks_last_and_still_counts():
    product = make_product()
    useful, short = post_review(product, stars=1, text=COMPLAINT), post_review(product, stars=5, text="Nice")
    score_pending()
    assert list(published_reviews(product)) == [useful, short]
    assert Rating.objects.get().average == 3


def test_a_copy_links_to_the_review_it_matches(client):
    original, copy = (post_review(make_product(), text=COMPLAINT + ending) for ending in ("", " Sad."))
    score_pending()
    assert reverse("admin:fraud_case_change", args=[original.pk]) in case_page(client, copy)


def test_the_shop_learns_wording_from_its_decisions_and_shows_the_telling_words(client):
    rng, moderator, products = random.Random(0), make_moderator(), [make_product() for _ in range(20)]
    texts = [f"The {rng.choice(PARTS)} is {rng.choice(PLAIN) if n % 2 else 'luxurious'}" for n in range(120)]
    reviews = [post_review(products[n % 19], text=text) for n, text in enumerate(texts)]
    score_pending()
    Review.objects.update(queue=Queue.SPOT_CHECK)
    for review in reviews:
        if "luxurious" in review.text:
            reject_review(review=review, moderator=moderator, reason="fake")
        else:
            approve_review(review=review, moderator=moderator)
    assert refit().passed
    suspect, plain = (post_review(products[19], text=f"<b>The</b> lid is {word}") for word in ("luxurious", "light"))
    score_pending()
    assert contribution(suspect, "Wording") > 0 > contribution(plain, "Wording")
    page = case_page(client, suspect)
    assert ">luxurious</mark>" in page
    assert "<b>The" not in page


def test_length_bounds_are_learned_from_reviews_that_shoppers_found_helpful(monkeypatch):
    monkeypatch.setattr("fraud.core.text.taught.FEWEST_USEFUL", 3)
    product = make_product()
    helpful = [post_review(product, text="It boils very fast").pk for _ in range(3)]
    post_review(product, text=COMPLAINT)
    score_pending()
    Review.objects.filter(pk__in=helpful).update(helpful_votes=2)
    recount()
    assert live_model(Policy.current())[0].taught.useful_words == (4, 4)
