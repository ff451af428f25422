from django.db import models
from django.utils import timezone

from reviews.models import Queue, Review


class Group(models.Model):
    """A ring or a burst. It keeps its identity as it grows."""

    class Kind(models.TextChoices):
        RING = "ring"
        BURST = "burst"

    kind = models.CharField(max_length=10, choices=Kind)
    evidence = models.JSONField(help_text="Sentences saying what links its members.")
    found_at = models.DateTimeField(default=timezone.now)
    last_review_at = models.DateTimeField(default=timezone.now, db_index=True)
    within = models.ForeignKey(
        "self", models.SET_NULL, null=True, related_name="inner", help_text="A group that has all of its reviews."
    )
    is_announced = models.BooleanField(default=False, help_text="The moderators have been told of it.")

    class Meta:
        default_permissions = []
        verbose_name = "campaign"

    def __str__(self) -> str:
        return f"{self.get_kind_display()} {self.pk}"

    @staticmethod
    def open_ids() -> "models.QuerySet[Membership, int]":
        """The groups with a review that waits for a moderator. It reads the queues, and not the shop's history."""
        waiting = Review.objects.filter(queue__in=Queue.values)
        return Membership.objects.filter(review__in=waiting).values_list("group", flat=True)


class Membership(models.Model):
    group = models.ForeignKey(Group, models.CASCADE, related_name="memberships")
    review = models.ForeignKey(Review, models.CASCADE, related_name="memberships", db_index=False)
    part = models.JSONField(help_text="What the scorer reads of this review's part in the group.")

    class Meta:
        default_permissions = []
        constraints = [models.UniqueConstraint(fields=["review", "group"], name="one_membership_per_group")]

    def __str__(self) -> str:
        return f"Review {self.review_id} in group {self.group_id}"
