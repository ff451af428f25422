"""Plainly made-up customers, products and orders."""

from datetime import timedelta
from decimal import Decimal
from itertools import count

from django.contrib.auth.models import Group
from django.utils import timezone

from reviews.moderation import decide_reviews
from reviews.writing import submit_review
from shop.models import Category, Order, OrderLine, Payment, Product, Seller, User, Variant
from shop.payments import record_refund

PASSWORD = "only-for-tests-1"
serial = count(1)


def ago(**span):
    return timezone.now() - timedelta(**span)


def make_customer(**fields):
    n = next(serial)
    defaults = {"email": f"customer{n}@example.com", "display_name": f"Test customer {n}", "location": "GB"}
    return User.objects.create_user(password=PASSWORD, **defaults | {"joined_at": ago(days=100 + n % 200)} | fields)


def make_moderator():
    moderator = make_customer(is_staff=True)
    moderator.groups.add(Group.objects.get(name="Moderators"))
    return moderator


def make_product(*, price="20.00", stock=100, **fields):
    n = next(serial)
    defaults = {
        "name": f"Kettle {n}",
        "slug": f"kettle-{n}",
        "seller": Seller.objects.get_or_create(slug="test-seller", name="Test seller")[0],
        "category": Category.objects.get_or_create(slug="kitchen", name="Kitchen")[0],
    }
    product = Product.objects.create(**defaults | fields)
    Variant.objects.create(product=product, price=Decimal(price), stock=stock)
    return product


def make_paid_order(customer, product, *, at=None, **fields):
    at, variant = at or max(ago(days=9), customer.joined_at), product.variants.first()
    address = {"recipient": customer.display_name, "street": f"{customer.pk} Test Street", "city": "Testville"}
    order = Order.objects.create(
        customer=customer, status="paid", placed_at=at, total=variant.price, **address | {"country": "GB"} | fields
    )
    OrderLine.objects.create(
        order=order,
        product=product,
        variant=variant,
        seller=product.seller,
        product_name=product.name,
        unit_price=variant.price,
        quantity=1,
    )
    Payment.objects.create(order=order, amount=order.total, paid_at=at)
    return order


def refund_in_full(*, order):
    return record_refund(order=order, amount=order.total)


def post_review(product, *, author=None, stars=4, **fields):
    """Buy the product and review it. The review is scored when the transaction commits."""
    author = author or make_customer()
    make_paid_order(author, product)
    review = submit_review(author=author, product=product, stars=stars, **fields)
    review.refresh_from_db()
    return review


def approve_review(*, review, moderator):
    return decide_reviews(stamps={review.pk: review.stamp}, moderator=moderator, action="approve")[0]


def reject_review(*, review, moderator, reason):
    return decide_reviews(stamps={review.pk: review.stamp}, moderator=moderator, action="reject", reason=reason)[0]
