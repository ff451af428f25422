import runpy
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from decimal import Decimal
from threading import Barrier

import pytest
from django.db import connection

from shop.checkout import CheckoutRefused, place_order
from shop.models import CartLine, Discount, Mail, Order, Payment, Product, SavedAddress, ShippingMethod, TaxRate
from shop.payments import PaymentRefused, mark_paid
from tests.factories import make_customer, make_paid_order, make_product, refund_in_full
from tests.shop.shopping import ADDRESS, checkout_form, fill_cart
from tests.shop.stripe_stand_in import standing_in


@pytest.fixture
def stand_in(settings, monkeypatch):
    yield from standing_in(settings, monkeypatch)


def stock_of(product):
    return product.variants.get().stock


def all_at_once(checkouts):
    """Each checkout's order, or None if it was refused."""
    start = Barrier(len(checkouts))

    def attempt(checkout):
        start.wait()
        try:
            return place_order(**checkout)
        except CheckoutRefused:
            return None
        finally:
            connection.close()

    with ThreadPoolExecutor(len(checkouts)) as pool:
        return list(pool.map(attempt, checkouts))


def test_an_order_takes_stock_and_empties_the_cart(customer):
    kettle, mug = make_product(price="19.99", stock=5), make_product(price="0.10")
    order = place_order(**fill_cart(customer, kettle, mug, quantity=3))
    assert (order.total, order.status) == (Decimal("60.27"), "awaiting_payment")
    assert stock_of(kettle) == 2
    assert not CartLine.objects.exists()


def test_an_order_keeps_its_price_and_name_when_the_catalogue_changes(customer, client):
    kettle = make_product(price="20.00", name="Old kettle")
    order = place_order(**fill_cart(customer, kettle))
    kettle.variants.update(price=99)
    Product.objects.update(name="New kettle")
    page = client.get(order.get_absolute_url()).text
    assert "Old kettle" in page
    assert "1 × $20.00" in page


def test_twenty_parallel_buyers_of_the_last_unit_make_one_order(transactional_db):
    kettle = make_product(stock=1)
    orders = all_at_once([fill_cart(make_customer(), kettle) for _ in range(20)])
    assert orders.count(None) == 19
    assert (Order.objects.count(), stock_of(kettle)) == (1, 0)


def test_carts_filled_in_opposite_orders_do_not_deadlock(transactional_db):
    products = [make_product(stock=10) for _ in range(3)]
    orders = all_at_once([fill_cart(make_customer(), *products[::step]) for step in (1, -1) * 4])
    assert None not in orders
    assert [stock_of(product) for product in products] == [2, 2, 2]


def test_simultaneous_clicks_give_one_order_and_one_charge(transactional_db, settings):
    settings.TEST_PAYMENTS = True
    kettle = make_product(stock=9)
    orders = all_at_once([fill_cart(make_customer(), kettle) | {"payment_method": "test"}] * 5)
    assert set(orders) == {Order.objects.get()}
    assert (Payment.objects.count(), stock_of(kettle)) == (1, 8)


def test_a_second_click_leads_to_the_same_order(customer, client):
    fill_cart(customer, make_product())
    form = checkout_form(client.get("/checkout/"))
    first, second = client.post("/checkout/", form), client.post("/checkout/", form)
    assert first.url == second.url == Order.objects.get().get_absolute_url()


def test_a_second_tab_cannot_order_the_same_cart_again(customer, client):
    fill_cart(customer, make_product())
    tabs = [checkout_form(client.get("/checkout/")) for _ in range(2)]
    assert [client.post("/checkout/", tab).url for tab in tabs] == [Order.objects.get().get_absolute_url(), "/cart/"]


def test_another_customers_token_does_not_give_up_their_order(customer):
    kettle = make_product()
    theirs = place_order(**fill_cart(make_customer(), kettle))
    with pytest.raises(CheckoutRefused):
        place_order(**fill_cart(customer, kettle) | {"token": theirs.checkout_token})


def test_a_price_that_changes_during_checkout_is_shown_before_anything_is_ordered(customer, client):
    kettle = make_product(price="20.00")
    fill_cart(customer, kettle)
    form = checkout_form(client.get("/checkout/"))
    kettle.variants.update(price=25)

    page = client.post("/checkout/", form)
    assert "from $20.00 to $25.00" in page.text
    assert not Order.objects.exists()

    client.post("/checkout/", checkout_form(page))
    assert Order.objects.get().total == 25


