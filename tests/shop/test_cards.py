import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest
from django.db import connection
from django.test import Client
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from shop.cards.amounts import from_minor, to_minor
from shop.cards.gateway import CardError, abandon, payment_url, refund
from shop.cards.tasks import settle
from shop.checkout import place_order
from shop.models import Mail, Order, Payment, Refund, Variant
from shop.payments import cancel_order, mark_paid
from tests.factories import ago, make_customer, make_product
from tests.shop.shopping import fill_cart
from tests.shop.stripe_stand_in import signed, standing_in

COMPLETED, EXPIRED = "checkout.session.completed", "checkout.session.expired"


@pytest.fixture
def stand_in(settings, monkeypatch):
    yield from standing_in(settings, monkeypatch)


@pytest.fixture
def placed(stand_in, customer):
    """An order for 19.99, holding one of five in stock."""
    make_customer(is_staff=True, is_superuser=True, email="owner@example.com")
    return place_order(**fill_cart(customer, make_product(price="19.99", stock=5)) | {"payment_method": "card"})


@pytest.fixture
def order(placed):
    payment_url(order=placed)
    return placed


@pytest.fixture
def payment(stand_in, order):
    session = stand_in.pay(order.card_session)
    deliver(COMPLETED, session)
    return session["payment_intent"]


def deliver(kind, subject, **signing):
    return (
        Client(enforce_csrf_checks=True).post(reverse("card_webhook"), **signed(kind, subject, **signing)).status_code
    )


def state():
    return Order.objects.get().status, Variant.objects.get().stock


def refunded():
    return [str(each.amount) for each in Refund.objects.order_by("pk")]


def told(words):
    return sorted(Mail.objects.filter(subject__contains=words).values_list("to", flat=True))


@pytest.mark.parametrize(
    ("amount", "currency", "minor"),
    [
        ("19.99", "USD", 1999),
        ("500", "JPY", 500),
        ("5", "ISK", 500),
        ("5", "UGX", 500),
        ("10.45", "HUF", 1045),
        ("5.12", "KWD", 5120),
    ],
)
def test_amounts_follow_stripes_rules_for_each_currency(amount, currency, minor):
    assert to_minor(Decimal(amount), currency) == minor
    assert from_minor(minor, currency.lower()) == Decimal(amount)


@given(st.decimals("0", "999999", places=2), st.sampled_from(["USD", "JPY", "ISK", "KWD"]))
def test_an_amount_is_sent_exactly_or_refused(amount, currency):
    if currency in ("JPY", "ISK") and amount != int(amount):
        with pytest.raises(CardError, match="multiple of 1"):
            to_minor(amount, currency)
    else:
        assert from_minor(to_minor(amount, currency), currency) == amount


def test_a_second_click_gets_the_same_page(stand_in, placed):
    assert payment_url(order=placed) == payment_url(order=placed)
    assert [(s["amount_total"], s["currency"]) for s in stand_in.sessions.values()] == [(1999, "usd")]


def test_a_free_order_is_paid_without_stripe(stand_in, placed):
    Order.objects.update(total=0)
    assert payment_url(order=placed) == placed.get_absolute_url()
    assert (state(), stand_in.sessions) == (("paid", 4), {})


def test_a_refusal_names_its_cause_but_never_the_key(placed, settings):
    Order.objects.update(total="0.10")
    with pytest.raises(CardError, match="at least 50 cents"):
        payment_url(order=placed)
    settings.STRIPE_SECRET_KEY = "sk_test_wrong"
    with pytest.raises(CardError, match=r"^Stripe does not accept this shop's key, so cards are not working\.$"):
        payment_url(order=placed)


def test_repeated_and_stale_events_leave_one_payment(stand_in, order):
    session = stand_in.pay(order.card_session)
    stale = session | {"status": "expired", "payment_status": "unpaid"}
    assert [deliver(COMPLETED, session), deliver(COMPLETED, session), deliver(EXPIRED, stale)] == [200] * 3
    assert state() == ("paid", 4)
    assert Payment.objects.get().reference == session["payment_intent"]


@pytest.mark.parametrize("signing", [{"secret": "whsec_other"}, {"age": 600}])
def test_a_wrong_or_old_signature_is_refused(stand_in, order, signing):
    assert deliver(COMPLETED, stand_in.pay(order.card_session), **signing) == 400
    assert state() == ("awaiting_payment", 4)


