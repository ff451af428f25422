"""What shoppers are told about reviews, and what they can say back."""

import json
import re
from urllib.parse import parse_qs, urlsplit

import pytest
from django.core.cache import cache
from django.test import Client

from fraud.policy import set_policy
from reviews.models import Appeal, Reason, Report, Review, State, Vote
from reviews.moderation import reply_to_review
from reviews.writing import edit_review, submit_review
from shop.checkout import place_order
from shop.models import Discount, ShippingMethod
from shop.payments import mark_paid
from tests.factories import (
    approve_review,
    make_customer,
    make_moderator,
    make_paid_order,
    make_product,
    post_review,
    reject_review,
)
from tests.reviews.test_pages import FORM, public_pages, review_in, write
from tests.shop.shopping import fill_cart

pytestmark = pytest.mark.django_db


@pytest.fixture
def review():
    return review_in(State.PUBLISHED, make_product(), **FORM)


def signed_in(customer=None):
    client = Client()
    client.force_login(customer or make_customer())
    return client


def structured_data(page):
    return json.loads(re.search(r'<script type="application/ld\+json">(.*?)</script>', page, re.S)[1])


def test_a_rejected_review_leaves_its_permalink_the_lists_and_the_structured_data(client, review):
    permalink, moderator = f"/reviews/{review.pk}/", make_moderator()
    reply_to_review(review=review, moderator=moderator, text="We will send a new lid.")
    for page in (client.get(permalink).text, public_pages(review.product)):
        assert FORM["text"] in page
        assert "We will send a new lid." in page
    reject_review(review=review, moderator=moderator, reason=Reason.SPAM)

    assert client.get(permalink).status_code == 404
    for url in (permalink, f"{permalink}report/", f"{permalink}appeal/"):
        assert signed_in().get(url).status_code == 404
    assert not re.search("Lid rattles|boils quickly|new lid", public_pages(review.product))
    for reader in (client, signed_in(review.author)):
        assert not {"review", "aggregateRating"} & set(
            structured_data(reader.get(review.product.get_absolute_url()).text)
        )


@pytest.mark.parametrize("state", [State.PENDING, State.HELD, State.REJECTED])
def test_only_its_author_can_open_an_unpublished_review(client, state):
    review = review_in(state, make_product(), **FORM)
    url = f"/reviews/{review.pk}/"
    assert FORM["text"] in signed_in(review.author).get(url).text
    assert client.get(url).status_code == signed_in().get(url).status_code == 404


def test_structured_data_says_what_the_page_says(client):
    product, markup = make_product(price="12.50", stock=0), '</script><!-- "&'
    for stars in (5, 4, 4, 4):
        review_in(State.PUBLISHED, product, stars=stars, text=markup)
    page = client.get(product.get_absolute_url()).text
    data = structured_data(page)
    assert (data["aggregateRating"]["ratingValue"], data["aggregateRating"]["ratingCount"]) == ("4.3", 4)
    assert "4.3 out of 5 stars" in page
    assert "4.2 out of 5 stars" not in page
    assert [(r["reviewRating"]["ratingValue"], r["reviewBody"]) for r in data["review"]] == [
        (stars, markup) for stars in (4, 4, 4, 5)
    ]
    assert [(o["price"], o["availability"]) for o in data["offers"]] == [("12.50", "https://schema.org/OutOfStock")]
    assert "<!--" not in page


def test_each_direction_counts_once_for_each_person_and_can_be_changed_or_withdrawn(review):
    one, other = signed_in(), signed_in()
    for voter, vote, shown in [
        (one, "helpful", ["Helpful (1)", "Not helpful"]),
        (one, "helpful", ["Helpful (1)", "Not helpful"]),
        (other, "unhelpful", ["Helpful (1)", "Not helpful (1)"]),
        (one, "unhelpful", ["Helpful", "Not helpful (2)"]),
        (other, "withdraw", ["Helpful", "Not helpful (1)"]),
    ]:
        page = voter.post(f"/reviews/{review.pk}/vote/", {"vote": vote}, follow=True).text
        assert re.findall(r'name="vote".*>(.*)</button>', page) == shown
        assert page.count('aria-pressed="true"') == (vote != "withdraw")


def test_a_vote_needs_a_post_with_a_choice_from_someone_other_than_the_author(client, review):
    url = f"/reviews/{review.pk}/vote/"
    sent_to = urlsplit(client.post(f"{url}?next=/products/", {"vote": "helpful"}).url)
    assert (sent_to.path, parse_qs(sent_to.query)["next"]) == ("/accounts/login/", [f"/products/#review-{review.pk}"])
    assert signed_in().get(url, {"vote": "helpful"}).status_code == 405
    assert signed_in().post(url, {"vote": "2"}).status_code == 400
    assert signed_in(review.author).post(url, {"vote": "helpful"}).status_code == 403
    assert not Vote.objects.exists()


