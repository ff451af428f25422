"""What the rest of the shop asks of cards. Each call waits for Stripe, so make it outside any transaction."""

from decimal import Decimal

from shop.cards import api
from shop.cards.amounts import to_minor
from shop.cards.errors import CardError, StripeUnavailable
from shop.cards.reconciling import cancel_unpaid, pay_unpaid, reconcile
from shop.cards.refunds import FAILED, copy_refunds
from shop.models import Order, Payment, PaymentMethod, Refund
from shop.payments import PaymentRefused, check_refund, record_refund

__all__ = ["CardError", "abandon", "payment_url", "refund"]
UNPAID = Order.Status.AWAITING_PAYMENT


def payment_url(*, order: Order) -> str:
    """Where to send the customer: Stripe's page, or the order's own if there is nothing left to pay."""
    order.refresh_from_db()
    if order.payment_method != PaymentMethod.CARD:
        raise CardError(f"{order} is not paid for by card.")
    if order.status == UNPAID and not order.total:
        pay_unpaid(order=order)
    elif order.status == UNPAID and not order.card_session:
        created = api.create_session(order)
        # Only a stored session's address is given out, so an order cannot be paid twice.
        stored = Order.objects.filter(pk=order.pk, status=UNPAID, card_session="").update(card_session=created.id)
        if stored and created.url:
            order.card_session = created.id
            return created.url
    order.refresh_from_db()
    session = reconcile(order=order) if order.status == UNPAID else None
    if order.status == Order.Status.CANCELLED:
        raise CardError(f"{order} has been cancelled, so it can no longer be paid for.")
    if order.status != UNPAID:
        return order.get_absolute_url()
    if not session:
        raise CardError("Stripe no longer knows this payment. Please order again.")
    if not session.url:
        raise CardError("Your payment is still on its way from the bank. There is no need to pay again.")
    return session.url


def refund(*, order: Order, amount: Decimal) -> Refund:
    payment = Payment.objects.filter(order=order).exclude(reference="").first()
    if not payment:
        raise CardError(f"{order} has no card payment to refund.")
    known = set(order.refunds.values_list("reference", flat=True))
    earlier = copy_refunds(order=order, payment=payment.reference)
    if any(each.id not in known and each.status not in FAILED for each in earlier):
        # It may be this very refund, from a try whose answer was lost.
        raise CardError(f"Stripe had a refund that {order} did not show. It does now: check it before refunding more.")
    order.refresh_from_db()
    try:
        check_refund(order=order, amount=amount)
        made = api.create_refund(
            payment=payment.reference, amount=to_minor(amount, order.currency), earlier=len(earlier)
        )
    except PaymentRefused as refusal:
        raise CardError(str(refusal)) from refusal
    except StripeUnavailable as error:
        raise CardError("Stripe did not answer. Check the order's refunds in a minute before trying again.") from error
    if made.status in FAILED:
        raise CardError(f"Stripe could not make the refund: {getattr(made, 'failure_reason', made.status)}.")
    try:
        return record_refund(order=order, amount=amount, reference=made.id)
    except PaymentRefused as refusal:
        raise CardError(f"Stripe made the refund ({made.id}), but it could not be recorded. {refusal}") from refusal


def abandon(*, order: Order) -> None:
    """Close Stripe's page, cancel the order and release its stock. Raises CardError if the customer has paid."""
    order.refresh_from_db()
    session = reconcile(order=order)
    if not session:
        cancel_unpaid(order=order)
    elif session.status == "open":
        try:
            api.expire_session(session.id)
        except StripeUnavailable:
            raise
        except CardError:  # Stripe refuses if the customer has just finished paying
            if (session := reconcile(order=order)) and session.status == "open":
                raise
        else:
            cancel_unpaid(order=order)
    order.refresh_from_db()
    if order.status == UNPAID:
        raise CardError(f"A payment for {order} is on its way, so it cannot be cancelled until that arrives or fails.")
    if order.status != Order.Status.CANCELLED:
        raise CardError(f"{order} has been paid for, so it was not cancelled.")
