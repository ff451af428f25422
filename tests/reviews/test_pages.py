import pytest
from django.test import Client
from django.urls import reverse

from reviews.models import Review, State
from reviews.states import move
from reviews.writing import submit_review
from tests.factories import make_customer, make_paid_order, make_product, post_review
from tests.shop.shopping import queries_for

pytestmark = pytest.mark.django_db

FORM = {"stars": 2, "title": "Lid rattles", "text": "It boils quickly, but the lid is loose."}


@pytest.fixture
def kettle():
    return make_product()


@pytest.fixture
def buyer(client, kettle):
    buyer = make_customer()
    make_paid_order(buyer, kettle)
    client.force_login(buyer)
    return buyer


def review_in(state, product, **fields):
    review = post_review(product, **fields)
    move(review, state)
    return review


def write(client, product, form=FORM, **request):
    return client.post(reverse("write_review", args=[product.slug]), form, **request)


def public_pages(product):
    urls = ["/", "/products/", product.get_absolute_url(), reverse("product_reviews", args=[product.slug])]
    return "".join(Client().get(url).text for url in urls)


def test_a_buyer_posts_a_review_and_sees_it_being_checked(client, buyer, kettle):
    page = write(client, kettle, follow=True).text
    assert Review.objects.values("stars", "title", "text").get(author=buyer) == FORM
    assert "Lid rattles" in page
    assert "Being checked" in page


def test_a_direct_post_from_a_non_buyer_or_a_visitor_is_refused(client, kettle):
    assert write(client, kettle).url.startswith("/accounts/login/")
    client.force_login(make_customer())
    refused = write(client, kettle)
    assert refused.status_code == 403
    assert "Only customers who have paid" in refused.text
    assert not Review.objects.exists()


def test_a_non_buyers_review_is_labelled_unverified_where_it_is_allowed(client, kettle, settings):
    settings.REVIEWS_FROM_NON_BUYERS = True
    client.force_login(make_customer())
    write(client, kettle)
    move(Review.objects.get(), State.PUBLISHED)
    page = client.get(reverse("product_reviews", args=[kettle.slug])).text
    assert "Unverified" in page
    assert "Verified purchase" not in page


def test_a_second_review_leads_to_editing_the_first(client, buyer, kettle):
    write(client, kettle)
    second = write(client, kettle, FORM | {"stars": 5})
    review = Review.objects.get()
    assert (second.url, review.stars) == (reverse("edit_review", args=[review.pk]), 2)


@pytest.mark.parametrize(
    "change", [{"stars": ""}, {"stars": 6}, {"title": "x" * 251}, {"text": "x" * 20_001}, {"text": "\0"}]
)
def test_a_bad_review_comes_back_with_the_field_marked(client, buyer, kettle, change):
    assert set(write(client, kettle, FORM | change).context["form"].errors) == set(change)
    assert not Review.objects.exists()


def test_a_line_break_counts_as_one_character(client, buyer, kettle):
    write(client, kettle, FORM | {"text": "x\r\n" * 5_000})
    assert len(Review.objects.get().text) == 9_999


@pytest.mark.parametrize(
    ("state", "label"),
    [(State.PENDING, "Being checked"), (State.HELD, "Waiting for a moderator"), (State.REJECTED, "Not published")],
)
def test_an_unpublished_review_is_seen_by_its_author_alone(client, buyer, kettle, state, label):
    review_in(state, kettle, author=buyer, **FORM)
    for url in (kettle.get_absolute_url(), reverse("my_reviews")):
        page = client.get(url).text
        assert label in page
        assert FORM["text"] in page

    client.force_login(make_customer())
    everyone_else = public_pages(kettle) + client.get(kettle.get_absolute_url()).text + client.get("/reviews/").text
    for trace in (FORM["title"], FORM["text"], "out of 5 stars"):
        assert trace not in everyone_else


def test_ratings_count_published_reviews_only(client, kettle):
    for stars in (5, 4, 4):
        review_in(State.PUBLISHED, kettle, stars=stars)
    review_in(State.HELD, kettle, stars=1)
    assert "4.3 out of 5 stars" in client.get("/products/").text
    assert "3 ratings" in client.get(kettle.get_absolute_url()).text


