from playwright.sync_api import expect

from shop.models import Order, Product
from tests.factories import make_customer, make_product
from tests.journeys.steps import sign_in


def choose(page, field, name):
    page.locator(f".field-{field} .select2-selection").click()
    page.locator(".select2-results").get_by_text(name, exact=True).click()


def confirm(page, step, outcome):
    page.get_by_role("button", name=step).click()
    expect(page.locator(".messagelist")).to_contain_text(outcome)


def test_a_merchant_adds_a_product_and_sees_an_order_through_to_its_refund(new_page, mailoutbox):
    make_product()  # for its seller and category
    merchant, shopper = new_page(), new_page()
    sign_in(merchant, email=make_customer(is_staff=True, is_superuser=True).email)
    merchant.goto("/admin/shop/product/add/")
    merchant.locator("#id_name").press_sequentially("Teapot")
    choose(merchant, "seller", "Test seller")
    choose(merchant, "category", "Kitchen")
    merchant.locator("#id_variants-0-price").fill("30")
    merchant.locator("#id_variants-0-add_to_stock").fill("5")
    merchant.get_by_role("button", name="Save", exact=True).click()
    expect(merchant.locator(".messagelist")).to_contain_text("added successfully")
    teapot = Product.objects.get(name="Teapot")

    sign_in(shopper, email=make_customer().email)
    shopper.goto(teapot.get_absolute_url())
    shopper.get_by_role("button", name="Add to cart").click()
    shopper.get_by_role("link", name="Check out").click()
    shopper.get_by_label("Full name").fill("Test customer")
    shopper.get_by_label("Street address").fill("1 Test Street")
    shopper.get_by_label("Town or city").fill("Testville")
    shopper.get_by_label("Bank transfer").check()
    shopper.get_by_role("button", name="Place order").click()
    expect(shopper.get_by_text("Your order has been placed")).to_be_visible()
    assert teapot.variants.get().stock == 4

    merchant.goto("/admin/shop/order/")
    merchant.get_by_role("link", name=str(Order.objects.get())).click()
    merchant.get_by_role("link", name="Mark paid").click()
    confirm(merchant, "Mark paid", "Marked as paid")
    merchant.get_by_role("link", name="Ship", exact=True).click()
    merchant.get_by_label("Tracking").fill("Test post 123")
    confirm(merchant, "Ship", "Marked as shipped")
    merchant.get_by_role("link", name="Refund", exact=True).click()
    merchant.get_by_label("back in stock").check()
    confirm(merchant, "Refund", "Refunded 30.00")

    assert (Order.objects.get().status, teapot.variants.get().stock) == ("refunded", 5)
    _, dispatch, refund = mailoutbox
    assert "Test post 123" in dispatch.body
    assert "$30.00" in refund.body
