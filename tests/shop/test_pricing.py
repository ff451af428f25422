from decimal import Decimal

import pytest
from django.test import override_settings
from hypothesis import given
from hypothesis import settings as search
from hypothesis import strategies as st

from shop.checkout import CheckoutRefused, place_order
from shop.models import CartLine, Discount, Order, ShippingMethod, TaxRate, Variant
from shop.payments import cancel_order
from shop.pricing import Quote
from tests.factories import ago, make_product
from tests.shop.shopping import fill_cart

AMOUNTS, PERCENTS = st.decimals(0, 500, places=2), st.decimals(0, 100, places=2)


def buy(customer, price="50.00", **choices):
    return place_order(**fill_cart(customer, make_product(price=price), **choices))


@search(derandomize=True, max_examples=100, deadline=None)
@given(
    items=st.lists(st.tuples(AMOUNTS, st.integers(1, 99)), min_size=1, max_size=4),
    discount=st.builds(Discount, percent=PERCENTS) | st.builds(Discount, amount=AMOUNTS),
    shipping=st.builds(ShippingMethod, price=AMOUNTS, free_from=st.none() | AMOUNTS),
    tax=st.builds(TaxRate, percent=PERCENTS, on_shipping=st.booleans()),
    money=st.sampled_from([("USD", Decimal("0.01")), ("JPY", Decimal(1))]),
    included=st.booleans(),
)
def test_the_parts_are_whole_minor_units_and_add_up(items, discount, shipping, tax, money, included):
    currency, unit = money
    lines = [CartLine(variant=Variant(price=price), quantity=quantity) for price, quantity in items]
    with override_settings(CURRENCY=currency, PRICES_INCLUDE_TAX=included):
        order = Order(**Quote(lines, discount, shipping, tax).terms)
        goods = sum(line.total for line in lines)
    parts = [goods - order.discount_amount, order.shipping_amount, order.tax_amount]
    assert all(part >= 0 and part % unit == 0 for part in parts)
    assert order.total == sum(parts[:2] if included else parts)
    assert order.subtotal == goods
    untaxed = order.total - order.tax_amount - (0 if tax.on_shipping else order.shipping_amount)
    assert abs(untaxed * tax.percent / 100 - order.tax_amount) <= unit


@pytest.mark.parametrize(
    ("included", "on_shipping", "tax", "total"),
    [(False, True, "4.59", "27.53"), (False, False, "3.60", "26.54"), (True, True, "3.82", "22.94")],
)
def test_an_order_freezes_amounts_that_match_a_hand_calculation(customer, settings, included, on_shipping, tax, total):
    settings.PRICES_INCLUDE_TAX = included
    rules = [
        Discount.objects.create(code="TEN", percent=10),
        ShippingMethod.objects.create(name="Post", price="4.95"),
        TaxRate.objects.create(country="GB", percent=20, on_shipping=on_shipping),
    ]
    buy(customer, "19.99", discount_code=" ten ")
    for rule in rules:
        rule.delete()
    order = Order.objects.get()
    assert (order.discount_code, order.discount_amount, order.shipping_amount) == ("TEN", 2, Decimal("4.95"))
    assert (order.tax_amount, order.total) == (Decimal(tax), Decimal(total))


@pytest.mark.parametrize(("price", "shipping"), [("54.99", 4), ("55.00", 0)])
def test_shipping_is_free_from_the_threshold_after_the_discount(customer, price, shipping):
    Discount.objects.create(code="FIVE", amount=5)
    ShippingMethod.objects.create(name="Post", price=4, free_from=50, countries=["GB", "IE"])
    assert buy(customer, price, discount_code="FIVE").shipping_amount == shipping


def test_a_method_delivers_only_to_its_countries(customer):
    abroad = ShippingMethod.objects.create(name="France only", price=1, countries=["FR"])
    with pytest.raises(CheckoutRefused, match="do not deliver"):
        buy(customer)
    ShippingMethod.objects.create(name="Everywhere", price=9)
    with pytest.raises(CheckoutRefused, match="not available"):
        buy(customer, shipping_method=abroad.pk)
    assert buy(customer).shipping_name == "Everywhere"


@pytest.mark.parametrize("rule", [ShippingMethod, Discount])
def test_a_rule_that_changes_during_checkout_stops_the_order(customer, rule):
    ShippingMethod.objects.create(name="Post", price=4)
    Discount.objects.create(code="FIVE", amount=5)
    checkout = fill_cart(customer, make_product(price="50.00"), discount_code="FIVE")
    rule.objects.update(**{"price" if rule is ShippingMethod else "amount": 6})
    with pytest.raises(CheckoutRefused, match="changed"):
        place_order(**checkout)


@pytest.mark.parametrize(
    ("terms", "reason"),
    [
        ({"code": "OTHER"}, "do not know"),
        ({"starts_at": ago(days=-1)}, "do not know"),
        ({"ends_at": ago(days=1)}, "expired"),
        ({"most_uses": 0}, "used up"),
        ({"minimum": 51}, "at least 51.00 USD"),
    ],
)
def test_a_code_that_does_not_apply_says_why(customer, terms, reason):
    Discount.objects.create(**{"code": "TEN", "percent": 10} | terms)
    with pytest.raises(CheckoutRefused, match=reason):
        buy(customer, discount_code="TEN")


def test_a_code_for_one_use_each_comes_back_when_the_order_is_cancelled(customer):
    Discount.objects.create(code="HELLO", percent=10, once_per_customer=True)
    first = buy(customer, discount_code="HELLO")
    with pytest.raises(CheckoutRefused, match="already used"):
        buy(customer, discount_code="HELLO")
    cancel_order(order=first)
    assert buy(customer, discount_code="HELLO").discount.code == "HELLO"
    assert Discount.objects.get().uses == 1


def test_an_order_that_costs_nothing_is_paid_at_once(customer):
    Discount.objects.create(code="GIFT", amount=80)
    order = buy(customer, discount_code="GIFT")
    assert (order.total, order.discount_amount, order.status) == (0, 50, "paid")
