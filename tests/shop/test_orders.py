from decimal import Decimal

import pytest
from django.contrib.auth.models import Permission
from django.contrib.sessions.models import Session
from django.db import connection

from shop.cards import api, gateway
from shop.cards.reconciling import reconcile
from shop.checkout import place_order
from shop.models import Cart, Discount, Mail, Order, SavedAddress, Variant
from shop.payments import mark_paid
from shop.privacy import data_of
from shop.tasks import keep_house
from tests.factories import ago, make_customer, make_product
from tests.shop.shopping import fill_cart
from tests.shop.stripe_stand_in import standing_in

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _sign_in_as_owner(db, client):
    client.force_login(make_customer(is_staff=True, is_superuser=True))


@pytest.fixture
def stripe(settings, monkeypatch):
    yield from standing_in(settings, monkeypatch)


def ordered(method="bank_transfer"):
    """Two at 20.00, out of a stock of ten."""
    order = place_order(**fill_cart(make_customer(), make_product(stock=10), quantity=2) | {"payment_method": method})
    if method == "card":
        gateway.payment_url(order=order)
    return order


def step(client, order, name, **form):
    page = client.post(f"/admin/shop/order/{order.pk}/{name}/", form, follow=True)
    order.refresh_from_db()
    return page.text


def offered(client, order):
    return [name for name, _ in client.get(f"/admin/shop/order/{order.pk}/change/").context["steps"]]


def stock(order):
    return order.lines.get().variant.stock


def test_a_transfer_ships_only_once_paid_and_the_buyer_is_told_once(client):
    order = ordered()
    assert offered(client, order) == ["pay", "cancel"]
    assert "cannot be shipped" in step(client, order, "ship")
    step(client, order, "pay")
    assert offered(client, order) == ["ship", "refund"]
    for tracking in ("Post A&B 1", "Post 2"):
        step(client, order, "ship", tracking=tracking)
    assert "Tracking: Post A&B 1" in Mail.objects.get(subject__contains="on its way").body
    assert "Refund it instead" in step(client, order, "cancel")


def test_pay_on_delivery_ships_before_it_is_paid(client):
    order = ordered("on_delivery")
    step(client, order, "ship")
    assert offered(client, order) == ["pay", "cancel"]
    step(client, order, "pay")
    assert (order.status, order.payment.amount) == ("shipped", 40)


def test_cancelling_twice_restocks_once(client):
    order = ordered()
    for _ in range(2):
        step(client, order, "cancel")
    assert (order.status, stock(order)) == ("cancelled", 10)


def test_a_refund_submitted_twice_is_made_once_and_the_rest_can_follow(client):
    order = ordered()
    mark_paid(order=order)
    for _ in range(2):
        step(client, order, "refund", amount="15", attempt=0)
    assert (order.status, order.refundable, stock(order)) == ("paid", 25, 8)
    for bad in ("25.01", "0", "-1", "NaN", "a lot"):
        step(client, order, "refund", amount=bad, attempt=1, put_back="on")
    assert (order.refundable, stock(order)) == (25, 8)
    step(client, order, "refund", amount="25", attempt=1, put_back="on")
    assert (order.status, stock(order)) == ("refunded", 10)
    assert Mail.objects.filter(subject__contains="refund").count() == 2


def test_an_order_whose_stock_was_put_back_takes_it_again_to_ship(client):
    order = ordered("bank_transfer")
    mark_paid(order=order)
    step(client, order, "refund", amount="15", attempt=0, put_back="on")
    Variant.objects.update(stock=1)
    assert "too few are left" in step(client, order, "ship")
    assert (order.status, stock(order)) == ("paid", 1)
    Variant.objects.update(stock=10)
    step(client, order, "ship")
    assert (order.status, stock(order)) == ("shipped", 8)


