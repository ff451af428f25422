"""Reviews that came in before the orders that verify them."""

from collections.abc import Iterable

from fraud.scoring.news import mark_stale
from reviews.importing import tie_to_orders
from reviews.models import Review
from transfer.importing import Summary, batches


def verify_reviews(*, customer_ids: Iterable[int], summary: Summary) -> None:
    unverified = Review.objects.filter(order=None).defer("title", "text")
    verified = 0
    for customers in batches(set(customer_ids)):
        for reviews in batches(unverified.filter(author__in=customers)):
            tie_to_orders(reviews)
            found = [review for review in reviews if review.order_id]
            verified += Review.objects.bulk_update(found, ["order", "address", "is_incentivised"])
            mark_stale([review.pk for review in found], source=True)
    if verified:
        summary.notes.append(f"Reviews that now have the verified badge: {verified:,}")
