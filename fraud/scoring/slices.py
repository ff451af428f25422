"""The shop's tables as the scorer's history: only the slice that some reviews' windows cover."""

import math
import sys
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import numpy as np
from django.db.models import Exists, OuterRef, Q

from fraud.core.history import History
from fraud.core.view import View
from fraud.models import Fingerprint, Membership
from fraud.scoring.neighbours import copy_candidate_ids, neighbour_ids
from fraud.scoring.sources import CLOSE_UP, EVERY_ROW
from reviews.models import Review
from reviews.models.reviews import whole_text
from shop.files.batches import batched
from shop.models import NameChange, User

# Built once, since putting these together costs more than running them.
_EVERY_ROW, _CLOSE_UP = (
    (list(sources), Review.objects.order_by("pk").values_list("pk", *sources.values()))
    for sources in (EVERY_ROW, CLOSE_UP)
)
# Only a fingerprint that another review has too can lead to a copy.
_SHARED = Fingerprint.objects.filter(
    Exists(Fingerprint.objects.filter(key=OuterRef("key")).exclude(review=OuterRef("review")))
)


def load_slice(reviews: Sequence[Review]) -> tuple[View, list[int]]:
    """A view of these reviews, in this order, and the review id of each row of its history."""
    fingerprints = defaultdict(list)
    for fingerprint in _SHARED.filter(review__in=reviews):
        fingerprints[fingerprint.review_id].append(fingerprint)
    own = [review.pk for review in reviews]
    copies = set().union(*map(copy_candidate_ids, fingerprints.values()))
    context = Q(pk__in=copies.union(own, *map(neighbour_ids, reviews)))
    return load_view(own, copies=copies, context=context)


def load_view(own: Sequence[int], *, copies: set[int], context: Q) -> tuple[View, list[int]]:
    """`context` holds the reviews to be scored, their possible copies, and whatever else they should see."""
    ids, columns = columns_of(context)
    details: dict[str, dict[int, Any]] = defaultdict(dict)
    scored = set(own)
    for batch in batched(sorted(scored | copies), 2_000):
        for name, values in _close_up(set(batch), scored.intersection(batch)).items():
            details[name] |= values
    history = History.of(len(ids), columns | {name: [*map(values.get, ids)] for name, values in details.items()})
    ids = [ids[position] for position in history.source]
    row_of = {review_id: row for row, review_id in enumerate(ids)}
    return View(history, np.array([row_of[review_id] for review_id in own])), ids


def columns_of(reviews: Q, *, close_up: bool = False) -> tuple[list[int], dict[str, Any]]:
    names, query = _CLOSE_UP if close_up else _EVERY_ROW
    rows = list(query.filter(reviews))
    ids, *columns = zip(*rows, strict=True) if rows else [()] * (len(names) + 1)
    return list(ids), {
        name: [*map(_seconds, values)] if name.endswith("at") else values
        for name, values in zip(names, columns, strict=True)
    }


def _close_up(review_ids: set[int], scored: set[int]) -> dict[str, dict[int, Any]]:
    """What only the reviews being scored, and their possible copies, need. Each column is keyed by review."""
    ids, columns = columns_of(Q(pk__in=review_ids), close_up=True)
    columns["text"] = [*map(whole_text, columns.pop("title"), columns["text"])]
    columns["product_text"] = [*map(sys.intern, columns["product_text"])]  # one copy for all of a product's reviews
    accounts = columns.pop("account")
    confirmed = zip(accounts, columns["confirmed_at"], strict=True)
    columns["confirmed_at"] = [(time or math.inf) if account else None for account, time in confirmed]
    authors = {review: account for review, account in zip(ids, accounts, strict=True) if account and review in scored}
    renames, interests = defaultdict(list), defaultdict(set)
    for user, time in NameChange.objects.filter(user__in=authors.values()).values_list("user", "changed_at"):
        renames[user].append(time.timestamp())
    for user, category in User.interests.through.objects.filter(user__in=authors.values()).values_list(
        "user", "category"
    ):
        interests[user].add(category)
    parts: dict[str, dict[int, Any]] = defaultdict(dict)
    for review, part in Membership.objects.filter(review__in=scored).values_list("review", "part"):
        for name, value in part.items():
            parts[name][review] = value
    return {name: dict(zip(ids, values, strict=True)) for name, values in columns.items()} | {
        **parts,
        "renamed_at": {review: renames[author] for review, author in authors.items()},
        "interests": {review: interests[author] for review, author in authors.items()},
    }


def _seconds(time: datetime | None) -> float | None:
    return time.timestamp() if time else None
