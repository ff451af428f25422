"""Money received and returned, kept as dated events."""

from django.conf import settings
from django.db import transaction

from shop.models import Order, Payment, PaymentMethod, Refund
from shop.signals import customer_history_changed


class PaymentRefused(Exception):
    """The order is not in a state that allows this."""


def payment_methods() -> list[PaymentMethod]:
    return [method for method in PaymentMethod if method != PaymentMethod.TEST or settings.TEST_PAYMENTS]


@transaction.atomic
def mark_paid(*, order: Order) -> Payment:
    if not _move(order, Order.Status.PAID, only_from=[Order.Status.AWAITING_PAYMENT]):
        raise PaymentRefused(f"{order} is not awaiting payment.")
    payment = Payment.objects.create(order=order, amount=order.total)
    _announce(order)
    return payment


@transaction.atomic
def mark_refunded(*, order: Order) -> Refund:
    """Record that the whole payment was returned. The goods are not put back in stock."""
    if not _move(order, Order.Status.REFUNDED, only_from=[Order.Status.PAID, Order.Status.SHIPPED]):
        raise PaymentRefused(f"{order} has no payment to refund.")
    refund = Refund.objects.create(order=order, amount=order.total)
    _announce(order)
    return refund


def _move(order: Order, status: str, *, only_from: list[str]) -> bool:
    moved = Order.objects.filter(pk=order.pk, status__in=only_from).update(status=status)
    if moved:
        order.status = status
    return bool(moved)


def _announce(order: Order) -> None:
    if order.customer_id:
        customer_history_changed.send(Order, customer_id=order.customer_id)
