import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from fraud import tasks
from fraud.core.shipping import dump_model, shipped_model
from fraud.core.view import REACH
from fraud.grouping import refresh_groups
from fraud.models import Assessment, Verdict
from fraud.scoring import reviews as scoring
from fraud.scoring.fingerprints import index_text
from fraud.scoring.reviews import score_pending
from fraud.scoring.slices import load_slice
from reviews.models import Review, State
from reviews.writing import edit_review
from tests.factories import approve_review, make_customer, make_moderator, make_product, post_review, reject_review
from tests.fraud.core.histories import COMPLAINT
from tests.fraud.shops import as_audit_file, fill_at_random, states

committing = pytest.mark.django_db(transaction=True)


@committing
def test_a_first_time_buyer_who_joins_pays_and_leaves_one_star_at_once_is_published():
    product = make_product()
    for _ in range(5):
        post_review(product, stars=5)
    review = post_review(product, author=make_customer(joined_at=timezone.now()), stars=1, text=COMPLAINT)
    assert review.state == State.PUBLISHED
    verdict = review.assessment.verdict
    assert (verdict.model_version, verdict.revision) == ("shipped", 1)
    purchase = verdict.evidence[0]
    assert purchase["feature"] == "Purchase"
    assert [(term["value"], term["contribution"] < 0) for term in purchase["terms"] if term["name"] == "paid"] == [
        (1, True)
    ]


@committing
def test_an_edit_is_scored_again_and_loses_its_approval():
    product = make_product()
    for _ in range(2):
        post_review(make_product(), text=COMPLAINT)
    review = post_review(product, text="Good")
    approve_review(review=review, moderator=make_moderator())
    edit_review(review=review, author=review.author, stars=1, text=COMPLAINT)
    assert [verdict.revision for verdict in review.verdicts.order_by("pk")] == [1, 2]
    assert states([review]) == [State.HELD]


@committing
def test_rewording_a_rejected_review_takes_it_back_to_a_person():
    review = post_review(make_product(), text="Rude words")
    reject_review(review=review, moderator=make_moderator(), reason="abusive")
    edit_review(review=review, author=review.author, stars=4, text="Other rude words")
    assert states([review]) == [State.HELD]


@committing
def test_posting_survives_a_broken_scorer_and_the_sweep_scores_the_rest(monkeypatch):
    real, product = scoring.load_slice, make_product()
    monkeypatch.setattr(scoring, "load_slice", lambda reviews: 1 / 0)
    cursed, fine = post_review(product), post_review(product)
    assert states([cursed, fine]) == [State.PENDING, State.PENDING]
    monkeypatch.setattr(scoring, "load_slice", lambda reviews: 1 / 0 if cursed in reviews else real(reviews))
    assert score_pending() == 1
    assert states([cursed, fine]) == [State.PENDING, State.PUBLISHED]


def test_a_task_delivered_twice_gives_one_verdict(db):
    review = post_review(make_product(), text=COMPLAINT)
    tasks.score_review(review.pk)
    tasks.score_review(review.pk)
    assert (Verdict.objects.count(), review.product.rating.reviews) == (1, 1)


def test_a_verdict_on_words_that_were_edited_meanwhile_is_dropped(db, monkeypatch):
    review, real = post_review(make_product()), scoring.load_slice

    def load_then_edit(reviews):
        loaded = real(reviews)
        edit_review(review=review, author=review.author, stars=1, text="Changed")
        return loaded

    monkeypatch.setattr(scoring, "load_slice", load_then_edit)
    tasks.score_review(review.pk)
    assert (states([review]), Verdict.objects.count()) == ([State.PENDING], 0)


def test_the_task_and_the_audit_give_the_same_score(db, audit, tmp_path, monkeypatch):
    for key in REACH:  # so that every window is narrower than the history
        monkeypatch.setitem(REACH, key, REACH[key] // 8)
    fill_at_random(customers=50, products=8, reviews=160)
    ids = list(Review.objects.values_list("pk", flat=True))
    for review_id in ids:
        index_text(review_id)
    refresh_groups()
    for review_id in ids:
        scoring.score_reviews([review_id])
    model = tmp_path / "model.json"
    model.write_text(json.dumps(dump_model(shipped_model())))
    audited = {
        int(row["review_id"]): float(row["fake_probability"]) for row in audit(as_audit_file(), "--model", model)
    }
    assert dict(Assessment.objects.values_list("review", "probability")) == pytest.approx(audited, abs=1e-7)
    assert len(set(audited.values())) > 140


def test_the_task_makes_as_many_queries_and_loads_a_bounded_slice_in_a_larger_shop(db):
    product, counts = make_product(), []
    tasks.score_review(post_review(product).pk)
    for crowd in (3, 300):
        Review.objects.bulk_create(
            Review(product=product, author=make_customer(), stars=5, state="published") for _ in range(crowd)
        )
        review = post_review(product, text=f"{crowd} " * 12)
        with CaptureQueriesContext(connection) as queries:
            tasks.score_review(review.pk)
        counts.append(len(queries))
    assert counts[0] == counts[1]
    assert len(load_slice([review])[0].history) == REACH["product"] + 1
