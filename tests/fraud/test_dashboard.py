import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone
from scipy.stats import binomtest

from fraud import tasks
from fraud.models import Heartbeat
from fraud.reports import dashboard as overview
from fraud.reports.dashboard import Share
from fraud.scoring.reviews import score_pending
from reviews.models import Review
from reviews.moderation import undo_decisions
from tests.factories import ago, approve_review, make_customer, make_moderator, make_product, post_review, reject_review
from tests.fraud.test_campaign_view import held_group

pytestmark = pytest.mark.django_db
DASHBOARD = reverse("admin:fraud_dashboard_changelist")


@pytest.fixture
def moderator(client):
    client.force_login(moderator := make_moderator())
    return moderator


def checks(count, *, rate, reason=""):
    return [{"stands_on": 1, "sampled_at_rate": rate, "reason": reason}] * count


def test_the_figures_equal_a_count_by_hand(client, moderator):
    _, reviews = held_group(6)
    Review.objects.filter(pk=reviews[5].pk).update(queued_at=ago(days=3))
    Review.objects.create(product=reviews[0].product, author=make_customer(), stars=1, state="published")
    approve_review(review=reviews[0], moderator=moderator)
    decisions = [reject_review(review=review, moderator=moderator, reason="fake") for review in reviews[1:4]]
    undo_decisions(batch=decisions[0].batch, moderator=moderator)
    shown = client.get(DASHBOARD).context
    assert [share.part for _, share in shown["backlog"]["ages"]] == [0, 2, 0, 1, 0]
    assert (shown["agreed"], shown["by_stars"][-1]) == (Share(2, 3), ("★", Share(6, 7)))
    assert [(row["reviews"], row["waiting"]) for row in shown["attacked"]] == [(5, 3)]
    holds = overview.holds_each_day(overview.recent_decisions())
    assert (sum(holds.values()), holds[timezone.localdate(ago(days=3))]) == (6, 1)


def test_a_spot_check_found_fake_is_a_miss(client, moderator, monkeypatch):
    monkeypatch.setattr("fraud.scoring.outcomes.draw", lambda: 0.0)
    for _ in range(2):
        post_review(make_product())
    score_pending()
    fake, honest = Review.objects.filter(queue="spot_check")
    reject_review(review=fake, moderator=moderator, reason="fake")
    approve_review(review=honest, moderator=moderator)
    assert "500 in 1,000" in client.get(DASHBOARD).text


@pytest.mark.parametrize("fakes", [0, 3, 40])
def test_the_interval_on_misses_is_wilsons(fakes):
    misses = overview.misses(checks(fakes, rate=0.03, reason="fake") + checks(40 - fakes, rate=0.03))
    assert (misses.low, misses.high) == pytest.approx(binomtest(fakes, 40).proportion_ci(method="wilson"), abs=1e-4)


def test_a_spot_check_drawn_at_a_lower_rate_stands_for_more_reviews():
    assert overview.misses(checks(1, rate=0.01, reason="fake") + checks(10, rate=0.1)).rate == pytest.approx(0.5)


def test_the_worker_is_alive_only_while_it_sweeps(client, moderator):
    assert "Worker silent" in client.get(DASHBOARD).text
    for _ in range(2):
        tasks.sweep()
        assert "Worker alive" in client.get(DASHBOARD).text
        Heartbeat.objects.update(at=ago(minutes=4))
        assert "Worker silent" in client.get(DASHBOARD).text


def test_the_dashboard_makes_as_many_queries_in_a_larger_shop(client, moderator):
    counts = []
    for size in (2, 40):
        approve_review(review=held_group(size)[1][0], moderator=moderator)
        with CaptureQueriesContext(connection) as queries:
            client.get(DASHBOARD)
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_other_staff_cannot_see_the_dashboard(client):
    client.force_login(make_customer(is_staff=True))
    assert client.get(DASHBOARD).status_code == 403
