"""The worker's entry points. Web processes queue these by name and never import this module."""

from datetime import timedelta

from celery import shared_task

from fraud.fingerprints import index_text
from fraud.scoring import score_pending, score_reviews


@shared_task
def score_review(review_id: int) -> None:
    index_text(review_id)
    score_reviews([review_id])


@shared_task
def sweep() -> None:
    """Pick up what a dead worker or broker left. Newer reviews are still on their way through the queue."""
    score_pending(older_than=timedelta(seconds=10))
