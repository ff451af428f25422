"""What a customer does in the browser."""

from django.urls import reverse
from playwright.sync_api import expect

from tests.factories import PASSWORD


def register(page, *, email, name, country="United Kingdom", interests=()):
    page.goto(reverse("account_signup"))
    page.get_by_label("Email").fill(email)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_label("Display name").fill(name)
    page.get_by_label("Location").select_option(label=country)
    for interest in interests:
        page.get_by_label(interest).check()
    page.get_by_role("button", name="Create account").click()
    expect(page.get_by_text(f"Signed in as {name}")).to_be_visible()


def sign_in(page, *, email, password=PASSWORD):
    page.goto(reverse("account_login"))
    page.get_by_label("Email").fill(email)
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_text("Signed in as")).to_be_visible()


def sign_out(page):
    page.goto(reverse("orders"))
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("link", name="Sign in")).to_be_visible()


def buy(page, product, *, variant=None, street="1 Test Street"):
    """Buy one with the test payment, ending on the order's page."""
    page.goto(product.get_absolute_url())
    if variant:
        page.get_by_role("radio", name=variant).check()
    page.get_by_role("button", name="Add to cart").click()
    page.get_by_role("link", name="Check out").click()
    page.get_by_label("Full name").fill("Test customer")
    page.get_by_label("Street address").fill(street)
    page.get_by_label("Town or city").fill("Testville")
    page.get_by_label("Country").select_option("GB")
    page.get_by_label("Test payment").check()
    page.get_by_role("button", name="Place order").click()
    expect(page.get_by_text("Your order has been placed")).to_be_visible()


def write_review(page, product, *, stars, title="", text=""):
    """Post a review, and return the locator of the author's copy on the product page, which names its state."""
    page.goto(product.get_absolute_url())
    page.get_by_role("link", name="Write a review").click()
    page.get_by_role("radio", name=f"{stars} star").check()
    page.get_by_label("Title").fill(title)
    page.get_by_label("Your review").fill(text)
    page.get_by_role("button", name="Post review").click()
    own = page.locator("#your-review")
    expect(own).to_be_visible()
    return own
