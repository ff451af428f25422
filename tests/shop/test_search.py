import random
from decimal import Decimal

import pytest
from django.db import connection

from reviews.models import Rating
from shop import browsing, triggers
from shop.catalogue import set_seller_suspended
from shop.models import Category, Product, Variant
from tests.factories import make_product, post_review
from tests.shop.shopping import queries_for

pytestmark = pytest.mark.django_db


def shown(client, url="/search/", **choices):
    return list(client.get(url, choices).context["page"])


def rated(product, **stars):
    Rating.objects.create(product=product, **stars)
    return product


def test_a_sku_ranks_above_a_name_and_a_name_above_a_description(client):
    coded, named = make_product(), make_product(name="Teapot")
    longer, described = make_product(name="Teapot stand"), make_product(description="Fills a teapot")
    make_product(name="Teapot", is_listed=False)
    coded.variants.update(sku="TEAPOT")
    assert shown(client, q="teapot") == [coded, named, longer, described]
    assert shown(client, q="teapot", sort="newest") == [described, longer, named, coded]


@pytest.mark.parametrize("query", ["caf", "CREME sal", "crème", "pepper", "1.5", '"mill* (NOT', "茶壶", "陶瓷mill"])
def test_words_are_found_however_they_are_typed(client, query):
    make_product()
    mill = make_product(name="Café crème salt/pepper mill 白色陶瓷茶壶", description="1.5 kg, not large")
    assert shown(client, q=query) == [mill]


def test_punctuation_and_operators_are_only_text(client):
    make_product()
    pieces = [*"\"'\\*:&|!()^-%_{}<>\0\u0301²😀", " OR ", "NEAR", "name:", "%s", "zz"]
    rng = random.Random(1)
    for query in [*pieces, "x" * 201, *("".join(rng.choices(pieces, k=5)) for _ in range(15))]:
        assert shown(client, q=query) == []


def test_the_index_follows_bulk_writes_and_a_second_installation(client):
    triggers.suspend(using="default", plan=["a migration"])
    kettle = make_product()
    if connection.vendor == "sqlite":  # PostgreSQL refuses to index a table that this transaction has written to
        triggers.install(using="default")
    assert shown(client, q="kettle", max_price=20) == [kettle]
    Product.objects.update(name="Urn")
    assert (shown(client, q="kettle"), shown(client, q="urn")) == ([], [kettle])


def test_the_lowest_price_equals_a_recount_after_any_writes():
    rng, products = random.Random(2), [make_product(), make_product()]
    for n in range(60):
        product, price = rng.choice(products), Decimal(rng.randrange(9999)) / 100
        one = Variant.objects.filter(pk__in=product.variants.values("pk")[:1])
        match rng.randrange(5):
            case 0:
                Variant.objects.bulk_create([Variant(product=product, name=n, price=price)])
            case 1:
                one.update(price=price)
            case 2:
                one.update(product=rng.choice(products), name=n)
            case 3:
                one.delete()
            case 4:
                product.save()
        for each in Product.objects.all():
            assert each.lowest_price == min((variant.price for variant in each.variants.all()), default=None)


@pytest.mark.parametrize("url", ["/products/", "/categories/kitchen/", "/search/"])
def test_filters_and_sorts_work_on_every_list(client, url):
    one = rated(make_product(price="9.00"), stars_5=1)
    many = rated(make_product(price="100.00", stock=0), stars_5=160, stars_4=40)
    poor, unrated, unpriced = rated(make_product(), stars_1=9), rated(make_product(price="30.00")), make_product()
    unpriced.variants.all().delete()
    for choices, expected in [
        ({"sort": "rating"}, [many, one, poor, unpriced, unrated]),
        ({"sort": "price"}, [one, poor, unrated, many, unpriced]),
        ({"sort": "-price"}, [many, unrated, poor, one, unpriced]),
        ({"min_price": "20", "max_price": "30"}, [unrated, poor]),
        ({"rating": 4}, [many, one]),
        ({"rating": 4, "in_stock": "on"}, [one]),
    ]:
        assert shown(client, url, **{"q": "kettle", "sort": "newest"} | choices) == expected


def test_a_bad_filter_is_named_and_the_others_still_apply(client):
    make_product()
    spade = make_product(category=Category.objects.create(slug="garden"))
    response = client.get("/search/", {"min_price": "cheap", "category": "garden"})
    assert "Price from: Enter a number." in response.text
    assert list(response.context["page"]) == [spade]


def test_publishing_a_review_updates_the_score(django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        post_review(make_product(), stars=5)
    assert Rating.objects.get().score == 3.75  # (5 + 5 * 3.5) / 6


def test_the_count_stops_early_but_paging_goes_on(client, monkeypatch):
    monkeypatch.setattr(browsing, "COUNTED", 5)
    monkeypatch.setattr(browsing, "PAGE_SIZE", 1)
    products = [make_product() for _ in range(8)]
    assert "Over 5 products" in client.get("/products/").text
    assert shown(client, "/products/", page=8) == products[:1]


@pytest.mark.parametrize("url", ["/search/?q=kettle", "/products/?sort=rating&rating=4&in_stock=on"])
def test_searching_and_sorting_make_six_queries_at_most(customer, client, url):
    rated(make_product(), stars_5=1)
    assert queries_for(client, url) <= 6


def test_lifting_a_suspension_relists_only_what_it_unlisted(client):
    listed, seller = make_product(), make_product(is_listed=False).seller
    for suspended, expected in [(True, []), (True, []), (False, [listed])]:
        set_seller_suspended(seller=seller, suspended=suspended)
        seller.refresh_from_db()
        assert (seller.is_suspended, shown(client, "/products/")) == (suspended, expected)
