"""What the scorer listens for. Web processes import this, so it only ever queues work."""

from typing import Any

from django.contrib.auth.models import Group, Permission
from django.dispatch import receiver

from reviews.signals import review_written
from shop.background import enqueue

MODERATOR_PERMISSIONS = ("moderate", "view_decision")


@receiver(review_written)
def queue_scoring(review_id: int, **_: Any) -> None:
    enqueue("fraud.tasks.score_review", review_id)


def create_moderators_group(using: str, **_: Any) -> None:
    permissions = Permission.objects.using(using).filter(
        content_type__app_label="reviews", codename__in=MODERATOR_PERMISSIONS
    )
    Group.objects.using(using).get_or_create(name="Moderators")[0].permissions.add(*permissions)
