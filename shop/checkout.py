"""Turning a cart into an order."""

import hashlib
from dataclasses import asdict, dataclass
from decimal import Decimal
from uuid import UUID

from django.conf import settings
from django.db import transaction

from shop.models import Cart, CartLine, Order, OrderLine, PaymentMethod, User, Variant
from shop.payments import mark_paid, payment_methods
from shop.stock import adjust_stock


class CheckoutRefused(Exception):
    """Nothing was ordered or charged. The message says why, in words for the customer."""


@dataclass(frozen=True)
class Address:
    recipient: str
    street: str
    city: str
    postcode: str
    country: str


@dataclass(frozen=True)
class Quote:
    """What a cart costs now."""

    lines: list[CartLine]

    @property
    def total(self) -> Decimal:
        return sum((line.total for line in self.lines), Decimal(0))

    @property
    def can_be_bought(self) -> bool:
        return bool(self.lines) and not any(line.shortage for line in self.lines)

    @property
    def fingerprint(self) -> str:
        """Changes with any item, quantity or price, so that checkout can tell what the customer was shown."""
        terms = sorted(f"{line.variant_id} {line.quantity} {line.variant.price:.2f}" for line in self.lines)
        return hashlib.sha256(f"{settings.CURRENCY} {terms}".encode()).hexdigest()


@transaction.atomic
def place_order(*, customer: User, token: UUID, agreed_quote: str, address: Address, payment_method: str) -> Order:
    """Order the customer's cart, if it still has the fingerprint `agreed_quote`.

    Repeating a `token` returns the order that it first placed. Raises CheckoutRefused.
    """
    # A second click waits here until the first has committed, and then finds its order.
    cart, _ = Cart.objects.select_for_update().get_or_create(customer=customer)
    if order := Order.objects.filter(checkout_token=token).first():
        if order.customer_id != customer.pk:
            raise CheckoutRefused("This checkout has expired. Please try again.")
        return order
    if payment_method not in payment_methods():
        raise CheckoutRefused("That way of paying is not available.")

    quote = _locked_quote(cart)
    _check(quote, agreed_quote)
    order = Order.objects.create(
        customer=customer,
        checkout_token=token,
        payment_method=payment_method,
        currency=settings.CURRENCY,
        total=quote.total,
        **asdict(address),
    )
    OrderLine.objects.bulk_create(_frozen(line, order) for line in quote.lines)
    for line in quote.lines:
        adjust_stock(variant=line.variant, by=-line.quantity)
    cart.lines.all().delete()
    if payment_method == PaymentMethod.TEST:
        mark_paid(order=order)
    return order


def _locked_quote(cart: Cart) -> Quote:
    # Every checkout locks variants in the same order, so that two cannot deadlock.
    variants = Variant.objects.filter(pk__in=cart.lines.values("variant")).order_by("pk")
    list(variants.select_for_update(no_key=True).values_list("pk"))
    return Quote(list(cart.lines.select_related("variant__product")))


def _check(quote: Quote, agreed_quote: str) -> None:
    if not quote.lines:
        raise CheckoutRefused("Your cart is empty.")
    for line in quote.lines:
        if line.shortage:
            raise CheckoutRefused(f"{line.variant.product}: {line.shortage}")
    if quote.fingerprint != agreed_quote:
        raise CheckoutRefused(
            "A price or an item changed while you were checking out. Nothing has been charged: please check your order."
        )


def _frozen(line: CartLine, order: Order) -> OrderLine:
    variant, product = line.variant, line.variant.product
    return OrderLine(
        order=order,
        product=product,
        variant=variant,
        seller_id=product.seller_id,
        product_name=product.name,
        variant_name=variant.name,
        sku=variant.sku,
        unit_price=variant.price,
        quantity=line.quantity,
    )
