"""The shop's tables as the scorer's history: only the slice that some reviews' windows cover."""

import math
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import numpy as np
from django.db.models import Case, Exists, F, Func, OuterRef, Q, QuerySet, Subquery, TextField, Value, When
from django.db.models.functions import Concat

from fraud.core.history import History
from fraud.core.view import View
from fraud.models import Fingerprint, Membership
from fraud.neighbours import copy_candidate_ids, neighbour_ids
from reviews.models import Decision, Review
from reviews.models.decisions import MEANS_FAKE
from reviews.models.reviews import whole_text
from shop.models import NameChange, Order, Refund, User

# 1 is fake, 0 is genuine; a rejection for rudeness, say, is neither.
LABEL = Case(When(decision__action=Decision.Action.APPROVE, then=0), When(decision__reason__in=MEANS_FAKE, then=1))

_REFUNDS = Refund.objects.filter(order=OuterRef("order")).order_by("-refunded_at").values("refunded_at")
_EARLIER_ORDERS = Order.objects.filter(
    customer=OuterRef("author"),
    lines__product__category=OuterRef("product__category"),
    payment__paid_at__lt=OuterRef("order__placed_at"),
)
# Field of History: where it comes from.
EVERY_ROW = {
    "reviewer": "author_id",
    "product": "product_id",
    "seller": "product__seller_id",
    "network": "network",
    "device": "device",
    "address": "address",
    "at": "created_at",
    "stars": "stars",
    "has_text": ~Q(title="", text=""),
    "paid": Q(order__isnull=False),
    "refunded_at": Case(When(order__status=Order.Status.REFUNDED, then=Subquery(_REFUNDS[:1]))),
    "opened_at": "author__joined_at",
    "has_other_reviews": Exists(Review.objects.filter(author=OuterRef("author")).exclude(pk=OuterRef("pk"))),
    "label": LABEL,
}
CLOSE_UP = {
    "title": "title",
    "text": "text",
    "written_at": Subquery(Fingerprint.objects.filter(review=OuterRef("pk")).values("written_at")[:1]),
    "product_text": Concat("product__name", Value("\n"), "product__description", output_field=TextField()),
    "category": "product__category_id",
    "category_orders": Subquery(_EARLIER_ORDERS.values(n=Func(F("pk"), function="COUNT"))),
    "location": "author__location",
    "delivery_country": "order__country",
    "ordered_at": "order__placed_at",
    "confirmed_at": "author__email_confirmed_at",
}


def load_slice(reviews: Sequence[Review]) -> tuple[View, list[int]]:
    """A view of these reviews, in this order, and the review id of each row of its history."""
    fingerprints = defaultdict(list)
    for fingerprint in Fingerprint.objects.filter(review__in=reviews):
        fingerprints[fingerprint.review_id].append(fingerprint)
    close = {review.pk for review in reviews}.union(*map(copy_candidate_ids, fingerprints.values()))
    ids, columns = columns_of(Review.objects.filter(pk__in=close.union(*map(neighbour_ids, reviews))))
    details = _close_up(close, {review.pk: review.author_id for review in reviews})
    history = History.of(len(ids), columns | {name: [*map(values.get, ids)] for name, values in details.items()})
    ids = [ids[position] for position in history.source]
    row_of = {review_id: row for row, review_id in enumerate(ids)}
    return View(history, np.array([row_of[review.pk] for review in reviews])), ids


def columns_of(reviews: QuerySet[Review], sources: dict[str, Any] = EVERY_ROW) -> tuple[list[int], dict[str, Any]]:
    rows = list(reviews.order_by("pk").values_list("pk", *sources.values()))
    ids, *columns = zip(*rows, strict=True) if rows else [()] * (len(sources) + 1)
    return list(ids), {
        name: [*map(_seconds, values)] if name.endswith("at") else values
        for name, values in zip(sources, columns, strict=True)
    }


def _close_up(review_ids: set[int], authors: dict[int, int]) -> dict[str, dict[int, Any]]:
    """What only the reviews being scored, and their possible copies, need. Each column is keyed by review."""
    ids, columns = columns_of(Review.objects.filter(pk__in=review_ids), CLOSE_UP)
    columns["text"] = [*map(whole_text, columns.pop("title"), columns["text"])]
    columns["confirmed_at"] = [time or math.inf for time in columns["confirmed_at"]]
    renames, interests = defaultdict(list), defaultdict(set)
    for user, time in NameChange.objects.filter(user__in=authors.values()).values_list("user", "changed_at"):
        renames[user].append(time.timestamp())
    for user, category in User.interests.through.objects.filter(user__in=authors.values()).values_list(
        "user", "category"
    ):
        interests[user].add(category)
    parts: dict[str, dict[int, Any]] = defaultdict(dict)
    for review, part in Membership.objects.filter(review__in=authors).values_list("review", "part"):
        for name, value in part.items():
            parts[name][review] = value
    return {name: dict(zip(ids, values, strict=True)) for name, values in columns.items()} | {
        **parts,
        "renamed_at": {review: renames[author] for review, author in authors.items()},
        "interests": {review: interests[author] for review, author in authors.items()},
    }


def _seconds(time: datetime | None) -> float | None:
    return time.timestamp() if time else None