def test_there_is_no_webhook_without_a_secret(stand_in, settings, db):
    settings.STRIPE_WEBHOOK_SECRET = ""
    assert deliver(COMPLETED, {}, secret="") == 404


def test_another_shops_events_are_acknowledged_and_ignored(stand_in, order):
    ours = stand_in.sessions[order.card_session]
    for reference in (None, "17", ours["client_reference_id"]):
        stand_in.sessions["cs_theirs"] = ours | {"id": "cs_theirs", "client_reference_id": reference}
        theirs = stand_in.pay("cs_theirs")
        assert deliver(COMPLETED, theirs) == 200
        assert deliver("refund.created", stand_in.refund(theirs["payment_intent"], 100)) == 200
    assert (state(), refunded(), len(stand_in.refunds)) == (("awaiting_payment", 4), [], 3)


def test_coming_back_pays_the_order_only_if_stripe_agrees(stand_in, order, client):
    back = stand_in.sessions[order.card_session]["success_url"]
    assert "not been confirmed" in client.get(back, follow=True).text
    stand_in.pay(order.card_session)
    assert "has been received" in client.get(back, follow=True).text
    assert state() == ("paid", 4)


@pytest.mark.django_db(transaction=True)
def test_events_at_the_moment_of_the_customers_return_make_one_payment(stand_in, order, client):
    session = stand_in.pay(order.card_session)
    stand_in.refund(session["payment_intent"], 500)

    def arrive(n):
        try:
            return deliver(COMPLETED, session) if n else client.get(session["success_url"]).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(5) as pool:
        assert list(pool.map(arrive, range(5))) == [302, 200, 200, 200, 200]
    assert (state(), Payment.objects.count(), refunded(), len(stand_in.refunds)) == (("paid", 4), 1, ["5.00"], 1)


@pytest.mark.parametrize(
    ("outcome", "after"), [("succeeded", ("paid", 4)), ("requires_payment_method", ("cancelled", 5))]
)
def test_a_delayed_payment_holds_its_stock_until_the_bank_answers(stand_in, order, outcome, after):
    deliver(COMPLETED, stand_in.pay(order.card_session, "processing"))
    Order.objects.update(placed_at=ago(days=3))
    settle()
    for attempt in (abandon, payment_url):
        with pytest.raises(CardError, match="on its way"):
            attempt(order=order)
    assert state() == ("awaiting_payment", 4)
    kind = "succeeded" if outcome == "succeeded" else "failed"
    deliver(f"checkout.session.async_payment_{kind}", stand_in.pay(order.card_session, outcome))
    assert state() == after


def test_expiry_releases_stock_once(stand_in, order):
    for _ in range(2):
        deliver(EXPIRED, stand_in.expire(order.card_session))
    assert state() == ("cancelled", 5)


def test_abandoning_closes_stripes_page(stand_in, order):
    abandon(order=order)
    assert (state(), stand_in.sessions[order.card_session]["status"]) == (("cancelled", 5), "expired")
    with pytest.raises(CardError, match="cancelled"):
        payment_url(order=order)


def test_a_payment_during_abandonment_wins(stand_in, order):
    stand_in.before_post = lambda: stand_in.pay(order.card_session)
    with pytest.raises(CardError, match="has been paid"):
        abandon(order=order)
    assert state() == ("paid", 4)


@pytest.mark.parametrize("wrong", [{"amount": 1998}, {"currency": "eur"}])
def test_the_wrong_money_buys_nothing_and_goes_back(stand_in, order, wrong):
    deliver(COMPLETED, stand_in.pay(order.card_session, **wrong))
    assert state() == ("cancelled", 5)
    assert [each["amount"] for each in stand_in.refunds] == [wrong.get("amount", 1999)]


def test_a_payment_for_a_cancelled_order_goes_back_once_and_both_sides_hear(stand_in, order, customer):
    cancel_order(order=order)
    session = stand_in.pay(order.card_session)
    settle()
    assert [each["amount"] for each in stand_in.refunds] == [1999]
    deliver(COMPLETED, session)
    assert told("being refunded") == [customer.email, "owner@example.com"]
    stand_in.refunds[0]["status"] = "failed"
    deliver("refund.failed", stand_in.refunds[0])
    assert (state(), len(stand_in.refunds), told("refund failed")) == (("cancelled", 5), 1, ["owner@example.com"])


