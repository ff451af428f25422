from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse
from playwright.sync_api import expect

from reviews.models import Review
from shop.models import Order
from tests.factories import make_customer, make_paid_order, make_product
from tests.journeys.steps import buy, register, sign_in, sign_out, write_review
from tests.shop.shopping import fill_cart

PHONE = {"width": 360, "height": 740}


def test_a_newcomer_registers_and_buys_on_a_phone_without_javascript(new_page):
    kettle = make_product()
    kettle.variants.create(name="Large", price="32.50", stock=1)
    page = new_page(viewport=PHONE, java_script_enabled=False)

    register(page, email="newcomer@example.com", name="Test newcomer", interests=["Kitchen"])
    buy(page, kettle, variant="Large")

    expect(page.get_by_text("Large · 1 × $32.50")).to_be_visible()
    assert Order.objects.values_list("customer__email", "status").get() == ("newcomer@example.com", "paid")
    assert kettle.variants.get(name="Large").stock == 0


def test_the_review_form_works_by_keyboard_alone(page):
    customer, kettle = make_customer(), make_product()
    make_paid_order(customer, kettle)
    sign_in(page, email=customer.email)
    page.goto(reverse("write_review", args=[kettle.slug]))

    skip_to_content, three_stars = ["Tab", "Enter"], ["Tab", "ArrowRight", "ArrowRight"]
    for key in [*skip_to_content, *three_stars, "Tab", *"Fine", "Tab", *"Boils", "Tab", "Enter"]:
        page.keyboard.press(key)

    expect(page.locator("#your-review")).to_be_visible()
    assert Review.objects.values_list("stars", "title", "text").get() == (3, "Fine", "Boils")


def test_pages_fit_a_phone_and_pass_axe(new_page):
    customer, kettle, mug = make_customer(), make_product(), make_product()
    order = make_paid_order(customer, kettle)
    make_paid_order(customer, mug)
    fill_cart(customer, kettle)
    page = new_page(viewport=PHONE)
    sign_in(page, email=customer.email)
    write_review(page, kettle, stars=4, title="W" * 150, text="W" * 500)

    def check(url):
        page.goto(url)
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], url
        found = Axe().run(page).response["violations"]
        assert [fault["id"] for fault in found if fault["impact"] in ("serious", "critical")] == [], url

    for url in ("/", "/products/", kettle.get_absolute_url(), "/cart/", "/checkout/", order.get_absolute_url()):
        check(url)
    check(reverse("write_review", args=[mug.slug]))
    check(reverse("my_reviews"))
    sign_out(page)
    check(reverse("account_signup"))
