"""What a cart costs, with its discount, shipping and tax. Each part is rounded once, and the total is their sum."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any

from django.conf import settings

from shop.discounts import DiscountRefused, usable_discount
from shop.models import CartLine, Discount, ShippingMethod, TaxRate, User
from shop.money import rounded

NOTHING = Decimal(0)


@dataclass(frozen=True)
class Quote:
    """What a cart costs now. Its amounts have the same names as an order's."""

    lines: list[CartLine]
    discount: Discount | None = None
    shipping: ShippingMethod | None = None
    tax: TaxRate | None = None
    shipping_methods: list[ShippingMethod] = field(default_factory=list)
    # Why a choice could not be honoured, by the name of the argument to `quote_for` that made it.
    problems: dict[str, str] = field(default_factory=dict)

    @property
    def currency(self) -> str:
        return str(settings.CURRENCY)

    @property
    def subtotal(self) -> Decimal:
        return sum((line.total for line in self.lines), NOTHING)

    @property
    def discount_code(self) -> str:
        return self.discount.code if self.discount else ""

    @property
    def discount_amount(self) -> Decimal:
        if not self.discount:
            return NOTHING
        off = self.discount.amount or self.subtotal * (self.discount.percent or NOTHING) / 100
        return min(rounded(off, self.currency), self.subtotal)

    @property
    def shipping_name(self) -> str:
        return self.shipping.name if self.shipping else ""

    @property
    def shipping_amount(self) -> Decimal:
        return self.cost_of(self.shipping) if self.shipping else NOTHING

    @property
    def tax_name(self) -> str:
        return f"{self.tax.name} ({self.tax.percent.normalize():f}%)" if self.tax else ""

    @property
    def tax_included(self) -> bool:
        return bool(settings.PRICES_INCLUDE_TAX)

    @property
    def tax_amount(self) -> Decimal:
        if not self.tax:
            return NOTHING
        taxed = self.subtotal - self.discount_amount + (self.shipping_amount if self.tax.on_shipping else 0)
        whole = 100 + self.tax.percent if self.tax_included else 100
        return rounded(taxed * self.tax.percent / whole, self.currency)

    @property
    def total(self) -> Decimal:
        added_tax = NOTHING if self.tax_included else self.tax_amount
        return self.subtotal - self.discount_amount + self.shipping_amount + added_tax

    @property
    def can_be_bought(self) -> bool:
        return bool(self.lines) and not any(line.shortage for line in self.lines)

    @property
    def terms(self) -> dict[str, Any]:
        """What an order freezes, besides its lines."""
        names = ["currency", "discount_code", "discount_amount", "shipping_name", "shipping_amount"]
        return {name: getattr(self, name) for name in [*names, "tax_name", "tax_amount", "tax_included", "total"]}

    @property
    def fingerprint(self) -> str:
        """Changes with any item, quantity or amount, so that checkout can tell what the customer was shown."""
        items = sorted(f"{line.variant_id} {line.quantity} {line.unit_price}" for line in self.lines)
        return hashlib.sha256(f"{items} {self.terms}".encode()).hexdigest()

    def cost_of(self, method: ShippingMethod) -> Decimal:
        is_free = method.free_from is not None and self.subtotal - self.discount_amount >= method.free_from
        return NOTHING if is_free else rounded(method.price, self.currency)


def quote_for(
    *,
    lines: Iterable[CartLine],
    customer: User,
    country: str,
    shipping_method: int | None = None,
    discount_code: str = "",
) -> Quote:
    """Price the lines for delivery to `country`, by the cheapest method unless one is named."""
    quote = Quote(list(lines), tax=TaxRate.objects.filter(country=country).first())
    problems = {}
    if code := discount_code.strip():
        try:
            quote = replace(quote, discount=usable_discount(code=code, customer=customer, subtotal=quote.subtotal))
        except DiscountRefused as refusal:
            problems["discount_code"] = str(refusal)

    every_method = list(ShippingMethod.objects.all())
    methods = sorted((each for each in every_method if each.delivers_to(country)), key=quote.cost_of)
    chosen = next((each for each in methods if each.pk == shipping_method), None)
    if every_method and not methods:
        problems["country"] = "Sorry, we do not deliver to that country."
    elif shipping_method and not chosen:
        problems["shipping_method"] = "That way of shipping is not available for this address."
    return replace(quote, shipping=chosen or next(iter(methods), None), shipping_methods=methods, problems=problems)
