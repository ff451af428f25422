from html import unescape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from fraud import tasks
from fraud.models import Group, Membership
from fraud.reports.campaign import draw_campaign
from fraud.slow_tasks import groups
from reviews.models import Decision, Review, State
from reviews.responding import appeal_review
from shop.models import User
from tests.factories import ago, approve_review, make_customer, make_moderator, make_product, post_review, serial
from tests.fraud.shops import new_accounts, states

pytestmark = pytest.mark.django_db


@pytest.fixture
def desk(client):
    client.force_login(make_moderator())
    return client


def held_group(size, *, group=None, **fields):
    product, group = make_product(), group or Group.objects.create(kind="burst", evidence=["Alike"], **fields)
    authors = User.objects.bulk_create(User(email=f"member{next(serial)}@example.com") for _ in range(size))
    held = {"state": "held", "queue": "held", "queued_at": ago(hours=1), "stars": 1, "device": "laptop"}
    reviews = Review.objects.bulk_create(Review(product=product, author=author, **held) for author in authors)
    Membership.objects.bulk_create(Membership(group=group, review=review, part={}) for review in reviews)
    return group, reviews


def url(group):
    return reverse("admin:fraud_group_change", args=[group.pk])


def rejection(page, **fields):
    return {"selection": page.context["selection"], "action": "reject", "reason": "campaign"} | fields


def test_a_group_is_rejected_in_one_action_undone_and_never_replayed(desk):
    group, reviews = held_group(5)
    page = desk.get(url(group))
    assert "Reject 5 reviews" in page.text
    assert "Rejected 5 reviews." in desk.post(url(group), rejection(page), follow=True).text
    assert states(reviews) == [State.REJECTED] * 5
    assert "has already rejected" in desk.post(url(group), rejection(page)).text
    desk.post(reverse("admin:fraud_case_undo"), {"batch": Decision.objects.first().batch})
    assert "Nothing was changed" in desk.post(url(group), rejection(page)).text
    assert (states(reviews), Decision.objects.count()) == ([State.HELD] * 5, 10)


def test_a_group_with_an_appeal_in_it_is_decided_whole(desk):
    group, reviews = held_group(3)
    appeal_review(review=reviews[0], author=reviews[0].author, message="I did buy it.")
    desk.post(url(group), rejection(desk.get(url(group))))
    assert states(reviews) == [State.REJECTED] * 3


def test_leaving_a_member_out_shows_the_new_count_before_acting(desk):
    group, reviews = held_group(5)
    recounted = desk.post(url(group), rejection(desk.get(url(group)), leave_out=[reviews[0].pk]))
    assert "Reject 4 reviews" in recounted.text
    assert not Decision.objects.exists()
    desk.post(url(group), rejection(recounted, leave_out=[reviews[0].pk]))
    assert states(reviews) == [State.HELD] + [State.REJECTED] * 4


def test_a_member_that_joined_after_the_count_is_not_decided(desk):
    group, reviews = held_group(5)
    page = desk.get(url(group))
    _, late = held_group(1, group=group)
    desk.post(url(group), rejection(page))
    assert states(reviews + late) == [State.REJECTED] * 5 + [State.HELD]


def test_one_member_decided_meanwhile_stops_the_whole_action(desk):
    group, reviews = held_group(5)
    page = desk.get(url(group))
    approve_review(review=reviews[2], moderator=make_moderator())
    answer = desk.post(url(group), rejection(page))
    assert "has already approved" in answer.text
    assert "Reject 4 reviews" in answer.text
    assert Decision.objects.count() == 1


def test_an_empty_foreign_or_reasonless_selection_changes_nothing(desk):
    (group, reviews), (other, _) = held_group(5), held_group(5)
    everyone = [review.pk for review in reviews]
    emptied = desk.post(url(group), {"action": "count", "leave_out": everyone})
    forms = [rejection(emptied, leave_out=everyone), rejection(desk.get(url(other))), {"action": "reject"}]
    for form in [*forms, rejection(desk.get(url(group)), reason="negative")]:
        assert "Nothing was changed" in desk.post(url(group), form).text
    assert not Decision.objects.exists()


def test_a_huge_group_is_counted_whole_in_a_form_that_django_accepts_and_as_few_queries(desk, settings):
    counts = []
    for group, _ in (held_group(5), held_group(1_100)):
        with CaptureQueriesContext(connection) as queries:
            page = desk.get(url(group))
        counts.append(len(queries))
    assert counts[0] == counts[1]
    assert "Reject 1100 reviews" in page.text
    assert page.text.count("<input") < settings.DATA_UPLOAD_MAX_NUMBER_FIELDS
    assert "Device 1: 1,100 accounts" in unescape(page.text)


def test_open_campaigns_come_before_newer_closed_ones(desk):
    (old, _), (new, reviews) = held_group(2, last_review_at=ago(days=9)), held_group(1)
    approve_review(review=reviews[0], moderator=make_moderator())
    groups = desk.get(reverse("admin:fraud_group_changelist")).context["groups"]
    assert [(group, group.waiting) for group in groups] == [(old, 2), (new, 0)]


def test_other_staff_cannot_see_campaigns(client):
    client.force_login(make_customer(is_staff=True))
    for address in (url(held_group(1)[0]), reverse("admin:fraud_group_changelist")):
        assert client.get(address).status_code == 403


def test_thirteen_blank_one_star_ratings_are_held_as_one_group_before_the_periodic_search(
    desk, django_capture_on_commit_callbacks
):
    product, attack = make_product(), []
    for author in new_accounts(13):
        with django_capture_on_commit_callbacks(execute=True):
            attack.append(post_review(product, author=author, stars=1))
    groups.find_groups_in_a_rush()
    tasks.sweep()
    assert states(attack) == [State.HELD] * 13
    assert "Reject 13 reviews" in desk.get(url(Group.objects.get())).text


def test_a_ring_inside_a_burst_is_listed_as_one_campaign(desk):
    product = make_product()
    for n, author in enumerate(new_accounts(13)):
        post_review(product, author=author, stars=1, device="laptop" * (n < 6))
    groups.find_groups()
    [listed] = desk.get(reverse("admin:fraud_group_changelist")).context["groups"]
    assert (Group.objects.count(), listed.size) == (2, 13)
    assert "6 of them share a device" in desk.get(url(listed)).text


def test_a_trickle_of_reviews_brings_no_early_search(monkeypatch):
    monkeypatch.setattr(groups, "refresh_groups", lambda: pytest.fail("searched"))
    for _ in range(6):
        post_review(make_product())
    groups.find_groups_in_a_rush()


@given(st.lists(st.tuples(st.integers(0, 200), st.integers(0, 30), st.integers(0, 30)), max_size=300))
def test_a_drawing_stays_small_and_its_boxes_never_overlap(rows):
    same = {"author_name": "A", "product_name": "P", "network": "", "address": ""}
    drawing = draw_campaign([same | {"author": a, "product": p, "device": f"d{d}"} for a, p, d in rows])
    assert drawing["height"] < 500
    for one in drawing["nodes"]:
        assert (
            sum(o["x"] == one["x"] and abs(o["y"] - one["y"]) < drawing["node_height"] for o in drawing["nodes"]) == 1
        )