@pytest.mark.parametrize("elsewhere", ["https://example.com/", "//example.com/", "/\\example.com", "/a\nb", "cart"])
def test_a_vote_never_leads_out_of_the_shop(review, elsewhere):
    response = signed_in().post(f"/reviews/{review.pk}/vote/", {"vote": "helpful"}, query_params={"next": elsewhere})
    assert response.url == f"/reviews/{review.pk}/#review-{review.pk}"


def test_a_report_needs_a_listed_reason_counts_once_and_leaves_the_review_up(review):
    reader, url = signed_in(), f"/reviews/{review.pk}/report/"
    assert "Choose a reason from the list" in reader.post(url, {"reason": "too negative"}).text
    for _ in range(2):
        page = reader.post(url, {"reason": "spam"}, follow=True).text
    assert "Reported" in page
    assert FORM["text"] in page
    assert Report.objects.get().reason == "spam"


@pytest.mark.parametrize(
    ("state", "told"),
    [(State.HELD, "An automated check brought it"), (State.PUBLISHED, "No automated check was behind")],
)
@pytest.mark.parametrize("upheld", [True, False])
def test_an_author_learns_why_appeals_once_and_sees_the_outcome(state, told, upheld):
    review, moderator = review_in(state, make_product(), **FORM), make_moderator()
    reject_review(review=review, moderator=moderator, reason=Reason.COPIED)
    author, url = signed_in(review.author), f"/reviews/{review.pk}/appeal/"
    page = author.get(url).text
    assert told in page
    assert "Copied from another review" in page
    assert "at most 2000 characters" in author.post(url, {"message": "x" * 2_001}).text
    assert "is waiting for a moderator" in author.post(url, {"message": "I wrote it."}, follow=True).text
    assert "already appealed" in author.post(url, {"message": "Again"}, follow=True).text
    assert Appeal.objects.get().message == "I wrote it."

    review.refresh_from_db()
    if upheld:
        approve_review(review=review, moderator=moderator)
    else:
        reject_review(review=review, moderator=moderator, reason=Reason.COPIED)
    page = author.get(url).text
    assert ("Your appeal was upheld" if upheld else "Your appeal was not upheld") in page
    assert "Send appeal" not in page


def test_labels_appear_only_where_they_apply(review):
    labels, product, clerk = ("Incentivised", "Staff", "Imported from Old shop"), make_product(), make_moderator()
    make_paid_order(clerk, product)
    browser = signed_in(clerk)
    write(browser, product, FORM | {"is_incentivised": "on"})
    Review.objects.filter(author=clerk).update(imported_from="Old shop")
    labelled = clerk.reviews.get()
    approve_review(review=labelled, moderator=make_moderator())
    assert [label for label in labels if label in public_pages(product)] == list(labels)
    assert [label for label in labels if label in public_pages(review.product)] == []
    assert browser.get(f"/reviews/{labelled.pk}/edit/").context["form"]["is_incentivised"].value() is True


@pytest.mark.parametrize(("percent", "postage", "labelled"), [(100, 0, True), (100, 5, True), (99, 0, False)])
def test_a_review_of_something_that_a_code_made_free_is_incentivised(percent, postage, labelled):
    customer, product = make_customer(), make_product()
    Discount.objects.create(code="GIFT", percent=percent)
    ShippingMethod.objects.create(name="Post", price=postage)
    order = place_order(**fill_cart(customer, product, discount_code="GIFT"))
    if order.total:
        mark_paid(order=order)
    review = submit_review(author=customer, product=product, stars=5)
    assert (review.is_verified, review.is_incentivised) == (True, labelled)
    assert edit_review(review=review, author=customer, stars=5, is_incentivised=False).revision == 1
    assert edit_review(review=review, author=customer, stars=4, is_incentivised=False).is_incentivised is labelled


def test_something_that_is_free_to_everyone_is_no_incentive():
    assert not post_review(make_product(price="0")).is_incentivised


def test_how_we_check_reviews_follows_the_settings_and_counts(client, review, settings):
    cache.clear()
    for state in (State.HELD, State.HELD, State.REJECTED, State.REJECTED, State.REJECTED, State.PENDING):
        review_in(state, review.product)
    assert "Only customers who have paid" in client.get("/reviews/how-we-check/").text
    settings.REVIEWS_FROM_NON_BUYERS, settings.IDENTIFIER_DAYS = True, 45
    set_policy(threshold=0.7, spot_check_rate=0.125, refits=True)
    page = client.get("/reviews/how-we-check/").text
    for words in ("Anyone with an account", "At 70% or more", "random 12.5%", "after 45 days"):
        assert words in page
    assert re.findall(r"<b>(\d+)</b> (\w+)", page) == [("1", "published"), ("2", "held"), ("3", "removed")]
