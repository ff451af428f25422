from django.db import models
from django.utils import timezone

from shop.models.accounts import User


class Mail(models.Model):
    """An email that waits to be sent. Once it has gone, only its key is kept, so that it is not sent again."""

    key = models.CharField(max_length=100, unique=True)
    about = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    to = models.EmailField()
    subject = models.CharField(max_length=300)
    body = models.TextField()
    headers = models.JSONField(default=dict)
    due_at = models.DateTimeField(default=timezone.now, null=True, help_text="Empty once sent or given up on.")
    attempts = models.PositiveSmallIntegerField(default=0)
    sent_at = models.DateTimeField(null=True)

    class Meta:
        default_permissions = []
        indexes = [models.Index(fields=["due_at"], condition=models.Q(due_at__isnull=False), name="mail_due")]

    def __str__(self) -> str:
        return self.key