@pytest.mark.parametrize(
    "withdraw",
    [lambda p: p.variants.update(stock=1), lambda p: Product.objects.filter(pk=p.pk).update(is_listed=False)],
)
def test_one_unavailable_item_stops_the_whole_order(customer, withdraw):
    kettle, mug = make_product(stock=5), make_product(stock=5)
    checkout = fill_cart(customer, kettle, mug, quantity=2)
    withdraw(mug)
    with pytest.raises(CheckoutRefused, match=mug.name):
        place_order(**checkout)
    assert (Order.objects.count(), stock_of(kettle), CartLine.objects.count()) == (0, 5, 2)


def test_an_incomplete_address_orders_nothing(customer, client):
    fill_cart(customer, make_product())
    page = client.post("/checkout/", checkout_form(client.get("/checkout/"), street=" ", country="XX"))
    assert set(page.context["form"].errors) == {"street", "country"}
    assert not Order.objects.exists()


def test_a_real_shop_refuses_the_test_payment_in_the_service(customer, client, settings):
    settings.TEST_PAYMENTS = False
    checkout = fill_cart(customer, make_product())
    assert "test payment" not in client.get("/checkout/").text.lower()
    with pytest.raises(CheckoutRefused, match="not available"):
        place_order(**checkout | {"payment_method": "test"})


@pytest.mark.parametrize(
    ("phrase", "public_url", "enabled"),
    [
        ("no-money-changes-hands", "", True),
        ("no-money-changes-hands", "https://shop.example.com", False),
        ("true", "", False),
        ("", "", False),
    ],
)
def test_the_test_payment_needs_the_exact_phrase_and_no_public_address(monkeypatch, phrase, public_url, enabled):
    monkeypatch.setenv("CANDOR_DEMO", phrase)
    monkeypatch.setenv("PUBLIC_URL", public_url)
    assert runpy.run_path("shop/project/settings.py")["TEST_PAYMENTS"] is enabled


@pytest.mark.parametrize("url", ["/", "/cart/", "/accounts/login/", "/no-such-page/"])
@pytest.mark.parametrize("enabled", [True, False])
def test_a_banner_says_when_payments_are_tests(db, client, settings, url, enabled):
    settings.TEST_PAYMENTS = enabled
    assert ("no money changes hands" in client.get(url).text) is enabled


def test_a_bank_transfer_shows_how_to_pay_until_it_is_paid(customer, client, settings):
    settings.BANK_DETAILS = "Test Bank 0000"
    order = place_order(**fill_cart(customer, make_product()))
    assert "Test Bank 0000" in client.get(order.get_absolute_url()).text
    mark_paid(order=order)
    assert "Test Bank 0000" not in client.get(order.get_absolute_url()).text


def test_an_order_is_paid_once_and_refunded_once_and_each_is_announced(customer, history_changes):
    order = place_order(**fill_cart(customer, make_product(price="20.00")))
    with pytest.raises(PaymentRefused):
        refund_in_full(order=order)
    for step in (mark_paid, refund_in_full):
        assert step(order=order).amount == 20
        with pytest.raises(PaymentRefused):
            step(order=order)
    assert history_changes == [customer.pk, customer.pk]


def test_customers_see_only_their_own_orders(customer, client):
    kettle = make_product()
    mine, theirs = make_paid_order(customer, kettle), make_paid_order(make_customer(), kettle)
    assert list(client.get("/orders/").context["page"]) == [mine]
    assert client.get(theirs.get_absolute_url()).status_code == 404


def test_a_code_with_three_uses_gives_ten_parallel_buyers_three_orders(transactional_db):
    Discount.objects.create(code="FEW", percent=10, most_uses=3)
    orders = all_at_once([fill_cart(make_customer(), make_product(), discount_code="few") for _ in range(10)])
    assert (orders.count(None), Order.objects.count(), Discount.objects.get().uses) == (7, 3, 3)


@pytest.mark.parametrize("method", ["bank_transfer", "on_delivery"])
def test_a_shop_with_no_set_up_takes_an_order_and_confirms_it_once(customer, client, method):
    fill_cart(customer, make_product(price="20.00"))
    form = checkout_form(client.get("/checkout/"), payment_method=method)
    client.post("/checkout/", form)
    assert "<b>$20.00</b>" in client.post("/checkout/", form, follow=True).text
    assert Mail.objects.get().key == f"order_confirmed {Order.objects.get().pk}"


