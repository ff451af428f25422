import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from PIL import Image

from shop.models import Product, Seller
from tests.factories import make_customer, make_product
from tests.shop.shopping import queries_for
from tests.shop.test_admin import save_product
from tests.shop.test_pictures import file_of

PRODUCTS = "/admin/shop/product/"


@pytest.fixture(autouse=True)
def _sign_in_as_owner(db, client):
    client.force_login(make_customer(is_staff=True, is_superuser=True))


def upload(side):
    return SimpleUploadedFile("photo.png", file_of(Image.new("RGB", (side, side))).getvalue())


def test_a_picture_is_added_edited_and_replaced(client):
    kettle = make_product()
    save_product(client, kettle, {"pictures-0-image": upload(8)})
    first = kettle.pictures.get()
    assert default_storage.exists(f"{first.image.name}.200.webp")
    assert f"{first.image.name}.200.webp" in client.get(f"{PRODUCTS}{kettle.pk}/change/").text
    row = {
        "pictures-INITIAL_FORMS": 1,
        "pictures-0-id": first.pk,
        "pictures-0-description": "Side",
        "pictures-0-position": 3,
    }
    save_product(client, kettle, row)
    assert kettle.pictures.values_list("image", "description", "position").get() == (first.image.name, "Side", 3)
    save_product(client, kettle, row | {"pictures-0-image": upload(12)})
    second = kettle.pictures.get()
    assert (Image.open(second.image).format, second.image.width, second.position) == ("WEBP", 12, 3)


def test_a_bad_picture_is_explained_and_nothing_is_saved(client):
    kettle = make_product(name="Old")
    page = save_product(client, kettle, {"name": "New", "pictures-0-image": SimpleUploadedFile("a.png", b"text")})
    assert "not a JPEG" in page.text
    assert Product.objects.get().name == "Old"


def test_saving_writes_only_the_columns_that_were_edited(client):
    kettle = make_product()
    with CaptureQueriesContext(connection) as queries:
        save_product(client, kettle, {"name": "New", "is_listed": "on"})
    writes = [query["sql"] for query in queries if query["sql"].startswith('UPDATE "shop_product" SET "')]
    assert writes[0].startswith("""UPDATE "shop_product" SET "name" = 'New' WHERE""")


def test_products_are_found_by_sku_and_stock_and_hidden_in_bulk(client):
    low, _ = make_product(stock=2), make_product()
    low.variants.update(sku="K-1")
    for query in ("?q=K-1", "?stock=5"):
        assert list(client.get(PRODUCTS + query).context["cl"].result_list) == [low]
    client.post(PRODUCTS, {"action": "unlist_products", "_selected_action": [low.pk]})
    assert Product.objects.get(is_listed=False) == low


def test_pages_make_as_many_queries_at_ten_thousand_rows_as_at_ten(client):
    kettle, counts = make_product(), []
    urls = [PRODUCTS, f"{PRODUCTS}add/", f"{PRODUCTS}{kettle.pk}/change/", "/admin/shop/seller/"]
    client.get(urls[2])  # fills the cache of content types
    for rows in (range(9), range(9, 9999)):
        sellers = Seller.objects.bulk_create(Seller(name=f"S{n}", slug=f"s{n}") for n in rows)
        Product.objects.bulk_create(
            Product(name=seller.name, slug=seller.slug, seller=seller, category=kettle.category) for seller in sellers
        )
        counts.append([queries_for(client, url) for url in urls])
    assert counts[0] == counts[1]


def test_a_suspended_sellers_product_cannot_be_listed(client):
    kettle = make_product(is_listed=False)
    Seller.objects.update(is_suspended=True)
    assert "is suspended" in save_product(client, kettle, {"is_listed": "on"}).text
    client.post(PRODUCTS, {"action": "list_products", "_selected_action": [kettle.pk]})
    assert not Product.objects.get().is_listed
