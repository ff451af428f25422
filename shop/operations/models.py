from django.db import models


class Tally(models.Model):
    """How often someone has done a limited thing in their current window."""

    key = models.CharField(primary_key=True, max_length=64)  # a keyed hash, so that no address is stored
    used = models.IntegerField()
    ends_at = models.BigIntegerField(db_index=True)  # Unix time

    class Meta:
        default_permissions = []

    def __str__(self) -> str:
        return f"{self.used} until {self.ends_at}"


class JobRun(models.Model):
    """When a scheduled task last ran to its end."""

    task = models.CharField(primary_key=True, max_length=200)
    finished_at = models.DateTimeField()

    class Meta:
        default_permissions = []

    def __str__(self) -> str:
        return f"{self.task} at {self.finished_at}"
