"""A review's first verdict does not wait behind the rescoring of others."""

import pytest

from fraud.scoring.news import mark_stale, stale
from fraud.scoring.reviews import rescore_stale, score_pending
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
