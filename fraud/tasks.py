"""The worker's entry points. Web processes queue these by name and never import this module."""

from datetime import timedelta

from celery import shared_task

from fraud import alerts, learning
from fraud.fingerprints import index_text
from fraud.grouping import refresh_groups, rush_awaits_search
from fraud.models import Heartbeat, LiveModel
from fraud.scoring import rescore_stale, score_pending, score_reviews
from shop.background import enqueue


@shared_task
def score_review(review_id: int) -> None:
    index_text(review_id)
    score_reviews([review_id])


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


@shared_task
def find_groups() -> None:
    refresh_groups()
    alerts.announce_campaigns()


@shared_task
def find_groups_in_a_rush() -> None:
    """The search reads much of the shop, so it runs ahead of its time only when there may be a burst."""
    if rush_awaits_search():
        find_groups()


@shared_task
def recount() -> None:
    learning.recount_if_stale()


def _have_recounted() -> None:
    """By the slow worker, because it takes over a second in a shop with many decisions."""
    if LiveModel.objects.filter(is_stale=True).exists():
        enqueue("fraud.tasks.recount")


@shared_task
def refit() -> None:
    learning.refit()
    learning.recount()  # which also follows the lengths that shoppers find useful
