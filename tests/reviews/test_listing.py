"""Sorting, filtering and paging, against a plain sort in Python."""

import random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from reviews.models import Review, State
from reviews.states import move
from shop.models import User
from tests.factories import ago, make_product

pytestmark = pytest.mark.django_db

FIRST = {
    "helpful": lambda review: (not review.is_low_information, review.helpful_votes),
    "newest": lambda review: 0,
    "highest": lambda review: review.stars or 0,
    "lowest": lambda review: -(review.stars or 6),
}


@pytest.fixture
def url():
    product, chance, days = make_product(), random.Random(5), [ago(days=n) for n in range(9)]
    for author in User.objects.bulk_create(User(email=f"reader{n}@example.com") for n in range(130)):
        review = Review.objects.create(
            product=product,
            author=author,
            stars=chance.choice([None, 1, 2, 4, 5, 5, 5, 5, 5]),
            created_at=chance.choice(days),
            helpful_votes=chance.randint(-1, 2),
            is_low_information=chance.random() < 0.3,
        )
        move(review, chance.choice([State.PUBLISHED] * 12 + [State.HELD, State.REJECTED]))
    return reverse("product_reviews", args=[product.slug])


def every_page(client, url, **query):
    pages = client.get(url, query).context["page"].paginator.page_range
    return [review for n in pages for review in client.get(url, query | {"page": n}).context["page"]]


@pytest.mark.parametrize("sort", FIRST)
def test_the_pages_hold_each_published_review_once_and_in_order(client, url, sort):
    published = Review.objects.filter(state=State.PUBLISHED)
    expected = sorted(published, key=lambda review: (FIRST[sort](review), review.created_at, review.pk), reverse=True)
    assert every_page(client, url, sort=sort) == expected
    for stars in (5, 3):
        assert every_page(client, url, sort=sort, stars=stars) == [r for r in expected if r.stars == stars]


def test_nonsense_in_the_address_gives_the_usual_list(client, url):
    usual = list(client.get(url).context["page"])
    assert list(client.get(url, {"sort": "author", "stars": "²", "page": "x"}).context["page"]) == usual
    assert not client.get(url, {"page": 10**30}).context["page"].has_next()


def test_no_list_counts_rows_and_a_first_page_is_read_straight_from_an_index(client, url):
    with CaptureQueriesContext(connection) as captured:
        for sort in FIRST:
            for stars in ("", 5):
                client.get(url, {"sort": sort, "stars": stars})
    queries = [query["sql"] for query in captured]
    assert not any("COUNT(" in sql for sql in queries)
    if connection.vendor == "sqlite":  # PostgreSQL rightly scans a table this small
        for sql in (sql for sql in queries if 'FROM "reviews_review"' in sql):
            plan = str(connection.cursor().execute(f"EXPLAIN QUERY PLAN {sql}").fetchall())
            assert "SCAN" not in plan
            assert "TEMP B-TREE" not in plan
