import uuid

from django.db import models
from django.utils import timezone

from reviews.models.reviews import Queue, Review, State
from shop.models import User


class Reason(models.TextChoices):
    """Why a review is rejected. None of these is about how favourable it is."""

    FAKE = "fake", "Not a real customer's experience"
    CAMPAIGN = "campaign", "Part of a coordinated campaign"
    COPIED = "copied", "Copied from another review"
    SPAM = "spam", "An advert or nonsense"
    ABUSIVE = "abusive", "Abusive or unlawful"
    PERSONAL_DATA = "personal_data", "Reveals personal details"
    OFF_TOPIC = "off_topic", "Not about this product"


MEANS_FAKE = (Reason.FAKE, Reason.CAMPAIGN, Reason.COPIED, Reason.SPAM)


class Decision(models.Model):
    """One entry in the moderation log. Entries are appended and never changed."""

    class Action(models.TextChoices):
        APPROVE = "approve", "Approved"
        REJECT = "reject", "Rejected"
        # These are logged, and never stand on a review.
        UNDO = "undo", "Undid a decision"
        REPLY = "reply", "Replied"
        UNREPLY = "unreply", "Withdrew a reply"
        BAR = "bar", "Barred the author"
        UNBAR = "unbar", "Lifted a bar"

    review = models.ForeignKey(Review, models.PROTECT, related_name="decisions")
    revision = models.PositiveIntegerField()
    moderator = models.ForeignKey(User, models.PROTECT, related_name="decisions")
    action = models.CharField(max_length=10, choices=Action)
    reason = models.CharField(max_length=20, choices=Reason, blank=True)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    batch = models.UUIDField(default=uuid.uuid4, db_index=True, help_text="Shared by the entries of one action.")
    previous = models.ForeignKey("self", models.PROTECT, null=True, related_name="+", help_text="What it replaced.")
    # Where the review stood when it was decided.
    from_state = models.CharField(max_length=10, choices=State)
    from_queue = models.CharField(max_length=12, choices=Queue, blank=True)
    from_queued_at = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ["view"]
        permissions = [("moderate", "Can approve and reject reviews")]

    def __str__(self) -> str:
        return f"{self.get_action_display()}: review {self.review_id}"

    @property
    def is_rejection(self) -> bool:
        return self.action == self.Action.REJECT

    @property
    def automation_involved(self) -> bool:
        """Whether it was the model that brought the review to a moderator."""
        if self.from_state == State.REJECTED and self.previous:
            return self.previous.automation_involved
        return self.from_state == State.HELD or self.from_queue == Queue.SECOND_LOOK