def test_a_card_is_refunded_once_by_stripe_outside_any_transaction(transactional_db, client, stripe, monkeypatch):
    order, create_refund, was_atomic = ordered("card"), api.create_refund, []
    stripe.pay(order.card_session)
    reconcile(order=order)

    def watched(**terms):
        was_atomic.append(connection.in_atomic_block)
        return create_refund(**terms)

    monkeypatch.setattr(api, "create_refund", watched)
    stripe.is_down = True
    step(client, order, "refund", amount="12.50", attempt=0, put_back="on")
    assert (order.refundable, stock(order)) == (40, 8)
    stripe.is_down = False
    for _ in range(2):
        step(client, order, "refund", amount="12.50", attempt=1)
    assert ([each["amount"] for each in stripe.refunds], was_atomic) == ([1250], [False])
    assert order.refundable == Decimal("27.50")


def test_a_card_order_is_cancelled_at_stripe_and_never_marked_paid_by_hand(client, stripe):
    order = ordered("card")
    assert "only Stripe" in step(client, order, "pay")
    step(client, order, "cancel")
    assert (order.status, stripe.sessions[order.card_session]["status"]) == ("cancelled", "expired")


def test_staff_who_only_view_can_neither_act_nor_erase(client):
    order, clerk = ordered(), make_customer(is_staff=True)
    clerk.user_permissions.set(Permission.objects.filter(codename__in=["view_order", "view_user"]))
    client.force_login(clerk)
    steps = [f"order/{order.pk}/{name}" for name in ("pay", "ship", "cancel", "refund")]
    assert {client.post(f"/admin/shop/{p}/").status_code for p in [*steps, f"user/{order.customer_id}/erase"]} == {403}


def test_orders_are_found_by_number_or_email(client):
    order, _ = ordered(), ordered()
    for term in (order.pk, order.customer.email.upper()):
        assert list(client.get("/admin/shop/order/", {"q": term}).context["cl"].result_list) == [order]


def test_erasing_a_customer_cancels_unpaid_orders_and_leaves_no_address(client):
    order = ordered()
    buyer = order.customer
    Order.objects.update(tracking="Post 1")
    buyer.addresses.create(recipient="Test friend", street="2 Test Street", city="Testville", country="GB")
    assert "2 Test Street" in [address["street"] for address in data_of(buyer)["addresses"]]
    assert buyer.email in client.get(f"/admin/shop/user/{buyer.pk}/erase/").text
    client.post(f"/admin/shop/user/{buyer.pk}/erase/")
    assert Order.objects.values_list("status", "customer", "street", "tracking").get() == ("cancelled", None, "", "")
    assert (stock(order), SavedAddress.objects.count(), Mail.objects.count()) == (10, 0, 0)


def test_only_transfers_unpaid_after_fourteen_days_expire():
    late, last_day, paid, on_delivery = ordered(), ordered(), ordered(), ordered("on_delivery")
    mark_paid(order=paid)
    Order.objects.update(placed_at=ago(days=16))
    Order.objects.filter(pk=last_day.pk).update(placed_at=ago(days=14))
    keep_house()
    assert list(Order.objects.filter(status="cancelled")) == [late]
    assert (stock(late), stock(on_delivery)) == (10, 8)


def test_only_old_visitors_carts_and_ended_sessions_are_purged():
    Cart.objects.create(changed_at=ago(days=60))
    kept = {Cart.objects.create(), Cart.objects.create(customer=make_customer(), changed_at=ago(days=60))}
    Session.objects.create(session_key="ended", expire_date=ago(days=1))
    keep_house()
    assert set(Cart.objects.all()) == kept
    assert Session.objects.get().session_key != "ended"


def test_a_discount_code_is_added_and_edited(client):
    client.post("/admin/shop/discount/add/", {"code": "spring", "percent": 10, "minimum": 0})
    client.post(
        f"/admin/shop/discount/{Discount.objects.get().pk}/change/", {"code": "spring", "amount": 5, "minimum": 0}
    )
    assert Discount.objects.values_list("code", "percent", "amount").get() == ("SPRING", None, 5)
