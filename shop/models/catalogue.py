from django.db import models
from django.urls import reverse
from django.utils import timezone


class Seller(models.Model):
    name = models.CharField(max_length=120)
    slug = models.SlugField(max_length=120, unique=True)
    about = models.TextField(blank=True)
    is_suspended = models.BooleanField("suspended", default=False, editable=False)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("seller", args=[self.slug])


class Category(models.Model):
    name = models.CharField(max_length=120)
    slug = models.SlugField(max_length=120, unique=True)
    description = models.CharField(max_length=300, blank=True)

    class Meta:
        ordering = ["name"]
        verbose_name_plural = "categories"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("category", args=[self.slug])


class Product(models.Model):
    seller = models.ForeignKey(Seller, models.PROTECT, related_name="products")
    category = models.ForeignKey(Category, models.PROTECT, related_name="products")
    name = models.CharField(max_length=255)
    slug = models.SlugField(max_length=255, unique=True)
    description = models.TextField(blank=True)
    is_listed = models.BooleanField("listed", default=True, help_text="Shown in the shop.")
    is_suspended = models.BooleanField(default=False, editable=False, help_text="Unlisted by its seller's suspension.")
    # Kept by shop/triggers.py, which overrules whatever is saved here.
    lowest_price = models.DecimalField(max_digits=12, decimal_places=2, null=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        indexes = [
            models.Index(fields=fields, condition=models.Q(is_listed=True), name=name)
            for name, fields in {
                "listing": ["-created_at", "-id"],
                "listing_by_category": ["category", "-created_at", "-id"],
                "listing_by_seller": ["seller", "-created_at", "-id"],
                "prices": ["lowest_price", "id"],
                "prices_by_category": ["category", "lowest_price", "id"],
            }.items()
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("product", args=[self.slug])


class Variant(models.Model):
    """What is priced, stocked and sold. A product with no choices has one variant, with no name."""

    product = models.ForeignKey(Product, models.CASCADE, related_name="variants")
    name = models.CharField(max_length=120, blank=True, help_text="Such as “Large” or “Moss green”.")
    sku = models.CharField("SKU", max_length=64, blank=True, db_index=True)
    price = models.DecimalField(max_digits=12, decimal_places=2)
    stock = models.PositiveIntegerField(default=0)
    position = models.PositiveSmallIntegerField(default=0)

    class Meta:
        ordering = ["position", "id"]
        constraints = [
            models.CheckConstraint(condition=models.Q(price__gte=0), name="price_not_negative"),
            models.UniqueConstraint(fields=["product", "name"], name="variant_names_differ"),
        ]

    def __str__(self) -> str:
        return self.name or "Standard"
