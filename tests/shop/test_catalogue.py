import pytest
from django.core.files.base import ContentFile
from django.template.loader import render_to_string
from django.test import Client

from shop.models import Category, Picture, Seller
from tests.factories import make_customer, make_paid_order, make_product
from tests.shop.shopping import fill_cart, queries_for

pytestmark = pytest.mark.django_db

LISTS = ["/", "/products/", "/categories/kitchen/", "/sellers/test-seller/"]


def pictured_product():
    product = make_product()
    product.variants.create(name="Large", price=30, stock=1)
    Picture.objects.bulk_create(Picture(product=product, image=f"products/{n}.webp") for n in range(2))
    return product


@pytest.mark.parametrize("url", [*LISTS, "/cart/", "/checkout/", "/orders/"])
def test_lists_make_few_queries_however_long_they_are(customer, client, url):
    counts = []
    for more in (1, 30):
        for product in [pictured_product() for _ in range(more)]:
            fill_cart(customer, product)
            make_paid_order(customer, product)
        counts.append(queries_for(client, url))
    assert counts[0] == counts[1] <= (8 if url == "/checkout/" else 6)  # which also reads addresses, shipping and tax


@pytest.mark.parametrize("url", LISTS)
def test_an_unlisted_product_is_hidden(client, url):
    shown, hidden = make_product(name="Shown kettle"), make_product(name="Hidden kettle", is_listed=False)
    page = client.get(url).text
    assert shown.name in page
    assert hidden.name not in page
    assert client.get(hidden.get_absolute_url()).status_code == 404


def test_categories_and_sellers_list_only_their_own(client):
    make_product()
    spade = make_product(category=Category.objects.create(slug="garden"), seller=Seller.objects.create(slug="shed"))
    for url in ("/categories/garden/", "/sellers/shed/"):
        assert list(client.get(url).context["page"]) == [spade]
    assert client.get("/categories/none/").status_code == 404


def test_paging_shows_every_product_once_and_forgives_a_bad_number(client):
    products = [make_product() for _ in range(30)]
    pages = [list(client.get("/products/", {"page": n}).context["page"]) for n in (1, 2, "x", 10**30)]
    assert pages[0] + pages[1] == products[::-1]
    assert pages[2:] == pages[:2]


def test_a_card_shows_the_first_picture_and_the_lowest_price(client):
    pictured_product()
    page = client.get("/products/").text
    assert "/media/products/0.webp" in page
    assert "<small>From</small> $20.00" in page


def test_the_product_page_chooses_a_variant_that_is_in_stock(client):
    kettle = make_product(stock=0)
    assert "Add to cart" not in client.get(kettle.get_absolute_url()).text
    large = kettle.variants.create(name="Large", price=30, stock=1)
    assert f'value="{large.pk}" checked' in client.get(kettle.get_absolute_url()).text


def test_a_product_with_no_variants_is_shown_as_sold_out(client):
    kettle = make_product()
    kettle.variants.all().delete()
    for url in ("/products/", kettle.get_absolute_url()):
        assert "Sold out" in client.get(url).text


def test_an_upload_is_served_with_debug_off(client):
    picture = Picture.objects.create(product=make_product(), image=ContentFile(b"pixels", "new.png"))
    response = client.get(picture.image.url)
    assert (response["Content-Type"], response.getvalue()) == ("image/png", b"pixels")


@pytest.mark.parametrize("path", ["../secret_key", "%2e%2e/secret_key", "products/", "%00", "x" * 300])
def test_nothing_but_uploads_is_served_as_media(client, path):
    assert client.get(f"/media/{path}").status_code in (400, 404)


def test_error_pages_look_like_the_shop(client, django_assert_num_queries):
    client.force_login(make_customer())
    assert "could not find that page" in client.get("/no-such-page/").text
    assert "You cannot do that here" in client.get("/admin/", follow=True).text
    assert "could not read that request" in client.get("/", headers={"host": "elsewhere.example"}).text
    assert "That form has expired" in Client(enforce_csrf_checks=True).post("/cart/add/").text
    with django_assert_num_queries(0):
        assert 'class="masthead"' in render_to_string("500.html")
