"""Reviews that came in before the orders that verify them."""

from collections.abc import Iterable

from django.db.models import OuterRef, Subquery

from fraud.scoring.news import mark_stale
from reviews.identity import address_hash
from reviews.importing import CLOCK_SLACK
from reviews.models import Review
from shop.models import Order
from transfer.importing import Summary, batches


def verify_reviews(*, customer_ids: Iterable[int], summary: Summary) -> None:
    paid = Order.objects.filter(customer=OuterRef("author"), lines__product=OuterRef("product"), payment__isnull=False)
    # An order placed well after a review says nothing about it.
    first = paid.filter(placed_at__lt=OuterRef("created_at") + CLOCK_SLACK).order_by("placed_at").values("pk")[:1]
    verified = 0
    for customers in batches(set(customer_ids)):
        unverified = Review.objects.filter(author__in=customers, order=None).annotate(proof=Subquery(first))
        for found in batches(unverified.filter(proof__isnull=False).values_list("pk", "proof")):
            orders = Order.objects.in_bulk([order for _, order in found])
            reviews = [Review(pk=pk, order_id=order, address=address_hash(orders[order])) for pk, order in found]
            verified += Review.objects.bulk_update(reviews, ["order", "address"])
            mark_stale([pk for pk, _ in found], source=True)
    if verified:
        summary.notes.append(f"Reviews that now have the verified badge: {verified:,}")
