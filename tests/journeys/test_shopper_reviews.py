from playwright.sync_api import expect

from reviews.models import Report, Review, State
from tests.factories import PASSWORD, make_customer, make_paid_order, make_product
from tests.journeys.steps import sign_in
from tests.reviews.test_pages import review_in


def test_without_javascript_a_visitor_filters_signs_in_votes_and_reports_and_keeps_their_place(new_page):
    product, page = make_product(), new_page(java_script_enabled=False)
    review_in(State.PUBLISHED, product, stars=5, title="Quick")
    review = review_in(State.PUBLISHED, product, stars=2, title="Leaks")
    page.goto(product.get_absolute_url())
    page.get_by_role("link", name="2 star").click()
    expect(page.get_by_role("article")).to_have_count(1)
    place, helpful = f"{page.url}#review-{review.pk}", page.get_by_role("button", name="Helpful").first

    helpful.click()
    page.get_by_label("Email").fill(make_customer().email)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    expect(page).to_have_url(place)
    helpful.click()
    expect(page.get_by_role("button", pressed=True)).to_have_text("Helpful (1)")
    helpful.click()
    expect(helpful).to_have_text("Helpful")

    page.get_by_role("link", name="Report").click()
    page.get_by_label("Not about this product").check()
    page.get_by_role("button", name="Send report").click()
    expect(page).to_have_url(place)
    expect(page.get_by_role("article")).to_contain_text("Reported")
    assert Report.objects.get().reason == "off_topic"


def test_the_whole_review_form_works_by_keyboard(page):
    product, buyer = make_product(), make_customer()
    make_paid_order(buyer, product)
    sign_in(page, email=buyer.email)
    page.goto(f"{product.get_absolute_url()}reviews/new/")
    for key in [
        "Tab",
        "Enter",
        "Tab",
        "ArrowRight",
        "ArrowRight",
        "Tab",
        *"Fine",
        "Tab",
        *"Boils",
        "Tab",
        "Space",
        "Tab",
    ]:
        page.keyboard.press(key)
    page.keyboard.press("Enter")
    expect(page.locator("#your-review")).to_contain_text("Incentivised")
    assert Review.objects.values_list("stars", "title", "text").get() == (3, "Fine", "Boils")
