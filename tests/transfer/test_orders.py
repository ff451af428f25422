import re
from datetime import UTC, datetime
from decimal import Decimal

import pytest
from django.urls import reverse

from reviews.models import Review
from shop.cards.settling import settle_orders
from shop.files.sheets import BadFile
from shop.models import Mail, Order, OrderLine, Payment, Product, Refund, User
from tests.factories import PASSWORD, ago, make_customer, make_paid_order, make_product
from transfer.exports import as_csv
from transfer.exports.orders import rows
from transfer.importing import Options
from transfer.orders import import_orders
from transfer.products import import_products
from transfer.reviews import import_reviews

HEADER = (
    "Name,Email,Financial Status,Paid at,Fulfillment Status,Total,Refunded Amount,Created at,Payment Method,"
    "Lineitem quantity,Lineitem name,Lineitem price\n"
)
ORDERS = HEADER + (
    "#1,Ann@example.com,partially_refunded,2024-03-02 10:00:00 -0400,fulfilled,25.00,5.00,2024-03-01,,2,Mug - Red,10\n"
    "#1,,,,,,,2024-03-01,,1,Mug - Blue,5\n"
    "#2,,pending,,unfulfilled,20.00,0,2024-03-05,Shopify Payments,1,Teapot,20\n"
    "#3,ann@example.com,refunded,2024-03-06,unfulfilled,20.00,20.00,2024-03-06,,1,Teapot,20\n"
    "#4,,voided,,unfulfilled,20.00,0,2024-03-07,,1,Teapot,20\n"
)


@pytest.fixture
def run(db, tmp_path):
    def run(text, importer=import_orders):
        (path := tmp_path / "file.csv").write_text(text)
        return importer(path, Options())

    return run


def test_orders_keep_their_dates_and_states_and_touch_nothing_else(run, mailoutbox):
    teapot = make_product(name="Teapot", stock=7)
    summary = run(ORDERS)
    settle_orders()
    assert (str(summary), summary.placeholders) == ("4 orders, 5 lines", ["Mug - Red", "Mug - Blue"])
    statuses = Order.objects.order_by("pk").values_list("status", flat=True)
    assert list(statuses) == ["shipped", "awaiting_payment", "refunded", "cancelled"]
    first = Order.objects.get(imported_id="#1")
    assert first.payment.paid_at == first.refunds.get().refunded_at == datetime(2024, 3, 2, 14, tzinfo=UTC)
    assert (first.refundable, first.customer) == (20, User.objects.get(email="ann@example.com"))
    assert (teapot.variants.get().stock, Mail.objects.count(), mailoutbox) == (7, 0, [])
    assert str(run(ORDERS)) == "0 orders, 0 lines"


def test_staff_see_the_number_that_an_order_came_with(run, client):
    run(ORDERS)
    client.force_login(make_customer(is_staff=True, is_superuser=True))
    order = Order.objects.get(imported_id="#3")
    assert "<b>#3</b>" in client.get(reverse("admin:shop_order_change", args=[order.pk])).text


def test_every_bad_row_is_named_and_nothing_is_saved(run):
    with pytest.raises(BadFile) as refusal:
        run(ORDERS + "#5,nobody,paid,,,5,6,2024-03-08,,-1,Peg,5\n")
    assert refusal.value.problems == [
        "line 7, column Email: 'nobody' is not an email address",
        "line 7, column Lineitem quantity: '-1' is negative",
        "line 7, column Refunded Amount: '6' is more than was paid",
    ]
    assert not Order.objects.exists()


def test_another_shops_order_with_the_same_number_is_not_taken_for_a_repeat(run):
    run(ORDERS)
    with pytest.raises(BadFile, match="line 2, column Name: '#1' was imported before"):
        run(HEADER + "#1,,paid,,,5,0,2021-01-01,,1,Peg,5\n")


def test_a_later_catalogue_takes_over_the_placeholders(run):
    run(ORDERS)
    run("handle,name,variant,price\nmug,Mug,Red,10\nmug,,Blue,5\npot,Teapot,,20\n", import_products)
    assert sorted(Product.objects.values_list("slug", "is_listed")) == [("mug", True), ("pot", True)]
    lines = OrderLine.objects.values_list("product__slug", "variant__name")
    assert list(lines) == [("mug", "Red"), ("mug", "Blue"), *[("pot", "")] * 3]


@pytest.mark.parametrize(("year", "verified"), [(2025, True), (2023, False)])
def test_a_paid_order_verifies_a_review_that_was_written_after_it(run, year, verified):
    author, at = make_customer(email="ann@example.com"), datetime(year, 1, 1, tzinfo=UTC)
    Review.objects.create(author=author, product=make_product(name="Teapot"), stars=4, created_at=at)
    run(ORDERS)
    assert Review.objects.get().is_verified == verified


def test_a_customer_claims_their_account_by_resetting_the_password(run, client):
    run(ORDERS)
    assert not User.objects.get().has_usable_password()
    client.post(reverse("account_reset_password"), {"email": "ann@example.com"})
    link = re.search(r"https?://[^/]+(/\S+/key/\S+)", Mail.objects.get().body)[1]
    client.post(client.get(link).url, {"password1": PASSWORD, "password2": PASSWORD})
    assert User.objects.get().check_password(PASSWORD)


def test_an_export_imports_back_unchanged(run):
    run(ORDERS)
    extras = {"discount_amount": 2, "shipping_amount": 2, "tax_amount": Decimal("3.33"), "tax_included": True}
    product = make_product(name="=Kettle")
    own = make_paid_order(make_customer(), product, currency="EUR", payment_method="card", postcode="01234", **extras)
    for days in (3, 2):
        Refund.objects.create(order=own, amount=days, refunded_at=ago(days=days))
    text = "".join(as_csv(rows()))
    assert "'=Kettle" in text
    assert str(run(text)) == "0 orders, 0 lines"
    for model in (Refund, Payment, Order, User):
        model.objects.all().delete()
    assert str(run(text)) == "5 orders, 6 lines"
    assert "".join(as_csv(rows())) == text


@pytest.mark.parametrize("orders_first", [True, False])
@pytest.mark.parametrize(("placed_at", "verified"), [("2024-03-02 01:00", True), ("2024-03-02 23:30", False)])
def test_the_badge_does_not_depend_on_which_file_comes_first(run, orders_first, placed_at, verified):
    make_product(name="Teapot")
    orders = f"{HEADER}#1,ann@example.com,paid,,fulfilled,20,0,{placed_at},,1,Teapot,20\n"
    reviews = "product_name,rating,created_at,reviewer_email\nTeapot,4,2024-03-01 23:00,ann@example.com\n"
    for text, importer in [(orders, import_orders), (reviews, import_reviews)][:: 1 if orders_first else -1]:
        run(text, importer)
    assert Review.objects.get().is_verified == verified
