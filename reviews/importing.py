"""Where reviews from another shop are saved, many at a time and in the state that they had there."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from reviews.identity import address_hash
from reviews.models import Queue, Rating, Reply, Review, Revision, State
from reviews.states import totals_counting
from shop.files.batches import batched
from shop.models import Order, User

BATCH = 2_000
CLOCK_SLACK = timedelta(days=1)  # a file's dates may have no time, or no zone


@transaction.atomic
def add_imported_reviews(*, reviews: Sequence[Review], replies: Sequence[Reply] = ()) -> None:
    """Nobody is told, and nothing is queued for scoring: the caller scores them together."""
    for batch in batched(reviews, BATCH):
        _tie_to_authors(batch)
        tie_to_orders(batch)
        for review in batch:
            if review.state == State.HELD:
                review.queue, review.queued_at = Queue.HELD, timezone.now()
        Review.objects.bulk_create(batch)
        Revision.objects.bulk_create(
            Revision(review_id=r.pk, number=1, stars=r.stars, title=r.title, text=r.text, created_at=r.created_at)
            for r in batch
        )
    Reply.objects.bulk_create(replies, BATCH)
    _count(review for review in reviews if review.state == State.PUBLISHED)


def _count(published: Iterable[Review]) -> None:
    totals: dict[int, Counter[str]] = defaultdict(Counter)
    for review in published:
        totals[review.product_id].update(totals_counting(review))
    for products in batched(sorted(totals), BATCH):
        Rating.objects.bulk_create([Rating(product_id=product) for product in products], ignore_conflicts=True)
        for product in products:
            Rating.objects.filter(pk=product).update(**{total: F(total) + n for total, n in totals[product].items()})


def _tie_to_authors(reviews: Sequence[Review]) -> None:
    """Number each author's further reviews of a product, and label those by staff."""
    authors = {review.author_id for review in reviews}
    staff = set(User.objects.filter(pk__in=authors, is_staff=True).values_list("pk", flat=True))
    written = Counter(Review.objects.filter(author__in=authors).values_list("author", "product"))
    for review in reviews:
        pair = review.author_id, review.product_id
        review.repeat = written[pair]
        written[pair] += 1
        review.is_by_staff |= review.author_id in staff


def tie_to_orders(reviews: Sequence[Review]) -> None:
    """Set `order`, `address` and `is_incentivised` on those that follow a paid order. The caller saves them."""
    paid = Order.objects.filter(customer__in={review.author_id for review in reviews}, payment__isnull=False)
    orders = paid.in_bulk()
    first = {
        (orders[pk].customer_id, product): orders[pk]
        for pk, product in paid.order_by("-placed_at").values_list("pk", "lines__product")
        if pk in orders
    }
    for review in reviews:
        order = first.get((review.author_id, review.product_id))
        if order and order.placed_at < review.created_at + CLOCK_SLACK:
            review.order_id, review.address = order.pk, address_hash(order)
            review.is_incentivised |= order.is_gift