def test_a_reviewers_words_stay_text(kettle):
    markup = "<script>alert(1)</script>"
    review_in(State.PUBLISHED, kettle, author=make_customer(display_name=markup), title=markup, text=markup)
    pages = public_pages(kettle)
    assert "<script>" not in pages
    assert pages.count("&lt;script&gt;") == 6


def test_an_edit_is_hidden_until_checked_and_then_labelled(client, buyer, kettle):
    review = review_in(State.PUBLISHED, kettle, author=buyer, **FORM)
    assert "Edited" not in public_pages(kettle)
    client.post(reverse("edit_review", args=[review.pk]), FORM | {"title": "Lid replaced"})
    assert "Lid replaced" not in public_pages(kettle)
    move(Review.objects.get(), State.PUBLISHED)
    for words in ("Lid replaced", "Edited", "Verified purchase"):
        assert words in public_pages(kettle)


def test_deleting_asks_first_and_then_removes_the_review(client, buyer, kettle):
    url = reverse("delete_review", args=[review_in(State.PUBLISHED, kettle, author=buyer, **FORM).pk])
    client.get(url)
    assert "Lid rattles" in public_pages(kettle)
    assert "Lid rattles" not in client.post(url, follow=True).text + public_pages(kettle)


@pytest.mark.parametrize("action", ["edit_review", "delete_review"])
def test_not_even_the_owner_can_change_someone_elses_review(client, kettle, action):
    review = review_in(State.PUBLISHED, kettle, stars=1)
    client.force_login(make_customer(is_staff=True, is_superuser=True))
    assert client.post(reverse(action, args=[review.pk]), FORM).status_code == 404
    assert Review.objects.values_list("stars", "state").get() == (1, State.PUBLISHED)


def test_the_list_pages_through_every_published_review_newest_first(client, kettle):
    reviews = [review_in(State.PUBLISHED, kettle) for _ in range(23)]
    url = reverse("product_reviews", args=[kettle.slug])
    assert [review for n in (1, 2) for review in client.get(url, {"page": n}).context["page"]] == reviews[::-1]


@pytest.mark.parametrize("name", ["product", "product_reviews"])
def test_product_pages_make_eight_queries_at_most_however_many_reviews_there_are(client, buyer, kettle, name):
    review_in(State.HELD, kettle, author=buyer)
    counts = []
    for more in (1, 25):
        for _ in range(more):
            review_in(State.PUBLISHED, kettle)
        counts.append(queries_for(client, reverse(name, args=[kettle.slug])))
    assert counts[0] == counts[1] <= 8


def test_my_reviews_makes_the_same_queries_for_one_review_and_for_many(client, buyer, kettle):
    submit_review(author=buyer, product=kettle, stars=3)
    before = queries_for(client, "/reviews/")
    for _ in range(5):
        review_in(State.REJECTED, make_product(), author=buyer)
    assert queries_for(client, "/reviews/") == before


def review_as_new_buyer(client, product, **request):
    author = make_customer()
    make_paid_order(author, product)
    client.force_login(author)
    write(client, product, **request)
    client.post("/accounts/logout/")
    return author.reviews.get()


def test_a_device_is_recognised_after_signing_out(client, kettle):
    first, second, elsewhere = (review_as_new_buyer(browser, kettle) for browser in (client, client, Client()))
    assert first.device == second.device != elsewhere.device
    assert client.cookies["device"]["httponly"]


def test_an_altered_device_cookie_is_replaced(client, kettle):
    first = review_as_new_buyer(client, kettle)
    client.cookies["device"] = client.cookies["device"].value + "x"
    assert review_as_new_buyer(client, kettle).device not in ("", first.device)


@pytest.mark.parametrize(
    ("headers", "known"),
    [({}, True), ({"X-Forwarded-For": "198.51.100.1"}, False), ({"Forwarded": "for=198.51.100.1"}, False)],
)
def test_the_network_is_unknown_behind_a_proxy(client, kettle, headers, known):
    review = review_as_new_buyer(client, kettle, REMOTE_ADDR="203.0.113.7", headers=headers)
    assert bool(review.network) is known