def test_staff_hear_of_a_card_payment_for_an_order_paid_by_hand(stand_in, order):
    mark_paid(order=order)
    deliver(COMPLETED, stand_in.pay(order.card_session))
    assert (told("paid twice"), stand_in.refunds) == (["owner@example.com"], [])


def test_refunds_add_up_to_the_payment_and_no_more(stand_in, order, payment):
    for amount in ("5.00", "5.00", "9.99"):
        refund(order=order, amount=Decimal(amount))
        deliver("refund.created", stand_in.refunds[-1])
    with pytest.raises(CardError, match="no payment to refund"):
        refund(order=order, amount=Decimal("0.01"))
    assert [each["amount"] for each in stand_in.refunds] == [500, 500, 999]
    assert (state()[0], refunded()) == ("refunded", ["5.00", "5.00", "9.99"])


def test_a_dashboard_refund_that_overtakes_its_payment_is_recorded(stand_in, order):
    session = stand_in.pay(order.card_session)
    deliver("refund.created", stand_in.refund(session["payment_intent"], 1999))
    assert state()[0] == "refunded"
    deliver(COMPLETED, session)
    assert (state()[0], refunded()) == ("refunded", ["19.99"])


def test_a_refund_that_fails_later_is_withdrawn_and_can_be_made_again(stand_in, order, payment):
    stand_in.refund_status = "pending"
    refund(order=order, amount=order.total)
    created = dict(stand_in.refunds[0])
    stand_in.refunds[0] |= {"status": "failed", "failure_reason": "lost_or_stolen_card"}
    deliver("refund.failed", stand_in.refunds[0])
    deliver("refund.created", created)
    assert (state()[0], refunded(), told("refund failed")) == ("paid", [], ["owner@example.com"])
    assert refund(order=order, amount=order.total).reference == stand_in.refunds[1]["id"]


def test_a_refund_that_fails_at_once_is_not_recorded(stand_in, order, payment):
    stand_in.refund_status = "failed"
    with pytest.raises(CardError, match="could not make"):
        refund(order=order, amount=order.total)
    assert refunded() == []


def test_retrying_a_refund_whose_answer_was_lost_does_not_pay_twice(stand_in, order, payment, monkeypatch):
    monkeypatch.setattr("shop.cards.api.TIMEOUT", 0.4)
    stand_in.post_delay = 2
    for complaint in ("did not answer", "did not show"):
        with pytest.raises(CardError, match=complaint):
            refund(order=order, amount=Decimal(5))
    assert (len(stand_in.refunds), refunded()) == (1, ["5.00"])


def test_an_outage_loses_no_payment(stand_in, order):
    session, stand_in.is_down = stand_in.pay(order.card_session), True
    Order.objects.update(placed_at=ago(hours=5))
    assert deliver(COMPLETED, session) == 503
    settle()
    assert state() == ("awaiting_payment", 4)
    stand_in.is_down = False
    settle()
    assert state() == ("paid", 4)


def test_an_order_that_never_reached_stripe_holds_its_stock_for_an_hour(stand_in, placed):
    stand_in.is_down = True
    with pytest.raises(CardError, match="not answering"):
        payment_url(order=placed)
    for minutes, expected in [(59, ("awaiting_payment", 4)), (61, ("cancelled", 5))]:
        Order.objects.update(placed_at=ago(minutes=minutes))
        settle()
        assert state() == expected


@pytest.mark.parametrize("ending", ["expired", "unknown"])
def test_the_sweep_releases_stock_when_no_event_came(stand_in, order, ending):
    Order.objects.update(placed_at=ago(minutes=61))
    settle()
    assert state() == ("awaiting_payment", 4)
    (stand_in.expire if ending == "expired" else stand_in.sessions.pop)(order.card_session)
    settle()
    assert state() == ("cancelled", 5)


def test_the_sdk_is_not_loaded_until_a_card_is_used():
    code = (
        "import django, sys; django.setup(); import shop.project.urls, shop.cards.tasks; print('stripe' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
