"""What staff do with an order. Cancelling and refunding may wait for Stripe, so call them outside any transaction."""

from decimal import Decimal

from django.db import transaction
from django.utils import timezone

from shop.cards import gateway
from shop.models import Order
from shop.order_mail import tell_buyer
from shop.payments import PaymentRefused, cancel_order, check_refund, lock, mark_paid, record_refund
from shop.stock import restock, take_back

REFUSALS = (PaymentRefused, gateway.CardError)


def receive_payment(*, order: Order) -> None:
    if order.is_paid_through_stripe:
        raise PaymentRefused(f"{order} is paid by card, so only Stripe can say that it is paid.")
    mark_paid(order=order)


@transaction.atomic
def ship_order(*, order: Order, tracking: str = "") -> None:
    lock(order)
    if not order.can_be_shipped:
        raise PaymentRefused(f"{order} is {order.get_status_display().lower()}, so it cannot be shipped now.")
    if not take_back(order=order):
        raise PaymentRefused(f"The items of {order} were put back in stock, and too few are left to ship it.")
    order.status, order.shipped_at, order.tracking = Order.Status.SHIPPED, timezone.now(), tracking
    order.awaits_invitation = not order.imported_id
    order.save(update_fields=["status", "shipped_at", "tracking", "awaits_invitation"])
    tell_buyer(order=order, template="order_shipped")


def call_off(*, order: Order) -> None:
    """Cancel an unpaid order, however it was to be paid."""
    if order.is_paid_through_stripe:
        gateway.abandon(order=order)
    else:
        cancel_order(order=order)


def refund_order(*, order: Order, amount: Decimal, attempt: int, put_back: bool = False) -> None:
    """`attempt` is the order's `refund_attempts` as staff saw it. Each works once, so two clicks refund once."""
    check_refund(order=order, amount=amount)
    # No lock can be held while Stripe answers, so the attempt is claimed first.
    if not Order.objects.filter(pk=order.pk, refund_attempts=attempt).update(refund_attempts=attempt + 1):
        raise PaymentRefused(f"A refund of {order} was already submitted. Check its refunds before making another.")
    if order.is_paid_through_stripe:
        gateway.refund(order=order, amount=amount)
    else:
        record_refund(order=order, amount=amount)
    if put_back:
        with transaction.atomic():
            restock(order=order)
