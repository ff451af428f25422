"""Money received and returned, kept as dated events."""

from decimal import Decimal

from django.conf import settings
from django.db import transaction
from django.db.models import F

from shop.models import Discount, Order, Payment, PaymentMethod, Refund
from shop.money import rounded
from shop.order_mail import tell_buyer
from shop.signals import customer_history_changed
from shop.stock import restock


class PaymentRefused(Exception):
    """The order is not in a state that allows this."""


def payment_methods() -> list[PaymentMethod]:
    offered = {
        PaymentMethod.TEST: settings.TEST_PAYMENTS,
        PaymentMethod.CARD: settings.STRIPE_SECRET_KEY and settings.STRIPE_WEBHOOK_SECRET,
    }
    return [method for method in PaymentMethod if offered.get(method, True)]


def lock(order: Order) -> None:
    """Wait for any other change to the order, and bring this copy up to date."""
    order.refresh_from_db(from_queryset=Order.objects.select_for_update(no_key=True))


@transaction.atomic
def mark_paid(*, order: Order, reference: str = "") -> Payment:
    lock(order)
    if not order.is_unpaid:
        raise PaymentRefused(f"{order} is not awaiting payment.")
    if order.status == Order.Status.AWAITING_PAYMENT:
        _move(order, Order.Status.PAID)
    payment = Payment.objects.create(order=order, amount=order.total, reference=reference)
    # A card order is confirmed only now. The others were when they were placed, and the key stops a repeat.
    tell_buyer(order=order, template="order_confirmed")
    _announce(order)
    return payment


@transaction.atomic
def record_refund(*, order: Order, amount: Decimal, reference: str = "") -> Refund:
    """Record money that was returned. Repeating a `reference` returns the refund that it first recorded."""
    lock(order)
    if reference and (known := order.refunds.filter(reference=reference).first()):
        return known
    left = order.refundable
    check_refund(order=order, amount=amount)
    refund = Refund.objects.create(order=order, amount=amount, reference=reference)
    if amount == left:
        _move(order, Order.Status.REFUNDED)
    tell_buyer(order=order, template="order_refunded", event=refund.pk, refund=refund)
    _announce(order)
    return refund


@transaction.atomic
def withdraw_refund(*, order: Order, reference: str) -> None:
    """Take back the record of a refund that never reached the customer. A repeat does nothing."""
    lock(order)
    if order.refunds.filter(reference=reference).delete()[0]:
        if order.status == Order.Status.REFUNDED:
            _move(order, Order.Status.SHIPPED if order.shipped_at else Order.Status.PAID)
        _announce(order)


def check_refund(*, order: Order, amount: Decimal) -> None:
    left = order.refundable
    if not left:
        raise PaymentRefused(f"{order} has no payment to refund.")
    if not 0 < amount <= left:
        raise PaymentRefused(f"A refund must be more than nothing and at most {left} {order.currency}.")
    if amount != rounded(amount, order.currency):
        raise PaymentRefused(f"{order.currency} has no unit small enough for {amount}.")


@transaction.atomic
def cancel_order(*, order: Order) -> None:
    """Cancel an unpaid order, and release its stock and its use of a discount code. A repeat does nothing."""
    lock(order)
    if order.status == Order.Status.CANCELLED:
        return
    if not order.is_unpaid:
        raise PaymentRefused(f"{order} has been paid. Refund it instead.")
    _move(order, Order.Status.CANCELLED)
    if not order.imported_id:  # those never took stock from this shop
        restock(order=order)
    Order.objects.filter(pk=order.pk).update(awaits_invitation=False)
    Discount.objects.filter(orders=order, uses__gt=0).update(uses=F("uses") - 1)
    if order.payment_method != PaymentMethod.CARD:  # an unpaid card order was never confirmed
        tell_buyer(order=order, template="order_cancelled")


def _move(order: Order, status: str) -> None:
    order.status = status
    order.save(update_fields=["status"])


def _announce(order: Order) -> None:
    if order.customer_id:
        customer_history_changed.send(Order, customer_id=order.customer_id)
