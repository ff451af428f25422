"""What ties one reviewer to another, stored as keyed hashes so that the database holds no address."""

import re
from contextlib import suppress

from django.utils.crypto import salted_hmac

from reviews.networks import network_of
from shop.models import Order


def keyed_hash(kind: str, value: str) -> str:
    return salted_hmac(f"reviews.identity.{kind}", value, algorithm="sha256").hexdigest()[:32] if value else ""


def network_hash(ip: str) -> str:
    with suppress(ValueError):
        return keyed_hash("network", network_of(ip))
    return ""


def address_hash(order: Order | None) -> str:
    """The same for one delivery address, however it is spaced, punctuated or capitalised."""
    if order is None or not order.street:
        return ""
    return keyed_hash("address", re.sub(r"\W", "", f"{order.street}{order.postcode or order.city}").casefold())
