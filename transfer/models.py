from django.db import models
from django.utils import timezone


class Upload(models.Model):
    """A file sent through the admin, on its way to being imported. Only transfer.jobs writes to it."""

    class Kind(models.TextChoices):
        REVIEWS = "reviews"
        PRODUCTS = "products"
        ORDERS = "orders"

    class State(models.TextChoices):
        QUEUED = "queued", "Waiting to start"
        RUNNING = "running"
        PREVIEWED = "previewed", "Ready to import"
        REFUSED = "refused", "Needs attention"
        DONE = "done", "Imported"
        FAILED = "failed"
        DISCARDED = "discarded"

    kind = models.CharField(max_length=10, choices=Kind)
    name = models.CharField(max_length=255)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    changed_at = models.DateTimeField(default=timezone.now)
    is_confirmed = models.BooleanField(default=False, help_text="Until it is, every run is a dry run.")
    date_order = models.CharField(max_length=12, blank=True)
    download_pictures = models.BooleanField(default=False)
    mapping = models.JSONField(default=dict, help_text="Candor's name for a column: the file's.")
    header = models.JSONField(default=list, help_text="The file's columns, if they fit no layout.")
    columns = models.JSONField(default=list, help_text="Candor's columns that those can be mapped to.")
    result = models.JSONField(default=dict, help_text="The latest run's summary, or its problems.")

    class Meta:
        default_permissions = []
        verbose_name_plural = "import and export"

    def __str__(self) -> str:
        return self.name

    @property
    def is_busy(self) -> bool:
        return self.state in (self.State.QUEUED, self.State.RUNNING)


class Part(models.Model):
    """A piece of an upload's file. In the database, no URL serves it and a worker on any machine can read it."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="parts")
    content = models.BinaryField()

    class Meta:
        default_permissions = []

    def __str__(self) -> str:
        return f"Part of upload {self.upload_id}"
