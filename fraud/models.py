from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from reviews.models import Review

# Holding an honest review costs as much as missing a fake, so the default holds what is more likely fake than not.
DEFAULT_THRESHOLD = 0.5


class Policy(models.Model):
    """What the shop does with a score. There is one row."""

    threshold = models.FloatField(
        "hold threshold",
        default=DEFAULT_THRESHOLD,
        validators=[MinValueValidator(0.05), MaxValueValidator(0.99)],
        help_text="A new review is held when its chance of being fake reaches this.",
    )

    class Meta:
        verbose_name_plural = "policy"
        default_permissions = ["view", "change"]

    def __str__(self) -> str:
        return "Policy"

    @classmethod
    def current(cls) -> "Policy":
        return cls.objects.get_or_create(pk=1)[0]


class Verdict(models.Model):
    """One scoring of one revision. Verdicts are appended and never changed."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="verdicts")
    revision = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=timezone.now)
    model_version = models.CharField(max_length=40)
    probability = models.FloatField()
    base = models.FloatField(help_text="Log-odds before any evidence. With the contributions it adds up to the score.")
    evidence = models.JSONField(help_text="Each feature's contribution, and its terms' values and sentences.")
    measurements = models.JSONField(help_text="Every known measurement, which is what the model later learns from.")
    reasons = models.JSONField(help_text="The strongest signs against the review.")
    flags = models.JSONField()

    class Meta:
        default_permissions = ["view"]

    def __str__(self) -> str:
        return f"Verdict on review {self.review_id}"


class Assessment(models.Model):
    """Where a scored review stands now."""

    review = models.OneToOneField(Review, models.CASCADE, primary_key=True, related_name="assessment")
    verdict = models.OneToOneField(Verdict, models.CASCADE, related_name="+")
    probability = models.FloatField(help_text="The verdict's, kept here so that queues sort without reading verdicts.")

    class Meta:
        default_permissions = []

    def __str__(self) -> str:
        return f"Assessment of review {self.review_id}"


class Fingerprint(models.Model):
    """One MinHash band of a review's text. Near copies share a key."""

    review = models.ForeignKey(Review, models.CASCADE, related_name="fingerprints")
    key = models.BigIntegerField()
    written_at = models.DateTimeField()

    class Meta:
        default_permissions = []
        indexes = [models.Index(fields=["key", "written_at", "review"], name="fingerprint_lookup")]

    def __str__(self) -> str:
        return f"Fingerprint of review {self.review_id}"


class Case(Review):
    """A review as the triage desk shows it."""

    class Meta:
        proxy = True
        default_permissions = []
        verbose_name_plural = "triage desk"
