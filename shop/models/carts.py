from decimal import Decimal

from django.conf import settings
from django.db import models
from django.utils import timezone

from shop.models.accounts import User
from shop.models.catalogue import Variant
from shop.money import rounded

MAX_QUANTITY = 99


class Cart(models.Model):
    """A customer's cart, or with no customer a visitor's, which their session points to."""

    customer = models.OneToOneField(User, models.CASCADE, null=True, related_name="cart")
    created_at = models.DateTimeField(default=timezone.now)
    changed_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"Cart {self.pk}"


class CartLine(models.Model):
    cart = models.ForeignKey(Cart, models.CASCADE, related_name="lines", db_index=False)
    variant = models.ForeignKey(Variant, models.CASCADE, related_name="+")
    quantity = models.PositiveSmallIntegerField()
    # Only to tell the customer about a change. They pay the variant's price.
    price_when_added = models.DecimalField(max_digits=12, decimal_places=2)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["cart", "variant"], name="one_cart_line_per_variant"),
            models.CheckConstraint(condition=models.Q(quantity__range=(1, MAX_QUANTITY)), name="cart_quantity"),
        ]

    def __str__(self) -> str:
        return f"{self.quantity} of variant {self.variant_id}"

    @property
    def unit_price(self) -> Decimal:
        return rounded(self.variant.price, settings.CURRENCY)

    @property
    def total(self) -> Decimal:
        return self.unit_price * self.quantity

    @property
    def price_changed(self) -> bool:
        return self.variant.price != self.price_when_added

    @property
    def shortage(self) -> str:
        """Why this line cannot be bought as it stands, or "" if it can."""
        if not self.variant.product.is_listed:
            return "No longer for sale."
        if self.quantity > self.variant.stock:
            return f"Only {self.variant.stock} left." if self.variant.stock else "Sold out."
        return ""
