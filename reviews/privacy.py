"""What this app holds about a customer: copying it, erasing it, and letting identifiers expire."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.dispatch import receiver
from django.forms import model_to_dict
from django.utils import timezone

from reviews.models import Bar, Review, State
from reviews.responding import withdraw_vote
from reviews.writing import delete_review
from shop.files.batches import batched
from shop.models import User
from shop.signals import customer_data_wanted, customer_erased

IDENTIFIERS = ("network", "device", "address")


@receiver(customer_data_wanted)
def review_data(customer: User, **_: Any) -> dict[str, Any]:
    return {
        "reviews": [_described(review) for review in customer.reviews.select_related("product").order_by("pk")],
        "votes": list(customer.votes.values("review", "is_helpful")),
        "reports": list(customer.reports.values("review", "reason", "created_at")),
        "barred_from_reviewing": Bar.objects.filter(customer=customer).exists(),
    }


def _described(review: Review) -> dict[str, Any]:
    fields = ["id", "order", "stars", "title", "text", "created_at", "edited_at", "state", "is_incentivised"]
    return model_to_dict(review, fields) | {
        "product": review.product.name,
        "hashes_held": [name for name in IDENTIFIERS if getattr(review, name)],
        "revisions": list(review.revisions.values("number", "stars", "title", "text", "created_at")),
        "decisions": list(review.decisions.order_by("pk").values("action", "reason", "created_at")),
        "appeals": list(review.appeals.values("message", "created_at")),
    }


@receiver(customer_erased)
def erase_reviews(customer: User, **_: Any) -> None:
    own, voted_on = customer.reviews.exclude(state=State.DELETED), Review.objects.filter(votes__voter=customer)
    # Locked first and by id, as a moderator's bulk decision locks them.
    list(
        Review.objects.filter(pk__in=[*own.values_list("pk", flat=True), *voted_on.values_list("pk", flat=True)])
        .select_for_update()
        .order_by("pk")
    )
    for review in own.order_by("product"):
        delete_review(review=review, author=customer)
    for review in voted_on:
        withdraw_vote(review=review, voter=customer)
    customer.reviews.update(order=None, **dict.fromkeys(IDENTIFIERS, ""))
    customer.reports.update(reporter=None)
    Bar.objects.filter(customer=customer).delete()


def purge_identifiers(reviews: QuerySet[Any]) -> None:
    old = reviews.filter(created_at__lt=timezone.now() - timedelta(days=settings.IDENTIFIER_DAYS))
    ids = {pk for name in IDENTIFIERS for pk in old.filter(**{f"{name}__gt": ""}).values_list("pk", flat=True)}
    # In batches, so that the first purge of a large shop does not keep other writers waiting.
    for batch in batched(sorted(ids), 5_000):
        reviews.filter(pk__in=batch).update(**dict.fromkeys(IDENTIFIERS, ""))
