import io

import pytest
from django.contrib.auth.models import Permission
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from shop.checkout import place_order
from shop.models import Payment, User
from tests.factories import PASSWORD, make_customer, make_paid_order, make_product
from tests.shop.shopping import fill_cart, queries_for

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _sign_in_as_owner(db, client):
    client.force_login(make_customer(is_staff=True, is_superuser=True))


def sign_in_with(client, permission):
    clerk = make_customer(is_staff=True)
    clerk.user_permissions.add(Permission.objects.get(codename=permission))
    client.force_login(clerk)
    return clerk


def save_product(client, product, changes):
    form = {"name": product.name, "slug": product.slug, "seller": product.seller_id, "category": product.category_id}
    form |= {"variants-TOTAL_FORMS": 1, "variants-INITIAL_FORMS": 1, "variants-0-id": product.variants.get().pk}
    form |= {"variants-0-price": "20.00", "variants-0-position": 0}
    form |= {"pictures-TOTAL_FORMS": 1, "pictures-INITIAL_FORMS": 0, "pictures-0-position": 0}
    return client.post(f"/admin/shop/product/{product.pk}/change/", form | changes)


def mark_as_paid(client, *orders):
    return client.post("/admin/shop/order/", {"action": "mark_as_paid", "_selected_action": [o.pk for o in orders]})


def test_saving_a_product_does_not_undo_a_sale(client):
    kettle = make_product(stock=10)
    place_order(**fill_cart(make_customer(), kettle, quantity=3))
    save_product(client, kettle, {"variants-0-price": "25.00", "variants-0-stock": 10})
    assert kettle.variants.values_list("price", "stock").get() == (25, 7)


@pytest.mark.parametrize(("change", "expected"), [(5, 15), (-4, 6), (-40, 0)])
def test_stock_is_changed_by_an_amount(client, change, expected):
    kettle = make_product(stock=10)
    save_product(client, kettle, {"variants-0-add_to_stock": change})
    assert kettle.variants.get().stock == expected


def test_a_new_variant_starts_with_the_stock_added(client):
    kettle = make_product()
    large = {"name": "Large", "price": "30", "position": 1, "add_to_stock": 8}
    save_product(client, kettle, {"variants-TOTAL_FORMS": 2} | {f"variants-1-{k}": v for k, v in large.items()})
    assert kettle.variants.get(name="Large").stock == 8


def test_only_raster_pictures_can_be_uploaded(client):
    kettle, png = make_product(), io.BytesIO()
    Image.new("RGB", (2, 2)).save(png, "PNG")
    for name, content in [
        ("a.svg", b"<svg/>"),
        ("b.html", png.getvalue()),
        ("c.png", b"text"),
        ("d.png", png.getvalue()),
    ]:
        save_product(client, kettle, {"pictures-0-image": SimpleUploadedFile(name, content)})
    # Content decides, not the name: the two real pictures are kept, re-encoded.
    assert [picture.image.name.rpartition(".")[2] for picture in kettle.pictures.all()] == ["webp", "webp"]


def test_marking_paid_twice_records_one_payment(client):
    order = place_order(**fill_cart(make_customer(), make_product()))
    for _ in range(2):
        assert mark_as_paid(client, order).status_code == 302
    assert Payment.objects.get().order.status == "paid"


def test_staff_who_only_view_orders_cannot_mark_them_paid(client):
    order = place_order(**fill_cart(make_customer(), make_product()))
    sign_in_with(client, "view_order")
    mark_as_paid(client, order)
    assert not Payment.objects.exists()


def test_an_order_cannot_be_edited_or_deleted(client):
    order = make_paid_order(make_customer(), make_product())
    for action in ("change", "delete"):
        assert client.post(f"/admin/shop/order/{order.pk}/{action}/", {"total": 0}).status_code == 403


def test_the_owner_adds_an_account(client):
    form = {"email": "Staff@Example.com", "display_name": "Test staff", "password1": PASSWORD, "password2": PASSWORD}
    client.post("/admin/shop/user/add/", form | {"usable_password": "true"})
    assert User.objects.get(email="staff@example.com").check_password(PASSWORD)


def test_staff_cannot_promote_themselves(client):
    clerk = sign_in_with(client, "change_user")
    assert client.post(f"/admin/shop/user/{clerk.pk}/change/", {"is_superuser": "on"}).status_code == 403


def test_admin_pages_do_not_grow_with_the_shop(client):
    customer, kettle = make_customer(), make_product()
    order = make_paid_order(customer, kettle)
    forms = [f"user/{customer.pk}/change/", f"product/{kettle.pk}/change/", f"order/{order.pk}/change/", "product/add/"]
    pages = ["user/", "product/", "order/", "order/?q=test", "seller/", "category/", *forms]

    def measure():
        return [queries_for(client, f"/admin/shop/{page}") for page in pages]

    measure()  # fills the cache of content types
    before = measure()
    for _ in range(10):
        make_paid_order(make_customer(display_name="Test stranger"), make_product())
    assert measure() == before
    assert not any("Test stranger" in client.get(f"/admin/shop/{page}").text for page in forms)
