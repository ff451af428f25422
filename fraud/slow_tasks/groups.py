from celery import shared_task

from fraud import alerts
from fraud.grouping import refresh_groups, rush_awaits_search


@shared_task
def find_groups() -> None:
    refresh_groups()
    alerts.announce_campaigns()


@shared_task
def find_groups_in_a_rush() -> None:
    """The search reads much of the shop, so it runs ahead of its time only when there may be a burst."""
    if rush_awaits_search():
        find_groups()
