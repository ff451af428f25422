import csv
import io

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from fraud.admin import log
from reviews.models import Decision, State
from reviews.moderation import decide_reviews
from shop.models import Product
from tests.factories import ago, approve_review, make_customer, make_moderator
from tests.fraud.shops import states
from tests.fraud.test_campaign_view import held_group

pytestmark = pytest.mark.django_db
LOG = reverse("admin:reviews_decision_changelist")


@pytest.fixture
def moderator(client):
    client.force_login(moderator := make_moderator())
    return moderator


def reject_group(size, moderator):
    group, reviews = held_group(size)
    decide_reviews(stamps={r.pk: r.stamp for r in reviews}, moderator=moderator, action="reject", reason="spam")
    return group, reviews


def listed(client, **filters):
    return [entry.review_id for entry, _ in client.get(LOG, filters).context["rows"]]


def test_each_filter_narrows_the_log(client, moderator):
    (group, [rejected]), (_, [approved]), other = reject_group(1, moderator), held_group(1), make_moderator()
    approve_review(review=approved, moderator=other)
    Decision.objects.filter(review=rejected).update(created_at=ago(days=3))
    today = timezone.localdate()
    for filters in ({"action": "approve"}, {"moderator": other.email}, {"since": today, "until": today}):
        assert listed(client, **filters) == [approved.pk]
    for filters in ({"reason": "spam"}, {"campaign": group.pk}, {"review": rejected.pk}, {"until": ago(days=2).date()}):
        assert listed(client, **filters) == [rejected.pk]


def test_a_bad_filter_lists_and_exports_nothing(client, moderator):
    reject_group(1, moderator)
    assert "From: Enter a valid date." in client.get(LOG, {"since": "soon", "export": ""}).text
    for filters in ({"until": "9999-12-31"}, {"review": 10**30}, {"campaign": 10**30}, {"action": "\0"}):
        assert listed(client, **filters) == []


def test_the_export_streams_every_row_with_formulas_as_text(client, moderator, monkeypatch):
    monkeypatch.setattr(log, "CHUNK", 2)
    _, reviews = reject_group(5, moderator)
    Product.objects.update(name="=SUM(1,2) é")
    content = b"".join(client.get(LOG, {"export": ""}).streaming_content).decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(content)))
    assert sorted(int(row["review"]) for row in rows) == [review.pk for review in reviews]
    assert {row["product"] for row in rows} == {"'=SUM(1,2) é"}


def test_a_bulk_decision_has_one_undo_until_it_is_undone(client, moderator):
    _, reviews = reject_group(3, moderator)
    assert client.get(LOG).text.count("Undo all 3") == 1
    client.post(reverse("admin:fraud_case_undo"), {"batch": Decision.objects.first().batch})
    assert states(reviews) == [State.HELD] * 3
    assert 'name="batch"' not in client.get(LOG).text


def test_pages_cover_the_log_in_a_flat_number_of_queries(client, moderator):
    counts = []
    for size in (1, 55):
        reject_group(size, moderator)
        with CaptureQueriesContext(connection) as queries:
            page = client.get(LOG)
        counts.append(len(queries))
    assert counts[0] == counts[1]
    assert len({*listed(client), *listed(client, before=page.context["older"])}) == 56


def test_not_even_an_admin_can_edit_the_log(client, moderator):
    reject_group(1, moderator)
    client.force_login(make_customer(is_staff=True, is_superuser=True))
    entry = Decision.objects.get().pk
    assert {client.post(LOG + page).status_code for page in ("add/", f"{entry}/change/", f"{entry}/delete/")} == {403}


def test_other_staff_cannot_export_the_log(client):
    client.force_login(make_customer(is_staff=True))
    assert client.get(LOG, {"export": ""}).status_code == 403
