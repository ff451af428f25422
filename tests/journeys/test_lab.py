from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse
from playwright.sync_api import expect

from fraud import deep
from tests.factories import make_moderator
from tests.journeys.steps import sign_in

ADVERT = "Get the same <b>kettle</b> at half price from www.cheap-kettles.example with discount code SAVE50."


def expect_accessible(page):
    results = Axe().run(page, context="#content")
    assert not results.violations_count, results.generate_report()


def test_a_moderator_judges_a_text_then_opens_one_from_an_uploaded_set(page, monkeypatch):
    monkeypatch.setattr(deep, "has_deep", lambda: False)
    sign_in(page, email=make_moderator().email)
    page.goto(reverse("admin:fraud_lab_changelist"))
    page.get_by_label("Review", exact=True).fill(ADVERT)
    page.get_by_role("button", name="Judge this text").click()
    expect(page.locator("#words .review-text")).to_have_text(ADVERT)
    expect(page.locator("#words .tag", has_text="advert")).to_be_visible()
    expect(page.locator("#words .review-text mark").first).to_be_visible()
    expect(page.locator("#verdict")).to_contain_text("chance that it is fake")
    expect_accessible(page)

    page.get_by_role("link", name="corpus explorer").click()
    page.get_by_text("Upload a set").click()
    content = b"text,label\nWorks fine.,genuine\nBest ever!,fake\n"
    page.get_by_label("File").set_input_files({"name": "two.csv", "mimeType": "text/csv", "buffer": content})
    page.get_by_role("button", name="Upload").click()
    expect(page.locator("#balance")).to_contain_text("50% 1 of 2")
    expect_accessible(page)
    page.get_by_role("listitem").filter(has_text="Works fine.").get_by_role("link").click()
    expect(page.locator("#verdict")).to_contain_text("Too short to judge")
    expect(page.locator("#words")).to_contain_text("Genuine, according to two.csv")
