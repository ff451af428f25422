"""Emails to the moderators. Safe to repeat."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Count, Min, QuerySet
from django.urls import reverse
from django.utils import timezone

from fraud.models import Group, Membership
from reviews.models import Queue, Review, State
from shop.mail import queue_mail
from shop.models import User

LIVE = timedelta(hours=6)  # a campaign with no review in this long is history, as in an import
OVERDUE = timedelta(days=2)


def announce_campaigns() -> None:
    live = Group.objects.filter(last_review_at__gte=timezone.now() - LIVE, is_announced=False)
    for group in live.annotate(size=Count("memberships")).order_by("-size", "pk"):
        reviews = Review.objects.filter(memberships__group=group)
        # One attack is often both a ring and a burst on each of its products.
        known = Membership.objects.filter(review__in=reviews, group__is_announced=True).values("review").distinct()
        with transaction.atomic():
            if known.count() <= group.size / 2:
                path = reverse("admin:fraud_group_change", args=[group.pk])
                _tell(f"campaign-{group.pk}", "campaign_started", group=group, path=path)
            Group.objects.filter(pk=group.pk).update(is_announced=True)


def overdue_reviews() -> QuerySet[Review]:
    late = timezone.now() - OVERDUE
    return Review.objects.filter(queue__in=[Queue.HELD, Queue.APPEALED], queued_at__lt=late, state=State.HELD)


def remind_of_overdue() -> None:
    """One digest for each calendar day on which something is overdue."""
    overdue = overdue_reviews().aggregate(count=Count("pk"), oldest=Min("queued_at"))
    if overdue["count"]:
        _tell(
            f"overdue-{timezone.localdate()}", "reviews_overdue", path=reverse("admin:fraud_case_changelist"), **overdue
        )


def _tell(key: str, template: str, **context: Any) -> None:
    staff = User.objects.filter(is_staff=True, is_active=True)
    for moderator in (user for user in staff if user.has_perm("reviews.moderate")):
        queue_mail(key=f"{key}-{moderator.pk}", to=moderator, template=template, context=context)
