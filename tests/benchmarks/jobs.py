"""What each task and export costs on the current database, which is left as it was."""

from contextlib import contextmanager
from functools import partial
from itertools import islice
from operator import itemgetter

from django.conf import settings
from django.db import transaction
from django.db.models import Max
from django.utils.module_loading import import_string

from fraud import learning, tasks
from fraud.models import Policy
from reviews.models import Review, State
from tests.benchmarks.pages import timed
from transfer.exports import EXPORTS

SCORED = 101  # reviews, of which the median is taken
EXPORTED = 8_000  # rows, since all of a million would take minutes


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def cost(job, *args):
    return timed(partial(job, *args))[1]


def scoring(reviews):
    """The median cost of a first verdict on these reviews."""
    ids = list(reviews.filter(state=State.PUBLISHED, decision=None).values_list("pk", flat=True)[:SCORED])
    costs = []
    with undone():
        for review_id in ids:  # one at a time, or each would take others with it
            Review.objects.filter(pk=review_id).update(state=State.PENDING)
            costs.append(cost(tasks.score_review, review_id))
    return sorted(costs, key=itemgetter("wall_ms"))[len(costs) // 2]


def task(name):
    with undone():
        Policy.objects.update(searched_to=[])  # or the search would find that it has nothing to do
        return cost(import_string(name))


def export(what):
    return cost(lambda: list(islice(EXPORTS[what].text(), EXPORTED)))


def timings():
    """By name. The search for groups, recounts and refits grow with the shop, up to a limit."""
    newest = Review.objects.aggregate(id=Max("pk"))["id"]
    found = {"task: score_review": scoring(Review.objects.filter(pk__gt=newest - 1_000).order_by("-pk"))}
    with undone():
        found["task: recount"] = cost(learning.recount)
    for job in settings.CELERY_BEAT_SCHEDULE.values():
        if ".slow_tasks.sellers." not in job["task"]:  # which needs the optional neural networks
            found[f"task: {job['task'].rpartition('.')[2]}"] = task(job["task"])
    return found | {f"export: {what}, up to {EXPORTED:,} rows": export(what) for what in EXPORTS}
