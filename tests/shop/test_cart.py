import pytest

from shop.models import Cart, CartLine
from tests.factories import PASSWORD, make_customer, make_product
from tests.shop.shopping import fill_cart

pytestmark = pytest.mark.django_db


def post(client, action, product, quantity):
    return client.post(f"/cart/{action}/", {"variant": product.variants.get().pk, "quantity": quantity}, follow=True)


def contents(client):
    return {line.variant.product: line.quantity for line in client.get("/cart/").context["quote"].lines}


def test_a_visitor_adds_changes_and_removes_items(client):
    kettle, mug = make_product(), make_product()
    for product in (kettle, kettle, mug):
        post(client, "add", product, 2)
    assert contents(client) == {kettle: 4, mug: 2}
    post(client, "update", kettle, 1)
    post(client, "update", mug, 0)
    assert contents(client) == {kettle: 1}


def test_browsing_makes_no_cart(client):
    for url in ("/", "/cart/", make_product().get_absolute_url()):
        client.get(url)
    assert not Cart.objects.exists()


def test_a_visitors_cart_joins_their_own_when_they_sign_in(client):
    customer, kettle, mug, pan = make_customer(), make_product(), make_product(), make_product()
    fill_cart(customer, kettle, mug, quantity=5)
    post(client, "add", mug, 1)
    post(client, "add", pan, 2)
    client.post("/accounts/login/", {"login": customer.email, "password": PASSWORD})
    assert contents(client) == {kettle: 5, mug: 1, pan: 2}
    client.post("/accounts/logout/")
    assert contents(client) == {}


@pytest.mark.parametrize("quantity", [0, -1, 4, 10**30, "two", ""])
def test_a_quantity_that_cannot_be_sold_is_refused_with_a_message(client, quantity):
    page = post(client, "add", make_product(stock=3), quantity)
    assert "notice error" in page.text
    assert not CartLine.objects.exists()


def test_an_unlisted_product_cannot_be_added(client):
    assert "No longer for sale" in post(client, "add", make_product(is_listed=False), 1).text
    assert not CartLine.objects.exists()


def test_an_item_that_sold_out_blocks_checkout_until_it_is_removed(customer, client):
    kettle, mug = make_product(), make_product()
    fill_cart(customer, kettle, mug)
    mug.variants.update(stock=0)
    assert "Sold out" in client.get("/checkout/", follow=True).text
    post(client, "update", mug, 0)
    assert client.get("/checkout/").status_code == 200
