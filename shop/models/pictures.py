from django.core.validators import FileExtensionValidator
from django.db import models

from shop.models.catalogue import Product


class Picture(models.Model):
    product = models.ForeignKey(Product, models.CASCADE, related_name="pictures")
    image = models.ImageField(
        upload_to="products/", validators=[FileExtensionValidator(["avif", "gif", "jpeg", "jpg", "png", "webp"])]
    )
    description = models.CharField(max_length=255, blank=True, help_text="For people who cannot see the picture.")
    position = models.PositiveSmallIntegerField(default=0)

    class Meta:
        ordering = ["position", "id"]

    def __str__(self) -> str:
        return self.description or str(self.image)
