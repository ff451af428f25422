"""A review's first verdict does not wait behind the rescoring of others, or for a turn of its own."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import connection

from fraud import tasks
from fraud.models import Verdict
from fraud.scoring.claims import claimed
from fraud.scoring.news import mark_stale, stale
from fraud.scoring.reviews import TAKEN_AT_ONCE, rescore_stale, score_pending
from reviews.models import Review, State
from tests.factories import ago, make_product, post_review


@pytest.fixture
def newcomer(db):
    """A review whose task is still queued, in a shop where another has urgent news."""
    earlier = post_review(make_product())
    score_pending()
    mark_stale([earlier.pk], source=True)
    return Review.objects.filter(pk=post_review(make_product()).pk)


def test_urgent_rescoring_stops_for_a_new_review_and_keeps_its_marks(newcomer):
    assert rescore_stale(urgent_only=True) == 0
    score_pending()
    assert rescore_stale(urgent_only=True) == 1


def test_a_full_round_scores_new_reviews_as_it_goes(newcomer):
    assert rescore_stale() == 1
    assert newcomer.get().state == State.PUBLISHED
    assert not stale(urgent_only=False).exists()


def test_a_review_that_stays_unscored_does_not_hold_up_rescoring(newcomer):
    newcomer.update(created_at=ago(minutes=2))
    assert rescore_stale(urgent_only=True) == 1


def test_a_task_takes_a_few_waiting_reviews_with_it_and_their_own_tasks_do_nothing(db):
    reviews = [post_review(make_product(), text=f"The lid of number {n} is stiff.") for n in range(TAKEN_AT_ONCE + 2)]
    tasks.score_review(reviews[0].pk)
    assert Verdict.objects.count() == TAKEN_AT_ONCE
    for review in reviews[1:]:
        tasks.score_review(review.pk)
    assert sorted(Verdict.objects.values_list("review", flat=True)) == [review.pk for review in reviews]


@pytest.mark.services
def test_two_workers_claim_different_reviews_unless_one_was_edited(transactional_db):
    def others_claim(revisions):
        with closing(connection), claimed(revisions, 2) as ids:
            return ids

    with ThreadPoolExecutor(1) as other:
        with claimed({1: 1, 2: 1, 3: 1}, 2) as ids:
            assert ids == [1, 2]
            assert other.submit(others_claim, {1: 1, 2: 2, 3: 1}).result() == [2, 3]
        assert other.submit(others_claim, {1: 1}).result() == [1]
