"""Keeping an order's refunds the same as Stripe's, wherever they were made."""

from __future__ import annotations

from typing import TYPE_CHECKING

from django.db import transaction

from shop.cards import api
from shop.cards.alerts import tell_customer, tell_staff
from shop.cards.amounts import from_minor
from shop.cards.errors import CardError, StripeUnavailable
from shop.models import Order
from shop.payments import PaymentRefused, record_refund, withdraw_refund

if TYPE_CHECKING:
    import stripe

FAILED = {"failed", "canceled"}


def copy_refunds(*, order: Order, payment: str) -> list[stripe.Refund]:
    """A refund counts from when Stripe accepts it, and stops counting if it fails."""
    refunds = api.refunds_of(payment)
    for refund in refunds:
        if refund.status in FAILED:
            with transaction.atomic():
                withdraw_refund(order=order, reference=refund.id)
                _report_failure(order, refund)
            continue
        amount = from_minor(refund.amount, refund.currency)
        try:
            record_refund(order=order, amount=amount, reference=refund.id)
        except PaymentRefused as refusal:
            body = f"Stripe refunded {amount} {order.currency} ({refund.id}), which could not be recorded. {refusal}"
            tell_staff(key=f"unrecorded-{refund.id}", order=order, subject="a refund was not recorded", body=body)
    return refunds


def give_back(*, order: Order, payment: stripe.PaymentIntent, why: str) -> None:
    """Refund a payment that bought nothing. The order records neither, so it never counts as a purchase."""
    refunds = api.refunds_of(payment.id)
    failed = [refund for refund in refunds if refund.status in FAILED]
    for refund in failed:
        _report_failure(order, refund)
    if failed:  # another try would fail in the same way, and its event would bring us back here for ever
        return
    paid = f"{from_minor(payment.amount, payment.currency)} {payment.currency.upper()}"
    if left := payment.amount - sum(refund.amount for refund in refunds):
        try:
            api.create_refund(payment=payment.id, amount=left, earlier=len(refunds))
        except StripeUnavailable:
            raise
        except CardError as error:
            body = f"A payment of {paid} ({payment.id}) {why}. Please refund it in Stripe's dashboard. {error}"
            tell_staff(key=f"kept-{payment.id}", order=order, subject="a payment needs refunding", body=body)
            return
    body = f"A card payment of {paid} {why}, so it is being refunded in full. That can take ten working days."
    for tell in (tell_staff, tell_customer):
        tell(key=f"returned-{payment.id}", order=order, subject="the payment is being refunded", body=body)


def _report_failure(order: Order, refund: stripe.Refund) -> None:
    amount = f"{from_minor(refund.amount, refund.currency)} {refund.currency.upper()}"
    reason = getattr(refund, "failure_reason", None) or refund.status
    body = f"A refund of {amount} ({refund.id}) did not reach the customer: {reason}. They are still owed the money."
    tell_staff(key=f"failed-{refund.id}", order=order, subject="a refund failed", body=body)
