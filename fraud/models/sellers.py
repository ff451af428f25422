from django.db import models
from django.utils import timezone

from shop.models import Picture, Seller, User


class Photo(models.Model):
    """A listing's picture as the encoder sees it. A suspended seller's outlives the picture."""

    picture = models.OneToOneField(Picture, models.SET_NULL, null=True, related_name="photo")
    seller = models.ForeignKey(Seller, models.CASCADE, related_name="photos")
    added_at = models.DateTimeField(default=timezone.now)
    kept_image = models.BinaryField(default=b"", help_text="Its thumbnail, once the picture is deleted.")
    encoder = models.CharField(max_length=200, blank=True, db_index=True, help_text="Empty until it is encoded.")
    code = models.BinaryField(null=True, help_text="Null until it is encoded, and if it could not be read.")
    is_compared = models.BooleanField(default=False)

    class Meta:
        default_permissions = []
        indexes = [models.Index(fields=["id"], condition=models.Q(is_compared=False), name="photos_to_compare")]

    def __str__(self) -> str:
        return f"Photo {self.pk}"


class PhotoMatch(models.Model):
    """Two sellers show the same photo."""

    first = models.ForeignKey(Photo, models.CASCADE, related_name="+")
    later = models.ForeignKey(Photo, models.CASCADE, related_name="+", db_index=False)
    strength = models.FloatField()

    class Meta:
        default_permissions = []
        constraints = [models.UniqueConstraint(fields=["later", "first"], name="photos_matched_once")]

    def __str__(self) -> str:
        return f"Photo {self.later_id} repeats photo {self.first_id}"


class PhotoCheck(models.Model):
    """The last assessment of all sellers. There is at most one row."""

    at = models.DateTimeField()
    covered = models.CharField(max_length=200, help_text="Sums up the photos and labels that it read.")

    class Meta:
        default_permissions = []

    def __str__(self) -> str:
        return f"Photo check at {self.at}"


class SellerCase(models.Model):
    """What a seller's photos say about them now."""

    seller = models.OneToOneField(Seller, models.CASCADE, primary_key=True, related_name="case")
    reused_photos = models.PositiveIntegerField(default=0, help_text="Those that another seller had first.")
    resembles = models.ForeignKey(Seller, models.SET_NULL, null=True, related_name="+", help_text="A suspended seller.")
    probability = models.FloatField(null=True, help_text="Of selling counterfeits. Null with too few labels.")
    signs = models.JSONField(default=list, help_text="A name for each piece of evidence, to tell new from seen.")
    is_queued = models.BooleanField(default=False, db_index=True)

    class Meta:
        default_permissions = []
        verbose_name_plural = "seller queue"

    def __str__(self) -> str:
        return f"Case of seller {self.seller_id}"


class SellerDecision(models.Model):
    """One entry in the log of sellers, appended and never changed. A seller's latest is their label."""

    class Action(models.TextChoices):
        CLEAR = "clear", "Cleared"
        SUSPEND = "suspend", "Suspended"
        REINSTATE = "reinstate", "Reinstated"

    seller = models.ForeignKey(Seller, models.PROTECT, related_name="decisions")
    moderator = models.ForeignKey(User, models.PROTECT, related_name="seller_decisions")
    action = models.CharField(max_length=10, choices=Action)
    signs = models.JSONField(help_text="The case's, as the moderator saw it.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = []

    def __str__(self) -> str:
        return f"{self.get_action_display()}: seller {self.seller_id}"
