from django.db import models
from django.utils import timezone

from reviews.models import Review

RISKY = 0.5  # the lowest probability that the desk filters by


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
    highlights = models.JSONField(default=list, help_text="The start, end and weight of each word that counted.")
    copies = models.JSONField(default=list, help_text="The id and likeness of the reviews with nearly its text.")

    class Meta:
        default_permissions = ["view"]

    def __str__(self) -> str:
        return f"Verdict on review {self.review_id}"


class Assessment(models.Model):
    """Where a scored review stands now."""

    review = models.OneToOneField(Review, models.CASCADE, primary_key=True, related_name="assessment")
    verdict = models.OneToOneField(Verdict, models.CASCADE, related_name="+")
    probability = models.FloatField(help_text="The verdict's, kept here so that queues sort without reading verdicts.")
    sampled_at_rate = models.FloatField(null=True, help_text="The chance it had of its spot check, if it got one.")

    # Evidence that arrived after the verdict (fraud.scoring.news).
    is_stale = models.BooleanField(default=False)
    news = models.PositiveIntegerField(default=0, help_text="Events that have borne on the review.")
    heard = models.PositiveIntegerField(default=0, help_text="How many of them its latest scoring saw.")
    is_source = models.BooleanField(default=False, help_text="It changed itself, so its neighbours need a look too.")

    class Meta:
        default_permissions = []
        indexes = [
            models.Index(fields=["review"], condition=models.Q(is_stale=True), name="stale_assessments"),
            models.Index(fields=["review", "probability"], condition=models.Q(probability__gte=RISKY), name="risky"),
        ]

    def __str__(self) -> str:
        return f"Assessment of review {self.review_id}"


def current_verdict(review: Review) -> Verdict | None:
    """The latest verdict, unless the review has been edited since. Select `assessment__verdict` with the review."""
    scored = hasattr(review, "assessment") and review.assessment.verdict.revision == review.revision
    return review.assessment.verdict if scored else None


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
