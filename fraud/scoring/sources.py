"""Where in the shop's tables each column of the scorer's history comes from. The export reads these too."""

from typing import Any

from django.db.models import (
    Case,
    Exists,
    F,
    Func,
    IntegerField,
    OuterRef,
    Q,
    Subquery,
    TextField,
    Value,
    When,
)
from django.db.models.functions import Concat

from fraud.models import Fingerprint
from reviews.models import Decision, Review
from reviews.models.decisions import MEANS_FAKE
from shop.models import Order, Refund


def label_of(decision: str) -> Case:
    """1 is fake and 0 is genuine; a rejection for rudeness, say, is neither. `decision` is the path to one."""
    approved, fake = {f"{decision}__action": Decision.Action.APPROVE}, {f"{decision}__reason__in": MEANS_FAKE}
    return Case(When(Q(**approved), then=0), When(Q(**fake), then=1))


LABEL = label_of("decision")

_REFUNDS = Refund.objects.filter(order=OuterRef("order")).order_by("-refunded_at").values("refunded_at")
_EARLIER_ORDERS = Order.objects.filter(
    customer=OuterRef("author"),
    lines__product__category=OuterRef("product__category"),
    payment__paid_at__lt=OuterRef("order__placed_at"),
)
# Of an imported review's author, this shop knows only the orders that it has. All else is unknown, and no evidence.
_WRITTEN_HERE = Q(imported_from="")
_ORDERS_KNOWN = _WRITTEN_HERE | Q(order__isnull=False)
# Field of History: where it comes from.
EVERY_ROW: dict[str, Any] = {
    "reviewer": Case(When(is_anonymous=False, then="author_id")),
    "product": "product_id",
    "seller": "product__seller_id",
    "network": "network",
    "device": "device",
    "address": "address",
    "at": Case(When(is_undated=False, then="created_at")),
    "stars": "stars",
    "has_text": ~Q(title="", text=""),
    "paid": Case(When(order__isnull=False, then=True), When(_WRITTEN_HERE, then=False)),
    "refunded_at": Case(When(order__status=Order.Status.REFUNDED, then=Subquery(_REFUNDS[:1]))),
    "opened_at": Case(When(_WRITTEN_HERE, then="author__joined_at")),
    "has_other_reviews": Exists(Review.objects.filter(author=OuterRef("author")).exclude(pk=OuterRef("pk"))),
    "label": LABEL,
}
CLOSE_UP: dict[str, Any] = {
    "title": "title",
    "text": "text",
    "written_at": Case(
        When(
            is_undated=False, then=Subquery(Fingerprint.objects.filter(review=OuterRef("pk")).values("written_at")[:1])
        )
    ),
    "product_text": Concat("product__name", Value("\n"), "product__description", output_field=TextField()),
    "category": "product__category_id",
    "category_orders": Case(
        When(_ORDERS_KNOWN, then=Subquery(_EARLIER_ORDERS.values(n=Func(F("pk"), function="COUNT")))),
        output_field=IntegerField(),
    ),
    "location": "author__location",
    "delivery_country": "order__country",
    "ordered_at": "order__placed_at",
    "confirmed_at": "author__email_confirmed_at",
    "account": Case(When(_WRITTEN_HERE, then="author_id")),
}
