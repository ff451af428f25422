import pytest
from django.db import connection, transaction
from django.urls import reverse
from hypothesis import example, given
from hypothesis import strategies as st

from reviews.models import Review
from shop import substrings
from shop.models import Product, User
from shop.substrings import candidates, has_part
from tests.factories import make_customer, make_paid_order, make_product

PATHS = ("title", "text", "product__name", "author__display_name")
texts = st.text("abAB éÉ好用\"'%_*\\-:", max_size=12)


def found(text, *conditions):
    return set(Review.objects.filter(has_part(text, *PATHS), *conditions))


def indexed(text):
    return set(Review.objects.filter(candidates(Review, text, *PATHS)))


@pytest.fixture
def review(db):
    return Review.objects.create(author=make_customer(), product=make_product(), text="The lid leaks.")


@given(values=st.tuples(texts, texts, texts, texts), which=st.integers(0, 3), start=st.integers(0, 5), other=texts)
@example(values=('say "a" OR b', "", "", ""), which=0, start=3, other="a*b")
def test_the_index_never_changes_what_is_found(review, values, which, start, other):
    with transaction.atomic():
        Review.objects.update(title=values[0], text=values[1])
        Product.objects.update(name=values[2])
        User.objects.update(display_name=values[3])
        for text in (values[which][start:], values[which][start:].swapcase(), other):
            assert found(text, candidates(Review, text, *PATHS)) == found(text)
        assert review in found(values[which][start:].swapcase())
        transaction.set_rollback(True)


def test_the_index_forgets_words_that_were_replaced_or_deleted(review):
    assert (indexed("LID LEAK"), indexed("spout")) == ({review}, set())
    Review.objects.update(text="The spout drips.")
    assert (indexed("lid leak"), indexed("spout")) == (set(), {review})
    pk = review.pk
    review.delete()
    Review.objects.create(pk=pk, author=review.author, product=review.product, text="Fine.")
    assert indexed("spout") == set()


def test_an_index_that_a_migration_dropped_is_built_again(review):
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            for event in ("added", "changed", "deleted"):
                cursor.execute(f"DROP TRIGGER reviews_review_text_parts_{event}")
        else:
            cursor.execute("SET CONSTRAINTS ALL IMMEDIATE; DROP INDEX reviews_review_text_parts")
    Review.objects.update(text="The spout drips.")
    substrings.install(using="default")
    assert indexed("spout") == {review}


def orders_found(client, words):
    return list(client.get(reverse("admin:shop_order_changelist"), {"q": words}).context["cl"].result_list)


@pytest.mark.parametrize("words", ["neil", "o'neill TEST", '"Test O\'Neill"', "ll", "test 'neill'"])
def test_an_order_is_found_by_parts_of_its_recipient(db, client, words):
    order = make_paid_order(make_customer(), make_product(), recipient="Test O'Neill")
    make_paid_order(make_customer(), make_product())
    client.force_login(make_customer(is_staff=True, is_superuser=True))
    assert orders_found(client, words) == [order]


def test_an_order_is_found_by_its_number_as_a_customer_would_quote_it(db, client):
    order = make_paid_order(make_customer(), make_product(), imported_id="#987654")
    other = make_paid_order(make_customer(), make_product(), imported_id="UK-12")
    client.force_login(make_customer(is_staff=True, is_superuser=True))
    for words, wanted in {f"Order {order.pk}": order, "987654": order, "#987654": order, "UK-12": other}.items():
        assert orders_found(client, words) == [wanted]
