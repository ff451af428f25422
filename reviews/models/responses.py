"""What people say back about a review."""

from django.db import models
from django.utils import timezone

from reviews.models.decisions import Decision, Reason
from reviews.models.reviews import Review
from shop.models import User

MAX_MESSAGE = 2_000


class Vote(models.Model):
    review = models.ForeignKey(Review, models.CASCADE, related_name="votes", db_index=False)
    voter = models.ForeignKey(User, models.PROTECT, related_name="votes")
    is_helpful = models.BooleanField()

    class Meta:
        default_permissions = []
        constraints = [models.UniqueConstraint(fields=["review", "voter"], name="one_vote_each")]

    def __str__(self) -> str:
        return f"Vote on review {self.review_id}"


class Report(models.Model):
    review = models.ForeignKey(Review, models.CASCADE, related_name="reports", db_index=False)
    reporter = models.ForeignKey(User, models.SET_NULL, null=True, related_name="reports")
    reason = models.CharField(max_length=20, choices=Reason)
    created_at = models.DateTimeField(default=timezone.now)
    answer = models.ForeignKey(Decision, models.PROTECT, null=True, related_name="reports")

    class Meta:
        default_permissions = []
        constraints = [models.UniqueConstraint(fields=["review", "reporter"], name="one_report_each")]

    def __str__(self) -> str:
        return f"Report on review {self.review_id}"


class Appeal(models.Model):
    review = models.ForeignKey(Review, models.CASCADE, related_name="appeals", db_index=False)
    revision = models.PositiveIntegerField()
    message = models.TextField(max_length=MAX_MESSAGE, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    answer = models.ForeignKey(Decision, models.PROTECT, null=True, related_name="appeals")

    class Meta:
        default_permissions = []
        constraints = [models.UniqueConstraint(fields=["review", "revision"], name="one_appeal_per_revision")]

    def __str__(self) -> str:
        return f"Appeal on review {self.review_id}"


class Reply(models.Model):
    """The shop's public answer."""

    review = models.OneToOneField(Review, models.CASCADE, primary_key=True, related_name="reply")
    text = models.TextField(max_length=MAX_MESSAGE)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = []

    def __str__(self) -> str:
        return f"Reply to review {self.review_id}"


class Bar(models.Model):
    """An account that may not write, edit, vote on or report reviews."""

    customer = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="bar")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = []

    def __str__(self) -> str:
        return f"Bar on customer {self.customer_id}"
