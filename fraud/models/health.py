from datetime import timedelta

from django.db import models
from django.utils import timezone

SILENCE = timedelta(minutes=3)  # six sweeps


class Heartbeat(models.Model):
    """When the sweep last ran, which takes a live scheduler, broker and worker. There is at most one row."""

    at = models.DateTimeField()

    class Meta:
        default_permissions = []

    def __str__(self) -> str:
        return f"Heartbeat at {self.at}"

    @classmethod
    def beat(cls) -> None:
        cls.objects.update_or_create(pk=1, defaults={"at": timezone.now()})

    @property
    def is_recent(self) -> bool:
        return timezone.now() - self.at < SILENCE


class Dashboard(Heartbeat):
    """Gives the dashboard its place in the admin."""

    class Meta:
        proxy = True
        default_permissions = []
        verbose_name_plural = "dashboard"