def test_an_order_stands_while_mail_is_down_and_its_confirmation_waits(transactional_db, monkeypatch):
    def down(*args):
        raise ConnectionRefusedError

    monkeypatch.setattr("django.core.mail.backends.locmem.EmailBackend.send_messages", down)
    order = place_order(**fill_cart(make_customer(), make_product()))
    assert Order.objects.get() == order
    assert Mail.objects.get().sent_at is None


def test_a_country_that_changes_the_total_is_shown_before_anything_is_ordered(customer, client):
    TaxRate.objects.create(country="DE", name="VAT", percent=19)
    fill_cart(customer, make_product(price="100.00"))
    page = client.post("/checkout/", checkout_form(client.get("/checkout/"), country="DE"))
    assert "$119.00" in page.text
    assert not Order.objects.exists()
    assert "VAT (19%)" in client.post("/checkout/", checkout_form(page, country="DE"), follow=True).text
    assert Order.objects.get().total == 119


def test_updating_the_total_keeps_what_was_typed_and_orders_nothing(customer, client):
    Discount.objects.create(code="TEN", percent=10)
    ShippingMethod.objects.create(name="Post", price=3)
    express = ShippingMethod.objects.create(name="Express", price=9)
    fill_cart(customer, make_product(price="50.00"))
    choices = {"discount_code": "ten", "shipping_method": express.pk}
    page = client.post("/checkout/", checkout_form(client.get("/checkout/"), update="", city="", **choices))
    assert "$54.00" in page.text
    assert ADDRESS.street in page.text
    assert not page.context["form"].errors
    client.post("/checkout/", checkout_form(page, **choices))
    assert (Order.objects.get().total, Order.objects.get().shipping_name) == (54, "Express")


def test_trying_code_after_code_is_limited(customer, client):
    assert [client.post("/checkout/", {"discount_code": n + 1}).status_code for n in range(31)][-2:] == [302, 429]


def test_a_card_order_goes_to_stripe_and_can_be_paid_from_its_page(customer, client, stand_in):
    fill_cart(customer, make_product())
    sent = client.post("/checkout/", checkout_form(client.get("/checkout/"), payment_method="card"))
    page = Order.objects.get().get_absolute_url()
    assert sent.url.startswith(f"{stand_in.url}/pay/")
    assert not Mail.objects.exists()
    assert "Pay now" in client.get(page).text
    assert client.post(f"{page}pay/").url == sent.url
    client.force_login(make_customer())
    assert client.post(f"{page}pay/").status_code == 404


def test_a_card_order_waits_when_stripe_refuses(customer, client, stand_in, settings):
    settings.STRIPE_SECRET_KEY = "sk_test_wrong"
    fill_cart(customer, make_product())
    page = client.post("/checkout/", checkout_form(client.get("/checkout/"), payment_method="card"), follow=True)
    assert "could not open the card payment page" in page.text
    assert "Pay now" in page.text


def test_a_saved_address_is_kept_once_and_offered_next_time(customer, client):
    for street in ("1 First Street", "2 Second Street", "2 Second Street"):
        fill_cart(customer, make_product())
        client.post("/checkout/", checkout_form(client.get("/checkout/"), street=street, save_address="on"))
    _, older = customer.addresses.all()
    fill_cart(customer, make_product())
    assert 'value="2 Second Street"' in client.get("/checkout/").text
    assert 'value="1 First Street"' in client.post("/checkout/", {"saved": older.pk}).text


def test_customers_edit_and_remove_only_their_own_addresses(customer, client):
    theirs = SavedAddress.objects.create(customer=make_customer(), **asdict(ADDRESS))
    for action in ("", "remove/"):
        assert client.post(f"/accounts/addresses/{theirs.pk}/{action}", asdict(ADDRESS)).status_code == 404
    client.post("/accounts/addresses/", asdict(ADDRESS))
    client.post(f"/accounts/addresses/{customer.addresses.get().pk}/", asdict(ADDRESS) | {"city": "Newtown"})
    assert "Newtown" in client.get("/accounts/addresses/").text
    client.post(f"/accounts/addresses/{customer.addresses.get().pk}/remove/")
    assert SavedAddress.objects.get() == theirs
