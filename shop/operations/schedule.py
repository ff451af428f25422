"""A schedule that outlasts restarts, so that a daily job runs in a shop that is restarted every hour."""

from datetime import UTC, datetime

from celery import beat
from django.conf import settings
from django.db import connections
from django.utils import timezone

from shop.operations.models import JobRun

REMEMBERED_FROM = 300  # seconds between runs; a more frequent job simply runs at every start
NEVER = datetime(2000, 1, 1, tzinfo=UTC)


class Scheduler(beat.Scheduler):
    def setup_schedule(self) -> None:
        super().setup_schedule()
        finished = dict(JobRun.objects.values_list("task", "finished_at"))
        connections.close_all()
        for entry in self.schedule.values():
            entry.last_run_at = finished.get(entry.task, NEVER)


def note_finished(task: str) -> None:
    """Only a finished run counts, so one that a restart cut short is made up for."""
    jobs = settings.CELERY_BEAT_SCHEDULE.values()
    if any(job["task"] == task and job["schedule"] >= REMEMBERED_FROM for job in jobs):
        JobRun.objects.update_or_create(task=task, defaults={"finished_at": timezone.now()})
