import uuid
from datetime import datetime, timedelta
from decimal import Decimal

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django_countries.fields import CountryField

from shop.models.accounts import User
from shop.models.catalogue import Product, Seller, Variant
from shop.models.pricing import Discount

TIME_TO_TRANSFER = timedelta(days=14)


class PaymentMethod(models.TextChoices):
    TEST = "test", "Test payment"
    CARD = "card", "Card"
    BANK_TRANSFER = "bank_transfer", "Bank transfer"
    ON_DELIVERY = "on_delivery", "Pay on delivery"


class Order(models.Model):
    """Every amount and name is as the customer agreed to it. A shipped order is unpaid until it has a payment."""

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
    card_session = models.CharField(max_length=255, blank=True, db_index=True)
    imported_id = models.CharField(max_length=255, blank=True, help_text="Its number in the shop that it came from.")

    discount = models.ForeignKey(Discount, models.SET_NULL, null=True, blank=True, related_name="orders")
    discount_code = models.CharField(max_length=40, blank=True)
    discount_amount = models.DecimalField(max_digits=12, decimal_places=2, default=Decimal(0))
    shipping_name = models.CharField(max_length=120, blank=True)
    shipping_amount = models.DecimalField(max_digits=12, decimal_places=2, default=Decimal(0))
    tax_name = models.CharField(max_length=60, blank=True)
    tax_amount = models.DecimalField(max_digits=12, decimal_places=2, default=Decimal(0))
    tax_included = models.BooleanField(default=False)

    shipped_at = models.DateTimeField(null=True, blank=True)
    tracking = models.CharField(max_length=255, blank=True)
    is_restocked = models.BooleanField(default=False)
    refund_attempts = models.PositiveIntegerField(default=0)
    awaits_invitation = models.BooleanField(default=False)

    recipient = models.CharField(max_length=120)
    street = models.CharField(max_length=255)
    city = models.CharField(max_length=120)
    postcode = models.CharField(max_length=20, blank=True)
    country = CountryField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["imported_id"], condition=~models.Q(imported_id=""), name="order_imported_once"
            )
        ]
        indexes = [
            models.Index(fields=["status", "-id"], name="orders_by_status"),
            models.Index(fields=["payment_method", "-id"], name="orders_by_payment_method"),
            models.Index(fields=["status", "payment_method", "placed_at"], name="orders_to_expire"),
            models.Index(fields=["shipped_at"], condition=models.Q(awaits_invitation=True), name="orders_to_invite"),
        ]

    def __str__(self) -> str:
        return f"Order {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("order", args=[self.pk])

    @property
    def subtotal(self) -> Decimal:
        return self.total + self.discount_amount - self.shipping_amount - (0 if self.tax_included else self.tax_amount)

    @property
    def is_gift(self) -> bool:
        """Whether one of this shop's codes made its items free, whatever was paid for shipping."""
        return not self.imported_id and 0 < self.subtotal <= self.discount_amount

    @property
    def transfer_due_at(self) -> datetime:
        return self.placed_at + TIME_TO_TRANSFER

    @property
    def is_unpaid(self) -> bool:
        on_its_way = self.status == self.Status.SHIPPED and self.payment_method == PaymentMethod.ON_DELIVERY
        return self.status == self.Status.AWAITING_PAYMENT or (on_its_way and not hasattr(self, "payment"))

    @property
    def is_paid_through_stripe(self) -> bool:
        return self.payment_method == PaymentMethod.CARD and not self.imported_id

    @property
    def can_be_shipped(self) -> bool:
        pays_later = self.status == self.Status.AWAITING_PAYMENT and self.payment_method == PaymentMethod.ON_DELIVERY
        return self.status == self.Status.PAID or pays_later

    @property
    def refundable(self) -> Decimal:
        """What was paid and has not been returned."""
        if not hasattr(self, "payment"):
            return Decimal(0)
        return self.payment.amount - sum(refund.amount for refund in self.refunds.all())


class OrderLine(models.Model):
    """One variant as it was sold: later changes to the catalogue leave it alone."""

    order = models.ForeignKey(Order, models.CASCADE, related_name="lines", db_index=False)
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
        # Without it, SQLite finds a customer's purchase by reading every sale of the product.
        indexes = [models.Index(fields=["order", "product"], name="order_lines_by_product")]

    def __str__(self) -> str:
        return f"{self.quantity} × {self.product_name}"

    @property
    def total(self) -> Decimal:
        return self.unit_price * self.quantity


class Payment(models.Model):
    order = models.OneToOneField(Order, models.PROTECT, related_name="payment")
    amount = models.DecimalField(max_digits=12, decimal_places=2)
    reference = models.CharField(max_length=255, blank=True, db_index=True)
    paid_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Payment for order {self.order_id}"


class Refund(models.Model):
    order = models.ForeignKey(Order, models.PROTECT, related_name="refunds")
    amount = models.DecimalField(max_digits=12, decimal_places=2)
    reference = models.CharField(max_length=255, blank=True)
    refunded_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["reference"], condition=~models.Q(reference=""), name="refund_recorded_once"
            )
        ]

    def __str__(self) -> str:
        return f"Refund on order {self.order_id}"
