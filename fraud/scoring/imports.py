"""Scoring a whole import at once: one history, one pass of the features, and bulk inserts."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from django.db.models import Q

from fraud.core.arrays import Measurements
from fraud.core.features import measure
from fraud.core.hindsight import bears_on
from fraud.core.progress import Step
from fraud.core.verdicts import Scores
from fraud.core.view import View
from fraud.grouping import refresh_groups
from fraud.learning import live_model
from fraud.models import Fingerprint, Group, Policy
from fraud.scoring import news
from fraud.scoring.fingerprints import index_new_texts
from fraud.scoring.outcomes import record_imported
from fraud.scoring.reviews import verdicts_on
from fraud.scoring.slices import load_view
from reviews.models import Review
from shop.files.batches import batched

BATCH = 2_000


def score_imported(*, ids: Sequence[int], step: Step) -> int:
    """Give each of these new reviews its first verdict, and return how many were queued for a second look."""
    with step("Indexing the texts") as advance:
        for start in range(0, len(ids), BATCH):
            index_new_texts(ids[start : start + BATCH])
            advance(start, len(ids))
    with step("Looking for campaigns"):
        # However recent its dates, what happened in another shop is no alarm here.
        found = Group.objects.filter(pk__in=[group.pk for group in refresh_groups()])
        found.exclude(memberships__review__imported_from="").update(is_announced=True)
    policy = Policy.current()
    model, name = live_model(policy)
    with step(f"Measuring {len(ids):,} reviews") as advance:
        view, history_ids = _view_around(ids)
        view = replace(view, taught=model.taught, on_texts_read=advance)
        measurements = measure(view)
    queued = 0
    with step("Scoring") as advance:
        for start in range(0, len(ids), BATCH):
            part = slice(start, start + BATCH)
            scores = Scores(model, {term: values[part] for term, values in measurements.items()})
            reviews = Review.objects.only("title", "text", "revision").in_bulk(ids[part])
            # Finding the telling words costs more than all the rest, and only moderators read them.
            verdicts = verdicts_on(
                [reviews[pk] for pk in ids[part]],
                scores,
                name,
                view.copies,
                view.rows[part],
                history_ids,
                highlight_from=policy.threshold,
            )
            queued += record_imported(verdicts, policy)
            advance(start, len(ids))
        _tell_neighbours(view, measurements, history_ids)
    return queued


def _view_around(ids: Sequence[int]) -> tuple[View, list[int]]:
    """The new reviews, with every other that shares a key or a fingerprint with one of them."""
    span = min(ids), max(ids)
    new = Review.objects.filter(pk__range=span)
    near = Q(product__in=new.values("product")) | Q(author__in=new.values("author"))
    for key in ("network", "device", "address"):
        near |= Q(**{f"{key}__in": new.exclude(**{key: ""}).values(key)})
    keys = Fingerprint.objects.filter(review__gte=span[0]).values("key")
    alike = Fingerprint.objects.filter(review__lt=span[0], key__in=keys).values_list("review", flat=True)
    return load_view(ids, copies=set(alike), context=near | Q(pk__in=alike))


def _tell_neighbours(view: View, measurements: Measurements, history_ids: list[int]) -> None:
    if len(view.rows) == len(view.history):
        return
    batch = np.arange(len(view.rows)) // (5 * BATCH)  # which bounds the pairs held at once
    touched = np.concatenate([bears_on(view, measurements, batch == number) for number in range(batch[-1] + 1)])
    for rows in batched(np.setdiff1d(touched, view.rows).tolist(), BATCH):
        news.mark_stale([history_ids[row] for row in rows])
