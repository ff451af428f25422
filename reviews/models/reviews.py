from django.db import models
from django.utils import timezone

from shop.models import Order, Product, User

MAX_TITLE = 250
MAX_TEXT = 20_000


def whole_text(*parts: str) -> str:
    """A title and a body, as the scorer and moderators read them."""
    return "\n".join(parts).strip()


class State(models.TextChoices):
    PENDING = "pending", "Being checked"
    PUBLISHED = "published"
    HELD = "held"
    REJECTED = "rejected"
    DELETED = "deleted"


class Queue(models.TextChoices):
    """Why a review waits for a moderator."""

    HELD = "held"
    APPEALED = "appealed"
    REPORTED = "reported"
    SECOND_LOOK = "second_look", "Second look"
    SPOT_CHECK = "spot_check", "Spot check"


class Review(models.Model):
    """A customer's review as it reads today. Only the services in this app write to it."""

    product = models.ForeignKey(Product, models.PROTECT, related_name="reviews", db_index=False)
    author = models.ForeignKey(User, models.PROTECT, related_name="reviews", db_index=False)
    order = models.ForeignKey(Order, models.PROTECT, null=True, blank=True, related_name="reviews")
    stars = models.PositiveSmallIntegerField(null=True, blank=True)
    title = models.CharField(max_length=MAX_TITLE, blank=True)
    text = models.TextField(max_length=MAX_TEXT, blank=True)
    revision = models.PositiveIntegerField(default=1)
    created_at = models.DateTimeField(default=timezone.now)
    edited_at = models.DateTimeField(null=True, blank=True)
    is_incentivised = models.BooleanField(default=False, help_text="The author got something for writing it.")
    is_by_staff = models.BooleanField(default=False)
    imported_from = models.CharField(max_length=40, blank=True)
    imported_id = models.CharField(max_length=32, blank=True, help_text="A digest of its row in the imported file.")
    is_undated = models.BooleanField(default=False, help_text="Its date is not when it was written, so is no evidence.")
    is_anonymous = models.BooleanField(default=False, help_text="Its file did not identify its author.")
    repeat = models.PositiveIntegerField(default=0, help_text="Other shops let one person review a product again.")

    state = models.CharField(max_length=10, choices=State, default=State.PENDING)
    queue = models.CharField(max_length=12, choices=Queue, blank=True)
    queued_at = models.DateTimeField(null=True, blank=True)
    # The latest decision that stands. It covers the text only while its revision is the review's.
    decision = models.OneToOneField("reviews.Decision", models.PROTECT, null=True, blank=True, related_name="stands_on")

    helpful_votes = models.IntegerField(default=0, help_text="Those who found it helpful, less those who did not.")
    unhelpful_votes = models.PositiveIntegerField(default=0)
    open_reports = models.PositiveIntegerField(default=0)
    is_low_information = models.BooleanField(default=False, help_text="It ranks low, and still counts in the rating.")

    # Keyed hashes (reviews.identity); empty when unknown.
    network = models.CharField(max_length=32, blank=True)
    device = models.CharField(max_length=32, blank=True)
    address = models.CharField(max_length=32, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["author", "product", "repeat"], name="one_review_per_product"),
            models.UniqueConstraint(
                fields=["imported_id"], condition=~models.Q(imported_id=""), name="review_imported_once"
            ),
            models.CheckConstraint(condition=models.Q(stars__range=(1, 5)), name="one_to_five_stars"),
        ]
        indexes = [
            models.Index(fields=["product", "state", "-created_at", "-id"], name="review_listing"),
            models.Index(fields=["state", "id"], name="review_state"),
            models.Index(fields=["queue", "queued_at"], name="review_queue"),
            models.Index(
                fields=["product", "state", "is_low_information", "-helpful_votes", "-created_at", "-id"],
                name="review_most_helpful",
            ),
            models.Index(fields=["product", "state", "stars", "-created_at", "-id"], name="review_listing_by_stars"),
            models.Index(
                fields=["product", "state", "stars", "is_low_information", "-helpful_votes", "-created_at", "-id"],
                name="review_most_helpful_by_stars",
            ),
            models.Index(fields=["id"], condition=models.Q(helpful_votes__gt=0), name="review_found_helpful"),
            # The scorer reads a review's nearest neighbours in time along each of these.
            *(
                models.Index(fields=[key, "created_at", "id"], name=f"review_by_{key}")
                for key in ("product", "author", "network", "device", "address")
            ),
        ]

    def __str__(self) -> str:
        return self.title or f"Review {self.pk}"

    @property
    def whole_text(self) -> str:
        return whole_text(self.title, self.text)

    @property
    def stamp(self) -> str:
        """Changes with every edit, decision and appeal. A moderator's form carries it, so a stale one is refused."""
        return f"{self.revision}.{self.decision_id or 0}{'a' * (self.queue == Queue.APPEALED)}"

    @property
    def is_verified(self) -> bool:
        return self.order_id is not None

    @property
    def is_decided(self) -> bool:
        """Whether a person has decided on the review as it reads now."""
        return self.decision is not None and self.decision.revision == self.revision


class Revision(models.Model):
    review = models.ForeignKey(Review, models.CASCADE, related_name="revisions", db_index=False)
    number = models.PositiveIntegerField()
    stars = models.PositiveSmallIntegerField(null=True, blank=True)
    title = models.CharField(max_length=MAX_TITLE, blank=True)
    text = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["review", "number"], name="revision_numbers_differ")]

    def __str__(self) -> str:
        return f"Revision {self.number} of review {self.review_id}"
