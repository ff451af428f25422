"""The sweep that stands in for webhooks that never came."""

import logging
from datetime import timedelta

from django.utils import timezone

from shop.cards.api import TIME_TO_PAY
from shop.cards.errors import CardError, StripeUnavailable
from shop.cards.reconciling import cancel_unpaid, reconcile
from shop.models import Order, PaymentMethod

logger = logging.getLogger(__name__)
# A session can start an hour after its order, last another, and so outlive a cancellation.
WATCH_CANCELLED = 2 * TIME_TO_PAY + timedelta(minutes=15)


def settle_orders() -> None:
    now = timezone.now()
    cards = Order.objects.filter(payment_method=PaymentMethod.CARD, imported_id="").order_by("placed_at")
    unpaid = cards.filter(status=Order.Status.AWAITING_PAYMENT)
    for order in unpaid.filter(card_session="", placed_at__lt=now - TIME_TO_PAY):
        cancel_unpaid(order=order)
    cancelled = cards.filter(status=Order.Status.CANCELLED, payment=None, placed_at__gt=now - WATCH_CANCELLED)
    for order in [*unpaid.exclude(card_session=""), *cancelled.exclude(card_session="")]:
        try:
            if not reconcile(order=order) and order.placed_at < now - TIME_TO_PAY:
                cancel_unpaid(order=order)
        except StripeUnavailable:
            return  # each of the others would wait as long for nothing
        except CardError as error:
            logger.warning("%s was not settled: %s", order, error)
