"""Bringing an order into line with what Stripe says now.

An event only says which order to look at, so it does not matter how often or in what order events arrive.
"""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, cast
from uuid import UUID

from django.db import transaction

from shop.cards import api
from shop.cards.alerts import tell_staff
from shop.cards.amounts import from_minor
from shop.cards.refunds import copy_refunds, give_back
from shop.models import Order, Payment
from shop.payments import cancel_order, mark_paid

if TYPE_CHECKING:
    from stripe import Event, PaymentIntent
    from stripe.checkout import Session


def hear(*, event: Event) -> None:
    if order := _order_of(event):
        reconcile(order=order)


def reconcile(*, order: Order) -> Session | None:
    """Update `order`, here and in the database, and return its session. Safe to repeat, and to run twice at once."""
    session = api.session_of(order)
    if session:
        payment = cast("PaymentIntent | None", session.payment_intent)
        if payment and session.payment_status == "paid":
            _receive(order, payment)
        elif session.status == "expired" or (session.status == "complete" and _has_failed(payment)):
            cancel_unpaid(order=order)
    order.refresh_from_db()
    return session


@transaction.atomic
def cancel_unpaid(*, order: Order) -> None:
    """Does nothing if the order has meanwhile been paid, cancelled or given a session."""
    unpaid = Order.objects.filter(pk=order.pk, status=Order.Status.AWAITING_PAYMENT, card_session=order.card_session)
    if locked := unpaid.select_for_update(no_key=True).first():
        cancel_order(order=locked)


@transaction.atomic
def pay_unpaid(*, order: Order, reference: str = "") -> None:
    unpaid = Order.objects.filter(pk=order.pk, status=Order.Status.AWAITING_PAYMENT)
    if locked := unpaid.select_for_update(no_key=True).first():
        mark_paid(order=locked, reference=reference)


def _receive(order: Order, payment: PaymentIntent) -> None:
    if (from_minor(payment.amount, payment.currency), payment.currency.upper()) != (order.total, order.currency):
        cancel_unpaid(order=order)
        why = "did not match the order's total"
    else:
        pay_unpaid(order=order, reference=payment.id)
        why = "arrived after the order was cancelled"
    recorded = Payment.objects.filter(order=order).first()
    if not recorded:
        give_back(order=order, payment=payment, why=why)
    elif recorded.reference == payment.id:
        copy_refunds(order=order, payment=payment.id)
    else:
        body = f"It was marked paid by hand, and Stripe has a payment for it ({payment.id}). Was it paid twice?"
        tell_staff(key=f"twice-{payment.id}", order=order, subject="perhaps paid twice", body=body)


def _has_failed(payment: PaymentIntent | None) -> bool:
    """Of a completed session, whose delayed method is otherwise still processing or waiting for the customer."""
    return payment is not None and payment.status in {"requires_payment_method", "canceled"}


def _order_of(event: Event) -> Order | None:
    """None for whatever else shares the Stripe account."""
    subject, session = event.data.object, None
    if event.type.startswith("checkout.session."):
        session = cast("Session", subject)
    elif event.type.startswith("refund.") and (payment := getattr(subject, "payment_intent", None)):
        session = api.session_paid_by(payment)
    if session:
        with suppress(ValueError):
            token = UUID(session.client_reference_id or "")
            return Order.objects.filter(checkout_token=token, card_session=session.id).first()
    return None
