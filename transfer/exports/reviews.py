"""Reviews with their verdicts, in the layout that audit_reviews and import_reviews read."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from django.db.models import Case, F, OuterRef, Subquery, Value, When

from fraud.models import Policy
from fraud.scoring.sources import CLOSE_UP, EVERY_ROW, LABEL
from reviews.models import Review, State
from shop.models import NameChange, User, Variant
from transfer.exports.reading import by_id
from transfer.importing import batches

_SKUS = Variant.objects.filter(product=OuterRef("product")).exclude(sku="").values("sku")
_READ = EVERY_ROW | CLOSE_UP
# Column in the file: where it comes from.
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
    "is_undated": "is_undated",
    "is_anonymous": "is_anonymous",
    "verified_purchase": _READ["paid"],
    "fake_probability": "assessment__probability",
    "flags": "assessment__verdict__flags",
    "reasons": "assessment__verdict__reasons",
    "model_version": "assessment__verdict__model_version",
    "label": LABEL,
    "reviewer_id": "author_id",
    "product_id": "product_id",
    "seller_id": "product__seller_id",
    "product_text": _READ["product_text"],
    "text_written_at": _READ["written_at"],
    "ordered_at": "order__placed_at",
    "refunded_at": _READ["refunded_at"],
    "account_created_at": _READ["opened_at"],
    "email_confirmed_at": _READ["confirmed_at"],
    "network": "network",
    "device": "device",
    "address": "address",
    "location": _READ["location"],
    "delivery_country": "order__country",
    "category": "product__category__slug",
    "category_orders": _READ["category_orders"],
}
HEADER = [*SOURCES, "name_changed_at", "interests", "verdict"]


def rows() -> Iterator[list[str]]:
    """The header, then every review that its author has not deleted."""
    yield HEADER
    threshold = Policy.current().threshold
    found = by_id(Review.objects.exclude(state=State.DELETED).values_list(*SOURCES.values()))
    for batch in batches(dict(zip(SOURCES, values, strict=True)) for values in found):
        authors = {review["reviewer_id"] for review in batch}
        renames, interests = defaultdict(list), defaultdict(list)
        for user, time in NameChange.objects.filter(user__in=authors).values_list("user", "changed_at"):
            renames[user].append(time)
        for user, slug in User.objects.filter(pk__in=authors).values_list("pk", "interests__slug"):
            interests[user].append(slug)
        for review in batch:
            if not review["imported_from"]:
                review["name_changed_at"] = renames[review["reviewer_id"]] or "never"
                review["email_confirmed_at"] = review["email_confirmed_at"] or "never"
                review["interests"] = interests[review["reviewer_id"]]
            review["label"] = {0: "genuine", 1: "fake"}.get(review["label"])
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
