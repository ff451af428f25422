"""Steps that the shop's tests share."""

from dataclasses import asdict
from uuid import uuid4

from django.db import connection
from django.test.utils import CaptureQueriesContext

from shop.addresses import Address
from shop.carts import add_to_cart
from shop.models import Cart
from shop.pricing import quote_for

ADDRESS = Address(recipient="Test customer", street="1 Test Street", city="Testville", postcode="T1", country="GB")


def fill_cart(customer, *products, quantity=1, **choices):
    """Put the products in the customer's cart, and return the arguments with which `place_order` buys it."""
    cart, _ = Cart.objects.get_or_create(customer=customer)
    for product in products:
        add_to_cart(cart=cart, variant=product.variants.first(), quantity=quantity)
    quote = quote_for(lines=cart.lines.all(), customer=customer, country=ADDRESS.country, **choices)
    return {
        **choices,
        "customer": customer,
        "token": uuid4(),
        "agreed_quote": quote.fingerprint,
        "address": ADDRESS,
        "payment_method": "bank_transfer",
    }


def checkout_form(page, **changes):
    """What a browser would post from the checkout page."""
    shown = {"token": page.context["token"], "quote": page.context["quote"].fingerprint}
    return asdict(ADDRESS) | shown | {"payment_method": "bank_transfer"} | changes


def queries_for(client, url):
    with CaptureQueriesContext(connection) as queries:
        assert client.get(url).status_code == 200
    return len(queries)
