import math

import pytest
from django.utils import timezone

from fraud import tasks
from fraud.models import Assessment
from fraud.policy import set_policy
from fraud.scoring import reviews as scoring
from fraud.scoring.news import mark_heard, mark_stale, stale
from reviews.models import Queue, Review, State
from reviews.writing import edit_review
from shop.accounts import change_name
from tests.factories import (
    approve_review,
    make_customer,
    make_moderator,
    make_product,
    post_review,
    refund_in_full,
    reject_review,
)
from tests.fraud.core.histories import COMPLAINT
from tests.fraud.shops import PRAISE, contribution, new_accounts, settle, states

pytestmark = pytest.mark.django_db(transaction=True)


def copy_twelve_times(product, **fields):
    return [post_review(product, author=author, stars=5, text=PRAISE, **fields) for author in new_accounts(12)]


@pytest.mark.parametrize("marks", [{}, {"ip": "8.8.4.4"}, {"device": "one laptop"}], ids=["apart", "network", "device"])
def test_twelve_copies_from_twelve_new_accounts_end_up_held_the_first_included(marks):
    product = make_product()
    copies = copy_twelve_times(product, **marks)
    settle()
    assert states(copies) == [State.HELD] * 12
    assert not Review.objects.filter(state=State.PUBLISHED).exists()


@pytest.mark.parametrize("text", [COMPLAINT, ""], ids=["copying", "blank"])
@pytest.mark.parametrize(
    ("is_new", "ip"),
    [(False, "8.8.8.8"), (True, "8.8.8.8"), (False, "8.8.4.4")],
    ids=["old account", "new account", "old account on their network"],
)
def test_strangers_who_crowd_around_an_honest_review_never_take_it_down(text, is_new, ip):
    product = make_product()
    author = make_customer(joined_at=timezone.now()) if is_new else make_customer()
    honest = post_review(product, author=author, stars=1, text=COMPLAINT, ip=ip, device="home")
    strangers = [
        post_review(product, author=stranger, stars=1, text=text, ip="8.8.4.4", device="farm")
        for stranger in new_accounts(8)
    ]
    settle()
    moderator = make_moderator()
    for review in strangers[:3]:
        reject_review(review=review, moderator=moderator, reason="campaign")
    settle()
    assert states([honest, strangers[-1]]) == [State.PUBLISHED, State.HELD]
    assert honest.verdicts.count() > 1


def test_a_review_that_only_strangers_made_suspect_gets_a_second_look_and_stays_up():
    product = make_product()
    first = post_review(product, author=make_customer(joined_at=timezone.now()), stars=5)
    for stranger in new_accounts(12):
        post_review(product, author=stranger, stars=5)
    settle()
    first.refresh_from_db()
    assert (first.state, first.queue) == (State.PUBLISHED, Queue.SECOND_LOOK)


@pytest.mark.parametrize("marks", [{"ip": "8.8.4.4"}, {"device": "one laptop"}], ids=["network", "device"])
def test_a_new_account_that_shares_a_network_or_device_with_its_copiers_is_no_stranger_to_them(marks):
    product = make_product()
    copies = [post_review(product, author=new_accounts(1)[0], stars=5, text=PRAISE, **marks) for _ in range(12)]
    settle()
    assert states(copies) == [State.HELD] * 12


def test_pasting_an_honest_review_into_older_ones_does_not_make_it_the_copy():
    older = [post_review(make_product(), text="Fine") for _ in range(3)]
    honest = post_review(make_product(), stars=1, text=COMPLAINT)
    for review in older:
        edit_review(review=review, author=review.author, stars=1, text=COMPLAINT)
    settle()
    assert states([honest]) == [State.PUBLISHED]
    assert Assessment.objects.get(pk=honest.pk).verdict.flags == []


def test_a_persons_decision_stands_whatever_comes_later():
    product, moderator = make_product(), make_moderator()
    approved = post_review(product, author=new_accounts(1)[0], stars=5, text=PRAISE, device="one laptop")
    rejected = post_review(product, text="Rude words")
    approve_review(review=approved, moderator=moderator)
    reject_review(review=rejected, moderator=moderator, reason="abusive")
    copy_twelve_times(product, device="one laptop")
    refund_in_full(order=approved.order)
    change_name(customer=rejected.author, display_name="Someone else")
    settle()
    decided = Review.objects.filter(pk__in=[approved.pk, rejected.pk]).order_by("pk")
    assert list(decided.values_list("state", "queue")) == [(State.PUBLISHED, ""), (State.REJECTED, "")]


def test_one_refund_after_praise_raises_the_score_and_leaves_the_review_up():
    review = post_review(make_product(), stars=5, text=PRAISE)
    before = contribution(review, "Purchase")
    refund_in_full(order=review.order)
    assert contribution(review, "Purchase") > before + 0.5
    assert states([review]) == [State.PUBLISHED]


def test_a_run_of_refunds_after_praise_takes_those_reviews_down_and_no_others():
    product = make_product()
    kept, *refunded = [post_review(product, stars=5, text=f"Lovely {n}") for n in range(6)]
    assert states(refunded) == [State.PUBLISHED] * 5
    for review in refunded:
        refund_in_full(order=review.order)
    settle()
    assert states([kept, *refunded]) == [State.PUBLISHED] + [State.HELD] * 5


def test_a_refund_after_a_complaint_leaves_it_up():
    review = post_review(make_product(), author=new_accounts(1)[0], stars=1, text=COMPLAINT)
    refund_in_full(order=review.order)
    assert states([review]) == [State.PUBLISHED]


def test_name_changes_rescore_the_authors_reviews():
    review = post_review(make_product(), text=PRAISE)
    before = contribution(review, "Account")
    for name in ("One", "Two", "Three", "Four"):
        change_name(customer=review.author, display_name=name)
    assert contribution(review, "Account") > before + 0.5


def test_a_rejection_rescores_the_authors_other_reviews():
    author = make_customer()
    caught, other = (post_review(make_product(), author=author, stars=5) for _ in range(2))
    before = contribution(other, "Track record")
    reject_review(review=caught, moderator=make_moderator(), reason="fake")
    assert contribution(other, "Track record") > before + 1


def test_lowering_the_threshold_takes_no_published_review_down():
    review = post_review(make_product(), author=new_accounts(1)[0], stars=5)
    set_policy(threshold=review.assessment.probability / 2, spot_check_rate=0.03, refits=True)
    mark_stale([review.pk], source=True)
    assert states([review]) == [State.PUBLISHED]


def test_news_that_arrives_during_a_scoring_keeps_its_mark(monkeypatch):
    review = post_review(make_product())
    monkeypatch.setattr("fraud.scoring.news.enqueue", lambda task: None)
    mark_stale([review.pk])
    being_scored = Assessment.objects.get()
    mark_stale([review.pk])
    mark_heard(being_scored)
    assert stale(urgent_only=False).count() == 1
    tasks.sweep()
    assert stale(urgent_only=False).count() == 0


def test_a_flood_on_one_product_costs_each_review_a_logarithmic_number_of_scorings(monkeypatch):
    flood = 60
    scored, real, product = [], scoring.load_slice, make_product()
    monkeypatch.setattr(scoring, "load_slice", lambda reviews: scored.extend(reviews) or real(reviews))
    for author in new_accounts(flood):
        post_review(product, author=author, stars=5, text=PRAISE, ip="8.8.4.4", device="farm")
    settle()
    # Its first scoring, one for each doubling of its news, and the sweep's.
    assert flood < len(scored) <= flood * (math.log2(flood) + 2)
    assert stale(urgent_only=False).count() == 0
