"""The CPU that each task and export takes in this process, on the current database, which is left as it was."""

import statistics
import time
from contextlib import contextmanager
from itertools import islice

from django.conf import settings
from django.db import transaction
from django.db.models import Max
from django.utils.module_loading import import_string

from fraud import learning, tasks
from fraud.models import Policy
from reviews.models import Review, State
from transfer.exports import EXPORTS

SCORED = 20  # reviews, of which the median is taken
EXPORTED = 8_000  # rows, since all of a million would take minutes


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def cpu_ms(job, *args):
    start = time.process_time()
    job(*args)
    return (time.process_time() - start) * 1000


def scoring(reviews):
    """The median cost of a first verdict on these reviews."""
    ids = list(reviews.filter(state=State.PUBLISHED, decision=None).values_list("pk", flat=True)[:SCORED])
    with undone():
        Review.objects.filter(pk__in=ids).update(state=State.PENDING)
        return statistics.median(cpu_ms(tasks.score_review, review_id) for review_id in ids)


def task(name):
    with undone():
        Policy.objects.update(searched_to=[])  # or the search would find that it has nothing to do
        return cpu_ms(import_string(name))


def export(what):
    return cpu_ms(lambda: list(islice(EXPORTS[what].text(), EXPORTED)))


def timings():
    """Milliseconds of CPU, by name. The search for groups, recounts and refits grow with the shop, up to a limit."""
    newest = Review.objects.aggregate(id=Max("pk"))["id"]
    found = {"task: score_review": scoring(Review.objects.filter(pk__gt=newest - 1_000).order_by("-pk"))}
    with undone():
        found["task: recount"] = cpu_ms(learning.recount)
    for job in settings.CELERY_BEAT_SCHEDULE.values():
        if ".slow_tasks.sellers." not in job["task"]:  # which needs the optional neural networks
            found[f"task: {job['task'].rpartition('.')[2]}"] = task(job["task"])
    return found | {f"export: {what}, up to {EXPORTED:,} rows": export(what) for what in EXPORTS}
