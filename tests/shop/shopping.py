"""Steps that the shop's tests share."""

from dataclasses import asdict
from uuid import uuid4

from django.db import connection
from django.test.utils import CaptureQueriesContext

from shop.carts import add_to_cart
from shop.checkout import Address, Quote
from shop.models import Cart

ADDRESS = Address(recipient="Test customer", street="1 Test Street", city="Testville", postcode="T1", country="GB")


def fill_cart(customer, *products, quantity=1):
    """Put the products in the customer's cart, and return the arguments with which `place_order` buys it."""
    cart, _ = Cart.objects.get_or_create(customer=customer)
    for product in products:
        add_to_cart(cart=cart, variant=product.variants.first(), quantity=quantity)
    return {
        "customer": customer,
        "token": uuid4(),
        "agreed_quote": Quote(list(cart.lines.all())).fingerprint,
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
