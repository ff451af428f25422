from django.db import models
from django.utils import timezone


class Corpus(models.Model):
    """A set of reviews uploaded to be explored. Nothing in it reaches the shop or its model."""

    name = models.CharField(max_length=255)
    created_at = models.DateTimeField(default=timezone.now)
    content = models.BinaryField(null=True, help_text="The file, until a worker has read it.")
    is_read = models.BooleanField(default=False)
    problems = models.JSONField(default=list, help_text="Why the file was refused, if it was.")

    class Meta:
        default_permissions = []

    def __str__(self) -> str:
        return self.name


class CorpusReview(models.Model):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="reviews")
    label = models.PositiveSmallIntegerField(null=True, help_text="1 is fake, 0 is genuine.")
    stars = models.PositiveSmallIntegerField(null=True)
    title = models.TextField(blank=True)
    text = models.TextField(blank=True)

    class Meta:
        default_permissions = []

    def __str__(self) -> str:
        return f"Review {self.pk} of set {self.corpus_id}"


class Lab(Corpus):
    """Gives the lab its place in the admin."""

    class Meta:
        proxy = True
        default_permissions = []
        verbose_name_plural = "text lab"
