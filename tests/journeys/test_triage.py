import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse
from django.utils import timezone
from playwright.sync_api import expect

from fraud.models import Group
from reviews.models import Decision, Review, State
from reviews.responding import appeal_review
from reviews.states import move
from shop.mail import send_due_mail
from shop.models import Mail
from tests.factories import approve_review, make_customer, make_moderator, make_product, post_review, reject_review
from tests.fraud.shops import states
from tests.journeys.steps import sign_in

QUEUE = reverse("admin:fraud_case_changelist")


def held(count):
    """Unscored, so that they queue in this order."""
    product = make_product()
    reviews = [
        Review.objects.create(product=product, author=make_customer(), stars=5, text=f"Case {n}.") for n in range(count)
    ]
    for review in reviews:
        move(review, State.HELD)
    return reviews


def at_desk(page):
    sign_in(page, email=make_moderator().email)
    page.goto(QUEUE)
    return page


def press(page, key):
    expect(page.locator("main")).not_to_have_attribute("aria-busy", "true")
    page.keyboard.press(key)


def open_first_case(page):
    press(page, "j")
    press(page, "Enter")
    expect(page.locator(".review-text")).to_be_visible()


def test_twenty_cases_are_cleared_by_keyboard_alone_without_a_page_load(page):
    reviews, keys, loads = held(20), "ar5a" * 5, []
    at_desk(page).on("load", loads.append)
    open_first_case(page)
    for review, key in zip(reviews, keys, strict=True):
        expect(page.locator(".review-text")).to_have_text(review.text)
        expect(page.get_by_role("heading", level=1).last).to_be_focused()
        press(page, key)
    expect(page.get_by_text("No reviews here")).to_be_visible()
    expect(page.get_by_role("link", name="Held 0")).to_be_visible()
    expect(page.locator("[aria-live]")).to_have_text(f"Approved the review by {reviews[-1].author}.")
    assert (
        list(Review.objects.order_by("pk").values_list("decision__reason", flat=True))
        == ["", "fake", "abusive", ""] * 5
    )
    press(page, "u")
    expect(page.locator(".review-text")).to_have_text("Case 19.")
    assert (states(reviews[-2:]), loads) == ([State.REJECTED, State.HELD], [])


def test_keys_decide_nothing_that_is_unseen_or_while_typing(page):
    first, second = held(2)
    at_desk(page).clock.install()
    open_first_case(page)
    page.get_by_text("Reply in public").click()
    page.get_by_role("textbox").press_sequentially("a jar")
    expect(page.get_by_role("textbox")).to_have_value("a jar")
    page.get_by_role("textbox").blur()
    press(page, "?")
    expect(page.get_by_role("dialog")).to_contain_text("Undo the last decision")
    press(page, "r")
    press(page, "Escape")

    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 1"))
    page.keyboard.type("aaa")
    expect(page.locator(".review-text")).to_have_text(second.text)
    page.keyboard.down("a")  # too soon
    page.clock.resume()
    expect(page.locator("main")).not_to_have_attribute("aria-busy", "true")
    page.keyboard.down("a")  # held down
    assert page.locator("main").get_attribute("aria-busy") is None
    assert list(Decision.objects.values_list("review", "action")) == [(first.pk, "approve")]


def test_the_later_of_two_moderators_is_told_what_happened(page):
    [review], colleague = held(1), make_moderator()
    open_first_case(at_desk(page))
    approve_review(review=review, moderator=colleague)
    press(page, "r")
    expect(page.locator(".messagelist")).to_contain_text(f"{colleague} has already approved it")
    assert states([review]) == [State.PUBLISHED]


def test_the_desk_works_without_javascript(new_page):
    reviews, page = held(2), at_desk(new_page(java_script_enabled=False))
    page.locator(".cases a").first.click()
    page.get_by_role("button", name="Approve").click()
    expect(page.locator(".review-text")).to_have_text("Case 1.")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".review-text")).to_have_text("Case 0.")
    assert states(reviews) == [State.HELD] * 2


def test_a_ring_is_rejected_in_one_action_and_that_is_undone(page):
    reviews, ring = held(5), Group.objects.create(kind="ring", evidence=["They share a device."])
    for review in reviews:
        ring.memberships.create(review=review, part={})
    open_first_case(at_desk(page))
    page.get_by_role("link", name=str(ring)).click()
    page.get_by_role("button", name="Reject 5 reviews").click()
    expect(page.get_by_role("link", name="Held 0")).to_be_visible()
    assert states(reviews) == [State.REJECTED] * 5
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("link", name="Held 5")).to_be_visible()
    assert states(reviews) == [State.HELD] * 5


def test_an_appeal_goes_from_the_email_to_the_outcome(new_page, mailoutbox):
    def next_mail():
        Mail.objects.exclude(due_at=None).update(due_at=timezone.now())
        send_due_mail()
        assert mailoutbox[-1].to == [review.author.email]
        return mailoutbox[-1].subject, re.search(r"http\S+", mailoutbox[-1].body)[0]

    [review], author = held(1), new_page()
    reject_review(review=review, moderator=make_moderator(), reason="fake")
    subject, link = next_mail()
    assert "was rejected" in subject
    sign_in(author, email=review.author.email)
    author.goto(link)
    author.get_by_role("main").get_by_role("textbox").fill("I use it every day.")
    author.get_by_role("button", name="Send appeal").click()

    moderator = at_desk(new_page())
    moderator.get_by_role("link", name="Appealed 1").click()
    moderator.wait_for_load_state()
    open_first_case(moderator)
    expect(moderator.get_by_text("I use it every day.")).to_be_visible()
    press(moderator, "a")
    expect(moderator.get_by_role("link", name="Appealed 0")).to_be_visible()

    subject, link = next_mail()
    assert "was upheld" in subject
    visitor = new_page()
    visitor.goto(link)
    expect(visitor.get_by_text(review.text)).to_be_visible()


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 390)])
def test_the_desk_fits_the_screen_and_passes_axe(new_page, scheme, width):
    def check():
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        found = Axe().run(page).response["violations"]
        serious = [fault for fault in found if fault["impact"] in ("serious", "critical")]
        assert [(fault["id"], node["html"]) for fault in serious for node in fault["nodes"]] == []

    product = make_product()
    for _ in range(3):
        review = post_review(
            product, title="W" * 150, text="The best kettle ever made, so order one today for everyone!"
        )
        move(review, State.HELD)
    appeal_review(review=review, author=review.author, message="W" * 200)
    page = at_desk(new_page(color_scheme=scheme, viewport={"width": width, "height": 800}))
    check()
    open_first_case(page)
    press(page, "r")
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    check()
    page.goto(reverse("admin:fraud_case_change", args=[review.pk]))
    check()
