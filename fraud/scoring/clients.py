"""Scores a client's reviews against that client's own history and labels. It runs in the worker."""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import Exists, OuterRef

from fraud.clients import note_feedback
from fraud.core.features import measure
from fraud.core.groups import find_groups, with_groups
from fraud.core.history import History
from fraud.core.naive_bayes import Labelled, Model
from fraud.core.shipping import shipped_model
from fraud.core.verdicts import Scores
from fraud.core.view import View
from fraud.learning import MOST_LABELS
from fraud.models import DEFAULT_THRESHOLD, Client, ClientFingerprint, ClientReview
from fraud.models.clients import KEYS
from fraud.scoring.fingerprints import keys_of
from fraud.scoring.neighbours import copy_candidate_ids, neighbour_ids


def score(client_id: int, ids: list[int]) -> list[dict[str, Any]]:
    client = Client.objects.get(pk=client_id)
    found = client.reviews.in_bulk(ids)
    reviews = [found[pk] for pk in ids]
    scores = Scores(_model(client.pk, client.feedback_count), measure(_view(client, reviews)))
    verdicts = []
    for row, (review, flags, reasons) in enumerate(zip(reviews, scores.flags(), scores.reasons(), strict=True)):
        probability = scores.probability[row].item()
        verdicts.append(
            {
                "review_id": review.review_id,
                "fake_probability": probability,
                "verdict": "hold" if probability >= DEFAULT_THRESHOLD else "publish",
                "flags": flags,
                "reasons": reasons,
                "evidence": [part for part in scores.evidence(row) if part["terms"]],
            }
        )
    _keep_measurements(client, reviews, scores)
    return verdicts


@transaction.atomic
def _keep_measurements(client: Client, reviews: list[ClientReview], scores: Scores) -> None:
    """A label teaches its review's measurements, so changing those of a labelled review is feedback too."""
    changed = []
    for row, review in enumerate(reviews):
        if (measured := scores.known(row)) != review.measurements:
            review.measurements = measured
            changed.append(review.pk)
    ClientReview.objects.bulk_update(reviews, ["measurements"])
    if client.reviews.filter(pk__in=changed, is_fake__isnull=False).exists():
        note_feedback(client)


def _view(client: Client, reviews: list[ClientReview]) -> View:
    close = {review.pk for review in reviews}.union(*map(copy_candidate_ids, _index_texts(client, reviews)))
    near = close.union(*(neighbour_ids(review, {key: key for key in KEYS}) for review in reviews))
    others = ClientReview.objects.filter(reviewer=OuterRef("reviewer"), reviewer__gt="").exclude(pk=OuterRef("pk"))
    stored = client.reviews.filter(pk__in=near).order_by("pk")
    rows = [
        row.pop("facts") | row
        for row in stored.values("pk", "facts", "is_fake", *KEYS, has_other_reviews=Exists(others))
    ]
    texts = dict(client.reviews.filter(pk__in=close).values_list("pk", "text"))
    for row in rows:
        row["label"], row["text"] = row["is_fake"], texts.get(row["pk"]) if "has_text" in row else None
        if row.get("confirmed") is False:
            row["confirmed_at"] = math.inf
    history = History.of(len(rows), {name: [row.get(name) for row in rows] for name in set().union(*rows)})
    row_of = {rows[position]["pk"]: row for row, position in enumerate(history.source)}
    return View(with_groups(history, find_groups(history)), np.array([row_of[review.pk] for review in reviews]))


@transaction.atomic
def _index_texts(client: Client, reviews: list[ClientReview]) -> list[list[ClientFingerprint]]:
    ClientFingerprint.objects.filter(review__in=reviews).delete()
    fingerprints = [
        [ClientFingerprint(review=review, key=key ^ client.pk, written_at=review.created_at) for key in keys]
        for review in reviews
        if (keys := keys_of(review.text))
    ]
    ClientFingerprint.objects.bulk_create(each for own in fingerprints for each in own)
    return fingerprints


@lru_cache(maxsize=64)
def _model(client_id: int, feedback_count: int) -> Model:
    """The shipped model with this client's counts. `feedback_count` only tells the cache when they change."""
    labels = ClientReview.objects.filter(client=client_id, is_fake__isnull=False, measurements__isnull=False)
    rows: list[Any] = list(labels.order_by("-pk").values_list("measurements", "is_fake")[:MOST_LABELS])
    measured, fake = [row[0] for row in rows], [row[1] for row in rows]
    return shipped_model().counted(Labelled.of(measured, fake, np.ones(len(rows)), range(len(rows))))
