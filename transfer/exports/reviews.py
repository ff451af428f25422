"""Reviews with their verdicts, in the layout that audit_reviews and import_reviews read."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from typing import Any

from django.db.models import Case, F, Func, OuterRef, Q, Subquery, TextField, Value, When
from django.db.models.functions import Concat

from fraud.models import Fingerprint, Policy
from reviews.models import Decision, Review, State
from reviews.models.decisions import MEANS_FAKE
from shop.models import NameChange, Order, Refund, User, Variant
from transfer.importing import BATCH

_SKUS = Variant.objects.filter(product=OuterRef("product")).exclude(sku="").values("sku")
_REFUNDS = Refund.objects.filter(order=OuterRef("order")).order_by("-refunded_at").values("refunded_at")
_EARLIER_ORDERS = Order.objects.filter(
    customer=OuterRef("author"),
    lines__product__category=OuterRef("product__category"),
    payment__paid_at__lt=OuterRef("order__placed_at"),
).values(n=Func(F("pk"), function="COUNT"))
# Column in the file: where it comes from. A test holds these to the scores that fraud/slices.py leads to.
SOURCES: dict[str, Any] = {
    "review_id": "pk",
    "product_handle": "product__slug",
    "product_sku": Subquery(_SKUS[:1]),
    "product_name": "product__name",
    "reviewer_name": "author__display_name",
    "reviewer_email": "author__email",
    "rating": "stars",
    "title": "title",
    "text": "text",
    "created_at": "created_at",
    "state": Case(When(state=State.PENDING, then=Value(State.HELD.value)), default=F("state")),
    "reply": "reply__text",
    "replied_at": "reply__created_at",
    "is_incentivised": "is_incentivised",
    "is_by_staff": "is_by_staff",
    "imported_from": "imported_from",
    "verified_purchase": Q(order__isnull=False),
    "fake_probability": "assessment__probability",
    "flags": "assessment__verdict__flags",
    "reasons": "assessment__verdict__reasons",
    "model_version": "assessment__verdict__model_version",
    "label": Case(
        When(decision__action=Decision.Action.APPROVE, then=Value("genuine")),
        When(decision__reason__in=MEANS_FAKE, then=Value("fake")),
    ),
    "reviewer_id": "author_id",
    "product_id": "product_id",
    "seller_id": "product__seller_id",
    "product_text": Concat("product__name", Value("\n"), "product__description", output_field=TextField()),
    "text_written_at": Subquery(Fingerprint.objects.filter(review=OuterRef("pk")).values("written_at")[:1]),
    "ordered_at": "order__placed_at",
    "refunded_at": Case(When(order__status=Order.Status.REFUNDED, then=Subquery(_REFUNDS[:1]))),
    "account_created_at": "author__joined_at",
    "email_confirmed_at": "author__email_confirmed_at",
    "network": "network",
    "device": "device",
    "address": "address",
    "location": "author__location",
    "delivery_country": "order__country",
    "category": "product__category__slug",
    "category_orders": Case(When(order__isnull=False, then=Subquery(_EARLIER_ORDERS))),
}
HEADER = [*SOURCES, "name_changed_at", "interests", "verdict"]


def rows() -> Iterator[list[str]]:
    """The header, then every review that its author has not deleted."""
    yield HEADER
    threshold = Policy.current().threshold
    found = Review.objects.exclude(state=State.DELETED).order_by("pk").values_list(*SOURCES.values()).iterator(BATCH)
    while batch := [dict(zip(SOURCES, values, strict=True)) for values in islice(found, BATCH)]:
        authors = {review["reviewer_id"] for review in batch}
        renames, interests = defaultdict(list), defaultdict(list)
        for user, time in NameChange.objects.filter(user__in=authors).values_list("user", "changed_at"):
            renames[user].append(time)
        for user, slug in User.objects.filter(pk__in=authors).values_list("pk", "interests__slug"):
            interests[user].append(slug)
        for review in batch:
            review["name_changed_at"] = renames[review["reviewer_id"]] or "never"
            review["email_confirmed_at"] = review["email_confirmed_at"] or "never"
            review["interests"] = interests[review["reviewer_id"]]
            review["reasons"] = " ".join(review["reasons"] or [])
            if (probability := review["fake_probability"]) is not None:
                review["verdict"] = "hold" if probability >= threshold else "publish"
            yield [_cell(review.get(name)) for name in HEADER]


def _cell(value: Any) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case float():
            return f"{value:.8f}"
        case datetime():
            return value.isoformat()
        case list():
            return ";".join(map(_cell, value))
    return str(value)
