"""Everything that is asked of Stripe. None of it belongs in a transaction, which would hold its locks while waiting.

The SDK is imported on first use, so that a shop without cards never loads it.
"""

from __future__ import annotations

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import TYPE_CHECKING

from django.conf import settings
from django.urls import reverse

from shop.cards.amounts import to_minor
from shop.cards.errors import CardError, StripeUnavailable
from shop.models import Order

if TYPE_CHECKING:
    from stripe import Event, Refund, StripeClient
    from stripe.checkout import Session

logger = logging.getLogger(__name__)
ADDRESS = "https://api.stripe.com"
TIMEOUT = 6  # seconds for each try; a customer is waiting
RETRIES = 1
TIME_TO_PAY = timedelta(hours=1)  # Stripe allows from 30 minutes to 24 hours


def create_session(order: Order) -> Session:
    # Stripe replays its first answer to a key, even a failure, and wants the same parameters: both last a minute.
    minute = int(time.time()) // 60 * 60
    name, amount = f"{settings.SHOP_NAME} order {order.pk}", to_minor(order.total, order.currency)
    with _stripe() as client:
        return client.v1.checkout.sessions.create(
            {
                "mode": "payment",
                "client_reference_id": str(order.checkout_token),
                # One line, so that Stripe does no sums of its own on tax, shipping or discounts.
                "line_items": [
                    {
                        "quantity": 1,
                        "price_data": {
                            "currency": order.currency.lower(),
                            "unit_amount": amount,
                            "product_data": {"name": name},
                        },
                    }
                ],
                "adaptive_pricing": {"enabled": False},
                "payment_intent_data": {"description": name},
                "expires_at": minute + int(TIME_TO_PAY.total_seconds()),
                "success_url": settings.SITE_URL + reverse("card_return", args=[order.pk]),
                "cancel_url": settings.SITE_URL + order.get_absolute_url(),
                **({"customer_email": order.customer.email} if order.customer else {}),
            },
            {"idempotency_key": f"session-{order.checkout_token}-{minute}"},
        )


def session_of(order: Order) -> Session | None:
    """None if the order has none, or none that this account knows, as after going from test keys to live ones."""
    if not order.card_session:
        return None
    from stripe import InvalidRequestError

    with _stripe() as client:
        try:
            return client.v1.checkout.sessions.retrieve(order.card_session, {"expand": ["payment_intent"]})
        except InvalidRequestError as error:
            if error.code == "resource_missing":
                return None
            raise


def session_paid_by(payment: str) -> Session | None:
    with _stripe() as client:
        return next(iter(client.v1.checkout.sessions.list({"payment_intent": payment}).data), None)


def expire_session(session: str) -> None:
    with _stripe() as client:
        client.v1.checkout.sessions.expire(session)


def refunds_of(payment: str) -> list[Refund]:
    """Oldest first."""
    with _stripe() as client:
        return list(client.v1.refunds.list({"payment_intent": payment, "limit": 100}).auto_paging_iter())[::-1]


def create_refund(*, payment: str, amount: int, earlier: int) -> Refund:
    """`earlier` counts the payment's refunds so far, so that two clicks at once make one refund."""
    with _stripe() as client:
        return client.v1.refunds.create(
            {"payment_intent": payment, "amount": amount}, {"idempotency_key": f"refund-{payment}-{earlier}-{amount}"}
        )


def signed_event(*, body: bytes, signature: str) -> Event:
    """Raises ValueError unless Stripe signed the body in the last five minutes."""
    from stripe import SignatureVerificationError, Webhook

    try:
        return Webhook.construct_event(body, signature, settings.STRIPE_WEBHOOK_SECRET)
    except SignatureVerificationError as error:
        raise ValueError("The signature is missing, too old, or not made with STRIPE_WEBHOOK_SECRET.") from error


@contextmanager
def _stripe() -> Iterator[StripeClient]:
    if not settings.STRIPE_SECRET_KEY:
        raise CardError("This shop is not set up to take cards.")
    import stripe

    http = stripe.RequestsClient(timeout=TIMEOUT)
    try:
        yield stripe.StripeClient(
            settings.STRIPE_SECRET_KEY, base_addresses={"api": ADDRESS}, max_network_retries=RETRIES, http_client=http
        )
    except stripe.StripeError as error:
        logger.warning("A request to Stripe failed: %s", error)
        if isinstance(error, stripe.APIConnectionError | stripe.APIError | stripe.RateLimitError):
            raise StripeUnavailable("Stripe, which handles cards, is not answering. Please try again soon.") from error
        if isinstance(error, stripe.AuthenticationError | stripe.PermissionError):  # these quote part of the key
            raise CardError("Stripe does not accept this shop's key, so cards are not working.") from error
        raise CardError(f"Stripe refused: {error.user_message}") from error
    finally:
        http.close()
