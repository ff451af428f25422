from django.db import models
from django.utils import timezone


class Lstm(models.Model):
    """A network trained on this shop's decisions or on a file. The text lab reads with the newest."""

    created_at = models.DateTimeField(default=timezone.now)
    weights = models.BinaryField(help_text="As safetensors.")
    source = models.CharField(max_length=255, help_text="What it was trained on, in words.")
    report = models.JSONField(help_text="Its record on the test rows, and the baseline's.")

    class Meta:
        default_permissions = []

    def __str__(self) -> str:
        return f"LSTM {self.pk}"
