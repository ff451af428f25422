"""What the scorer listens for. Web processes import this, so it only ever queues work."""

from typing import Any

from django.contrib.auth.models import Group, Permission
from django.db.models.signals import pre_delete
from django.dispatch import receiver

from fraud.models import ClientReview, Fingerprint, LiveModel, Membership, Verdict
from fraud.scoring.news import mark_stale
from fraud.sellers.photos import note_picture, release_picture
from reviews.models import Review
from reviews.privacy import purge_identifiers
from reviews.signals import review_written, reviews_decided
from shop.background import enqueue
from shop.models import Picture, User
from shop.pictures import picture_added
from shop.signals import customer_erased, customer_history_changed, housekeeping_due

MODERATOR_PERMISSIONS = ("moderate", "view_decision")


@receiver(review_written)
def queue_scoring(review_id: int, **_: Any) -> None:
    enqueue("fraud.tasks.score_review", review_id)


@receiver(customer_history_changed)
def rescore_customer(customer_id: int, **_: Any) -> None:
    newest = Review.objects.filter(author=customer_id).order_by("-created_at").values_list("pk", flat=True)[:200]
    if ids := list(newest):
        mark_stale(ids, source=True)


@receiver(reviews_decided)
def learn_from_decisions(review_ids: list[int], **_: Any) -> None:
    LiveModel.objects.update(is_stale=True)
    mark_stale(review_ids, source=True)


@receiver(housekeeping_due)
def purge_clients_identifiers(**_: Any) -> None:
    purge_identifiers(ClientReview.objects.all())


@receiver(customer_erased)
def forget_customer(customer: User, **_: Any) -> None:
    """Verdicts describe a person's behaviour, so they go too, and what they taught the model."""
    for table in (Verdict, Fingerprint, Membership):
        table.objects.filter(review__author=customer).delete()
    LiveModel.objects.update(is_stale=True)


@receiver(picture_added)
def queue_encoding(picture: Picture, **_: Any) -> None:
    note_picture(picture=picture)


@receiver(pre_delete, sender=Picture)
def keep_or_forget_photo(instance: Picture, **_: Any) -> None:
    release_picture(picture=instance)


def create_moderators_group(using: str, **_: Any) -> None:
    permissions = Permission.objects.using(using).filter(
        content_type__app_label="reviews", codename__in=MODERATOR_PERMISSIONS
    )
    Group.objects.using(using).get_or_create(name="Moderators")[0].permissions.add(*permissions)
