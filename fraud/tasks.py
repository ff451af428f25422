"""The scoring worker's entry points. Web processes queue these by name and never import this module."""

from datetime import timedelta

from celery import shared_task

from fraud import learning
from fraud.models import Heartbeat
from fraud.scoring.reviews import rescore_stale, score_pending, score_written
from shop.background import enqueue


@shared_task
def score_review(review_id: int) -> None:
    score_written(review_id)


@shared_task
def rescore() -> None:
    _have_recounted()
    rescore_stale(urgent_only=True)


@shared_task
def sweep() -> None:
    """Pick up what a dead worker or broker left. Newer reviews are still on their way through the queue."""
    _have_recounted()
    score_pending(older_than=timedelta(seconds=10))
    rescore_stale()
    Heartbeat.beat()


def _have_recounted() -> None:
    """By the slow worker, because it takes over a second in a shop with many decisions."""
    if learning.awaits_recount():
        enqueue("fraud.slow_tasks.learning.recount")
