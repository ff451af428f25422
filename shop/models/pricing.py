"""What the merchant sets that changes a total: shipping, tax and discounts."""

from decimal import Decimal
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q
from django.db.models.functions import Upper
from django_countries import countries
from django_countries.fields import CountryField

NOT_NEGATIVE = [MinValueValidator(Decimal(0))]
PERCENTAGE = [*NOT_NEGATIVE, MaxValueValidator(Decimal(100))]


def _amount(**options: Any) -> "models.DecimalField[Any, Any]":
    return models.DecimalField(max_digits=12, decimal_places=2, validators=NOT_NEGATIVE, **options)


class ShippingMethod(models.Model):
    name = models.CharField(max_length=120, help_text="Such as “Standard, 3 to 5 days”.")
    price = _amount()
    free_from = _amount(null=True, blank=True, help_text="Free when the items, less any discount, come to this much.")
    countries = CountryField(multiple=True, blank=True, help_text="Choose none to deliver everywhere.")

    class Meta:
        ordering = ["price", "id"]

    def __str__(self) -> str:
        return self.name

    def delivers_to(self, country: str) -> bool:
        """With no country chosen yet, every method is still possible."""
        return not country or not self.countries or country in self.countries


class TaxRate(models.Model):
    country = CountryField(unique=True)
    name = models.CharField(max_length=40, default="Tax", help_text="As the customer sees it, such as “VAT”.")
    percent = models.DecimalField(max_digits=6, decimal_places=3, validators=PERCENTAGE)
    on_shipping = models.BooleanField("applies to shipping", default=True)

    class Meta:
        ordering = ["country"]

    def __str__(self) -> str:
        return f"{self.name} in {countries.name(self.country)}"


class Discount(models.Model):
    code = models.CharField(max_length=40, help_text="Customers may type it in either case.")
    percent = models.DecimalField(
        "percent off", max_digits=5, decimal_places=2, validators=PERCENTAGE, null=True, blank=True
    )
    amount = _amount(verbose_name="amount off", null=True, blank=True)
    minimum = _amount(default=Decimal(0), help_text="The least that the items must come to.")
    starts_at = models.DateTimeField(null=True, blank=True)
    ends_at = models.DateTimeField(null=True, blank=True)
    most_uses = models.PositiveIntegerField(null=True, blank=True, help_text="Leave empty for no limit.")
    once_per_customer = models.BooleanField(default=False)
    uses = models.PositiveIntegerField(default=0, editable=False)

    class Meta:
        verbose_name = "discount code"
        constraints = [
            models.UniqueConstraint(
                Upper("code"), name="discount_codes_differ", violation_error_message="That code exists already."
            ),
            models.CheckConstraint(
                condition=Q(percent__isnull=True, amount__isnull=False) | Q(percent__isnull=False, amount__isnull=True),
                name="percent_or_amount",
                violation_error_message="Give either a percentage or an amount.",
            ),
        ]

    def __str__(self) -> str:
        return self.code

    def clean(self) -> None:
        self.code = self.code.upper()
        if self.starts_at and self.ends_at and self.ends_at <= self.starts_at:
            raise ValidationError({"ends_at": "The end must come after the start."})
