"""Other shops, whose reviews are scored through the API. Nothing here refers to the storefront's tables."""

from django.db import models
from django.utils import timezone

KEYS = ("reviewer", "product", "network", "device", "address")


class Client(models.Model):
    name = models.CharField(max_length=120, unique=True)
    feedback_count = models.PositiveBigIntegerField(default=0, editable=False)

    class Meta:
        verbose_name = "scoring client"

    def __str__(self) -> str:
        return self.name


class ClientReview(models.Model):
    client = models.ForeignKey(Client, models.CASCADE, related_name="reviews", db_index=False)
    review_id = models.CharField(max_length=200)
    created_at = models.DateTimeField(default=timezone.now)
    # Hashed with the client's id, so that no two clients' keys can meet. Empty when unknown.
    reviewer = models.CharField(max_length=32, blank=True)
    product = models.CharField(max_length=32, blank=True)
    network = models.CharField(max_length=32, blank=True)
    device = models.CharField(max_length=32, blank=True)
    address = models.CharField(max_length=32, blank=True)
    text = models.TextField(blank=True)
    facts = models.JSONField(help_text="The other columns of the scorer's history.")
    measurements = models.JSONField(null=True)
    is_fake = models.BooleanField(null=True)

    class Meta:
        default_permissions = []
        constraints = [models.UniqueConstraint(fields=["client", "review_id"], name="client_review_ids_differ")]
        indexes = [
            models.Index(fields=["client", "id"], condition=models.Q(is_fake__isnull=False), name="client_labels"),
            *(models.Index(fields=[key, "created_at", "id"], name=f"client_by_{key}") for key in KEYS),
        ]

    def __str__(self) -> str:
        return self.review_id


class ClientFingerprint(models.Model):
    review = models.ForeignKey(ClientReview, models.CASCADE, related_name="fingerprints")
    key = models.BigIntegerField(help_text="A MinHash band, mixed with the client's id.")
    written_at = models.DateTimeField()

    class Meta:
        default_permissions = []
        indexes = [models.Index(fields=["key", "written_at", "review"], name="client_fingerprint_lookup")]

    def __str__(self) -> str:
        return f"Fingerprint of client review {self.review_id}"
