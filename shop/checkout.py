"""Turning a cart into an order."""

from dataclasses import asdict
from decimal import Decimal
from uuid import UUID

from django.db import transaction

from shop import addresses
from shop.addresses import Address
from shop.discounts import count_use, lock_discount
from shop.models import Cart, CartLine, Order, OrderLine, PaymentMethod, User, Variant
from shop.order_mail import tell_buyer
from shop.payments import mark_paid, payment_methods
from shop.pricing import Quote, quote_for
from shop.stock import adjust_stock

TOO_LARGE = Decimal(10) ** 10  # for the database's twelve digits


class CheckoutRefused(Exception):
    """Nothing was ordered or charged. The message says why, in words for the customer."""


@transaction.atomic
def place_order(
    *,
    customer: User,
    token: UUID,
    agreed_quote: str,
    address: Address,
    payment_method: str,
    shipping_method: int | None = None,
    discount_code: str = "",
    save_address: bool = False,
) -> Order:
    """Order the customer's cart, if `quote_for` with the same choices still has the fingerprint `agreed_quote`.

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

    lines = _locked_lines(cart)
    lock_discount(code=discount_code)  # after the variants, as when an order is cancelled
    quote = quote_for(
        lines=lines,
        customer=customer,
        country=address.country,
        shipping_method=shipping_method,
        discount_code=discount_code,
    )
    _check(quote, agreed_quote)
    order = Order.objects.create(
        customer=customer,
        checkout_token=token,
        payment_method=payment_method,
        discount=quote.discount,
        **quote.terms,
        **asdict(address),
    )
    OrderLine.objects.bulk_create(_frozen(line, order) for line in quote.lines)
    for line in quote.lines:
        adjust_stock(variant=line.variant, by=-line.quantity)
    cart.lines.all().delete()
    if quote.discount:
        count_use(discount=quote.discount)
    if save_address:
        addresses.save_address(customer=customer, address=address)
    if payment_method == PaymentMethod.TEST or not order.total:
        mark_paid(order=order)
    elif payment_method != PaymentMethod.CARD:  # a card order is confirmed when it is paid
        tell_buyer(order=order, template="order_confirmed")
    return order


def _locked_lines(cart: Cart) -> list[CartLine]:
    # Every checkout locks variants in the same order, so that two cannot deadlock.
    variants = Variant.objects.filter(pk__in=cart.lines.values("variant")).order_by("pk")
    list(variants.select_for_update(no_key=True).values_list("pk"))
    return list(cart.lines.select_related("variant__product"))


def _check(quote: Quote, agreed_quote: str) -> None:
    if not quote.lines:
        raise CheckoutRefused("Your cart is empty.")
    for line in quote.lines:
        if line.shortage:
            raise CheckoutRefused(f"{line.variant.product}: {line.shortage}")
    if quote.problems:
        raise CheckoutRefused(" ".join(quote.problems.values()))
    if max(quote.total, quote.subtotal) >= TOO_LARGE:
        raise CheckoutRefused("This order is too large. Please split it into smaller ones.")
    if quote.fingerprint != agreed_quote:
        raise CheckoutRefused(
            "The items, prices, shipping or tax have changed. Nothing has been charged: please check the total."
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
        unit_price=line.unit_price,
        quantity=line.quantity,
    )
