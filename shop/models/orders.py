import uuid
from decimal import Decimal

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django_countries.fields import CountryField

from shop.models.accounts import User
from shop.models.catalogue import Product, Seller, Variant


class PaymentMethod(models.TextChoices):
    TEST = "test", "Test payment"
    BANK_TRANSFER = "bank_transfer", "Bank transfer"


class Order(models.Model):
    class Status(models.TextChoices):
        AWAITING_PAYMENT = "awaiting_payment", "Awaiting payment"
        PAID = "paid"
        SHIPPED = "shipped"
        CANCELLED = "cancelled"
        REFUNDED = "refunded"

    customer = models.ForeignKey(User, models.SET_NULL, null=True, related_name="orders")
    checkout_token = models.UUIDField(unique=True, default=uuid.uuid4, editable=False)
    status = models.CharField(max_length=20, choices=Status, default=Status.AWAITING_PAYMENT)
    payment_method = models.CharField(max_length=20, choices=PaymentMethod)
    placed_at = models.DateTimeField(default=timezone.now)
    currency = models.CharField(max_length=3)
    total = models.DecimalField(max_digits=12, decimal_places=2)

    recipient = models.CharField(max_length=120)
    street = models.CharField(max_length=255)
    city = models.CharField(max_length=120)
    postcode = models.CharField(max_length=20, blank=True)
    country = CountryField()

    def __str__(self) -> str:
        return f"Order {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("order", args=[self.pk])


class OrderLine(models.Model):
    """One variant as it was sold: later changes to the catalogue leave it alone."""

    order = models.ForeignKey(Order, models.CASCADE, related_name="lines")
    product = models.ForeignKey(Product, models.PROTECT, related_name="order_lines")
    variant = models.ForeignKey(Variant, models.SET_NULL, null=True, related_name="+")
    seller = models.ForeignKey(Seller, models.PROTECT, related_name="+")
    product_name = models.CharField(max_length=255)
    variant_name = models.CharField(max_length=120, blank=True)
    sku = models.CharField("SKU", max_length=64, blank=True)
    unit_price = models.DecimalField(max_digits=12, decimal_places=2)
    quantity = models.PositiveIntegerField()

    class Meta:
        ordering = ["id"]
        constraints = [models.CheckConstraint(condition=models.Q(quantity__gte=1), name="order_line_not_empty")]

    def __str__(self) -> str:
        return f"{self.quantity} × {self.product_name}"

    @property
    def total(self) -> Decimal:
        return self.unit_price * self.quantity


class Payment(models.Model):
    order = models.OneToOneField(Order, models.PROTECT, related_name="payment")
    amount = models.DecimalField(max_digits=12, decimal_places=2)
    paid_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Payment for order {self.order_id}"


class Refund(models.Model):
    order = models.ForeignKey(Order, models.PROTECT, related_name="refunds")
    amount = models.DecimalField(max_digits=12, decimal_places=2)
    refunded_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Refund on order {self.order_id}"
