"""Tasks for the errand worker, which imports no model library."""

from celery import shared_task

from fraud import alerts


@shared_task
def remind_moderators() -> None:
    alerts.remind_of_overdue()
