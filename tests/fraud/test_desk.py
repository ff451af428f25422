import pytest
from django.contrib.auth.models import Group
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from fraud.models import Assessment
from fraud.scoring import score_pending
from reviews.models import Decision, State
from reviews.states import move
from reviews.writing import edit_review
from tests.factories import make_customer, make_moderator, make_product, post_review
from tests.fraud.shops import states

QUEUE = reverse("admin:fraud_case_changelist")


@pytest.fixture
def desk(db, client):
    client.force_login(make_moderator())
    return client


def held(probability=0.9, **fields):
    review = post_review(make_product(), **fields)
    score_pending()
    review.refresh_from_db()
    move(review, State.HELD)
    Assessment.objects.filter(review=review).update(probability=probability)
    return review


def case(review):
    return reverse("admin:fraud_case_change", args=[review.pk])


def listed(desk, **filters):
    return [row["pk"] for row in desk.get(QUEUE, filters).context["rows"]]


def test_the_queue_lists_held_reviews_riskiest_first_and_filters_them(desk):
    post_review(make_product())
    mild, worst, bad = held(0.6, stars=1), held(0.99, text="Unbeatable"), held(0.8)
    assert listed(desk) == [worst.pk, bad.pk, mild.pk]
    assert listed(desk, stars=1) == [mild.pk]
    assert listed(desk, q="unbeat") == listed(desk, risk=90) == [worst.pk]
    assert listed(desk, purchase="no") == []
    assert listed(desk, stars="many", page="x", queue="?") == listed(desk)


def test_a_case_shows_the_text_as_text_with_a_bar_for_each_feature(desk):
    review = held(text="<script>alert(1)</script>")
    page = desk.get(case(review)).text
    assert "<script>alert" not in page
    assert "The author paid for the product" in page
    assert page.count('class="bar"') == len(review.assessment.verdict.evidence) >= 10


def test_a_decision_is_logged_and_leads_to_the_next_case(desk):
    first, second = held(0.9), held(0.8)
    assert desk.post(case(first), {"revision": 1, "reason": "fake"}).url.startswith(case(second))
    desk.post(case(second), {"revision": 1, "approve": ""})
    assert states([first, second]) == [State.REJECTED, State.PUBLISHED]
    assert list(Decision.objects.order_by("pk").values_list("action", "reason")) == [
        ("reject", "fake"),
        ("approve", ""),
    ]


def test_approving_an_outdated_revision_fails(desk):
    review = held()
    edit_review(review=review, author=review.author, stars=5, text="Something else")
    assert "edited this review" in desk.post(case(review), {"revision": 1, "approve": ""}, follow=True).text
    assert not Decision.objects.exists()


def test_the_second_moderator_is_told_what_happened(desk):
    review = held()
    desk.post(case(review), {"revision": 1, "approve": ""})
    assert "already approved" in desk.post(case(review), {"revision": 1, "reason": "fake"}, follow=True).text
    assert (Decision.objects.count(), states([review])) == (1, [State.PUBLISHED])


def test_moderators_have_those_permissions_and_no_others(desk):
    permissions = Group.objects.get(name="Moderators").permissions
    assert set(permissions.values_list("codename", flat=True)) == {"moderate", "view_decision"}
    assert desk.get(reverse("admin:shop_user_changelist")).status_code == 403


def test_other_staff_cannot_triage(db, client):
    review = held()
    client.force_login(make_customer(is_staff=True))
    assert client.get(QUEUE).status_code == client.post(case(review), {"revision": 1, "approve": ""}).status_code == 403


def test_not_even_an_admin_can_change_the_log(desk):
    desk.post(case(held()), {"revision": 1, "approve": ""})
    desk.force_login(make_customer(is_staff=True, is_superuser=True))
    for action in ("change", "delete"):
        assert (
            desk.post(reverse(f"admin:reviews_decision_{action}", args=[Decision.objects.get().pk])).status_code == 403
        )


def test_the_queue_makes_as_many_queries_however_long_it_is(desk):
    counts = []
    for more in (1, 12):
        for _ in range(more):
            held()
        with CaptureQueriesContext(connection) as queries:
            desk.get(QUEUE)
        counts.append(len(queries))
    assert counts[0] == counts[1]
