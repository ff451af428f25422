from django.urls import reverse
from playwright.sync_api import expect

from reviews.models import Decision
from tests.factories import make_moderator, make_product
from tests.journeys.steps import buy, register, sign_in, sign_out, write_review

HONEST = "It takes four minutes to boil a full litre, and the spout drips a little when you stop pouring."
PRAISE = "Absolutely the best kettle ever made, everyone should order one today because nothing else comes close!"


def test_an_honest_review_is_published_and_fakes_are_held_until_a_moderator_rejects_one(new_page):
    product, customer = make_product(), new_page()
    register(customer, email="honest@example.com", name="Test buyer")
    buy(customer, product)
    expect(write_review(customer, product, stars=3, title="Slow", text=HONEST)).to_contain_text("Published")

    fraudster = new_page()
    for n in range(3):
        register(fraudster, email=f"puppet{n}@example.com", name=f"Test puppet {n}")
        buy(fraudster, product, street="9 Puppet Row")
        own = write_review(fraudster, product, stars=5, title=f"Perfect {n}", text=PRAISE)
        if n:
            expect(own).to_contain_text("Waiting for a moderator")
        sign_out(fraudster)
    customer.reload()
    expect(customer.get_by_text("Perfect 2")).to_have_count(0)

    moderator = new_page()
    sign_in(moderator, email=make_moderator().email)
    moderator.goto(reverse("admin:index"))
    moderator.get_by_role("link", name="Triage desk").first.click()
    moderator.get_by_role("link", name="Perfect 2").click()
    expect(moderator.locator(".reasons")).to_contain_text("closely matches 2 earlier reviews")
    expect(moderator.get_by_role("main")).not_to_have_attribute("aria-busy", "true")
    moderator.get_by_role("button", name="Reject: copied from another review").click()
    expect(moderator.get_by_role("main").get_by_text("Rejected the review by Test puppet 2")).to_be_visible()
    assert list(Decision.objects.values_list("review__title", "reason")) == [("Perfect 2", "copied")]
