from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

# Holding an honest review costs as much as missing a fake, so the default holds what is more likely fake than not.
DEFAULT_THRESHOLD = 0.5


class ModelVersion(models.Model):
    """The bins, weights and `p` of one refit. Counts are not part of it: they follow from the decisions."""

    created_at = models.DateTimeField(default=timezone.now)
    data = models.JSONField()
    decisions = models.PositiveIntegerField(help_text="How many labels there were.")
    last_decision = models.PositiveBigIntegerField(help_text="The id of the newest decision at the time.")
    trial = models.JSONField(help_text="Its record on held-out decisions, and that of the model then in use.")
    passed = models.BooleanField(help_text="It did no worse than the model then in use.")

    class Meta:
        default_permissions = []

    def __str__(self) -> str:
        return f"version {self.pk}"


class Policy(models.Model):
    """What the shop does with a score, and which model gives it. There is one row."""

    threshold = models.FloatField(
        "hold threshold",
        default=DEFAULT_THRESHOLD,
        validators=[MinValueValidator(0.05), MaxValueValidator(0.99)],
        help_text="A new review is held when its chance of being fake reaches this.",
    )
    spot_check_rate = models.FloatField(
        default=0.03,
        validators=[MinValueValidator(0.005), MaxValueValidator(0.5)],
        help_text="The share of published reviews that moderators also see, so that misses are learned and measured.",
    )
    refits = models.BooleanField(
        "refit the model daily", default=True, help_text="Going back to an earlier version turns this off."
    )
    version = models.ForeignKey(ModelVersion, models.PROTECT, null=True, editable=False, help_text="Empty is shipped.")
    searched_to = models.JSONField(
        default=list, editable=False, help_text="The newest review and revision that the search for groups has seen."
    )

    class Meta:
        verbose_name_plural = "policy and model"
        default_permissions = ["change"]

    def __str__(self) -> str:
        return "Policy"

    @classmethod
    def current(cls) -> "Policy":
        return cls.objects.get_or_create(pk=1)[0]


class LiveModel(models.Model):
    """The version in use with today's counts. There is one row, and it can always be rebuilt."""

    basis = models.CharField(max_length=40)
    data = models.JSONField()
    decisions = models.PositiveIntegerField()
    counted_at = models.DateTimeField()
    is_stale = models.BooleanField(default=False)

    class Meta:
        default_permissions = []

    def __str__(self) -> str:
        return f"{self.basis} with {self.decisions} decisions"
