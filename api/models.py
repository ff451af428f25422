from django.db import models
from django.utils import timezone

from fraud.models import Client
from shop.models import User


class Token(models.Model):
    """Acts as one customer or moderator, or as one scoring client. Only its hash is stored."""

    name = models.CharField(max_length=120, help_text="What it is for.")
    user = models.ForeignKey(User, models.CASCADE, null=True, blank=True, related_name="tokens")
    client = models.ForeignKey(Client, models.CASCADE, null=True, blank=True, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(user=None) ^ models.Q(client=None),
                name="token_has_one_holder",
                violation_error_message="Choose either a user or a scoring client.",
            )
        ]

    def __str__(self) -> str:
        return self.name
