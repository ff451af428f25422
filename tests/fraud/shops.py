"""Shop histories written straight to the database, as a fixture would be."""

import csv
import io
import random
from datetime import timedelta

from django.utils import timezone

from fraud import tasks
from fraud.models import Assessment
from fraud.slow_tasks import groups
from reviews.models import Decision, Review, State
from shop.models import Category, NameChange, Order, Refund
from tests.factories import ago, make_customer, make_moderator, make_paid_order, make_product

PRAISE = "Best kettle I have ever owned, it boils in no time and looks wonderful, so everyone should buy one today."
WORDS = "lid handle spout boils quickly quietly leaks sturdy light heavy after week month the a is and but very".split()


def fill_at_random(*, customers, products, reviews, seed=0):
    """Pending reviews with something in every column that the scorer reads."""
    rng, moderator = random.Random(seed), make_moderator()
    categories = [Category.objects.create(name=name, slug=f"{name}-{seed}") for name in ("garden", "audio")]
    goods = [make_product(category=rng.choice(categories)) for _ in range(products)]
    people = []
    for _ in range(customers):
        joined = ago(days=rng.choice([30, 30, 200]), minutes=rng.randrange(300))
        person = make_customer(joined_at=joined, email_confirmed_at=rng.choice([None, joined]))
        person.interests.set(rng.sample(categories, rng.randrange(2)))
        for _ in range(rng.choice([0, 0, 1, 3])):
            NameChange.objects.create(user=person, old_name="a", new_name="b", changed_at=ago(days=rng.randrange(30)))
        people.append(person)
    texts = ["", "Fine", *(" ".join(rng.choices(WORDS, k=25)) for _ in range(20))]
    for person, product in rng.sample([(person, product) for person in people for product in goods], reviews):
        at = ago(days=rng.choice([29, 29, 28, 20, 3])).replace(minute=rng.randrange(1, 9), second=0, microsecond=0)
        order = None
        if rng.random() < 0.8:
            order = make_paid_order(
                person, product, at=at - timedelta(hours=rng.random() * 15), country=rng.choice(["GB", "FR"])
            )
            if rng.random() < 0.1:
                Refund.objects.create(order=order, amount=order.total, refunded_at=at + timedelta(days=1))
                Order.objects.filter(pk=order.pk).update(status="refunded")
        marks = {name: rng.choice(["", "shared", f"own{person.pk}"]) for name in ("network", "device", "address")}
        review = Review.objects.create(
            author=person,
            product=product,
            order=order,
            created_at=at,
            stars=rng.randint(1, 5),
            text=rng.choice(texts),
            **marks,
        )
        if rng.random() < 0.1:  # decided, then edited
            action, reason = rng.choice([("approve", ""), ("reject", "fake"), ("reject", "abusive")])
            review.decision = Decision.objects.create(
                review=review, revision=0, moderator=moderator, action=action, reason=reason
            )
            review.save()


def as_audit_file():
    """The shop's history in the layout of audit_reviews, written without the scorer's own loading code."""
    rows = []
    for review in Review.objects.order_by("pk"):
        author, order, decision = review.author, review.order, review.decision
        refund = order and order.refunds.first()
        earlier = order and author.orders.filter(
            lines__product__category=review.product.category, payment__paid_at__lt=order.placed_at
        )
        rows.append(
            {
                "review_id": review.pk,
                "reviewer_id": author.pk,
                "product_id": review.product_id,
                "seller_id": review.product.seller_id,
                "rating": review.stars,
                "created_at": review.created_at,
                "title": review.title,
                "text": review.text,
                "verified_purchase": order is not None,
                "ordered_at": order and order.placed_at,
                "refunded_at": refund and refund.refunded_at,
                "account_created_at": author.joined_at,
                "email_confirmed_at": author.email_confirmed_at or "never",
                "name_changed_at": ";".join(str(change.changed_at) for change in author.name_changes.all()) or "never",
                "network": review.network,
                "device": review.device,
                "address": review.address,
                "location": author.location,
                "delivery_country": order and order.country,
                "category": review.product.category.name,
                "interests": ";".join(category.name for category in author.interests.all()),
                "category_orders": order and earlier.count(),
                "label": decision and {"": "genuine", "fake": "fake"}.get(decision.reason),
            }
        )
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def states(reviews):
    return [State(Review.objects.get(pk=review.pk).state) for review in reviews]


def new_accounts(count):
    return [make_customer(joined_at=timezone.now()) for _ in range(count)]


def settle():
    """What the scheduler would do within five minutes."""
    groups.find_groups()
    tasks.sweep()


def contribution(review, feature):
    evidence = Assessment.objects.get(pk=review.pk).verdict.evidence
    return next(part["contribution"] for part in evidence if part["feature"] == feature)
