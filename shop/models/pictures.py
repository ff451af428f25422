from django.db import models

from shop.models.catalogue import Product


class Picture(models.Model):
    """Made by `shop.pictures.add_picture`, which also writes the thumbnails that pages expect."""

    product = models.ForeignKey(Product, models.CASCADE, related_name="pictures")
    image = models.ImageField(upload_to="products/")
    description = models.CharField(max_length=255, blank=True, help_text="For people who cannot see the picture.")
    position = models.PositiveSmallIntegerField(default=0)

    class Meta:
        ordering = ["position", "id"]

    def __str__(self) -> str:
        return self.description or "Picture"
