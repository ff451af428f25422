import numpy as np
import pytest
from django.contrib.admin.models import LogEntry

from fraud.core.shipping import dump_model, shipped_model
from fraud.models import Assessment, ModelVersion, Policy
from fraud.scoring.reviews import score_pending
from reviews.models import State
from tests.factories import make_customer, make_moderator, make_product, post_review
from tests.fraud.shops import states

pytestmark = pytest.mark.django_db
PAGE = "/admin/fraud/policy/"
SETTINGS = {"threshold": "0.05", "spot_check_rate": "0.1", "refits": "on"}


@pytest.fixture
def owner(client):
    client.force_login(make_customer(is_staff=True, is_superuser=True))
    return client


def make_version(*, passed):
    trial = {"new": {"loss": 0.25, "mistakes": 0.1}, "current": {"loss": 0.5, "mistakes": 0.2}}
    data = dump_model(shipped_model())
    return ModelVersion.objects.create(data=data, decisions=90, last_decision=1, trial=trial, passed=passed)


def test_moderators_and_customers_cannot_see_or_change_the_policy(client):
    for user, status in ((make_customer(), 302), (make_moderator(), 403)):
        client.force_login(user)
        answers = client.get(PAGE), client.post(PAGE, SETTINGS), client.post(PAGE, {"use": "shipped"})
        assert [answer.status_code for answer in answers] == [status] * 3
    assert PAGE not in client.get("/admin/", follow=True).text
    assert (Policy.current().threshold, Policy.current().refits) == (0.5, True)


def test_the_preview_counts_what_each_threshold_would_have_held(owner):
    reviews = [post_review(make_product(), stars=stars) for stars in (1, 5, 2, 4)]
    score_pending()
    for review, probability in zip(reviews, (0.15, 0.5, 0.85, 0.01), strict=True):
        Assessment.objects.filter(pk=review.pk).update(probability=probability)
    rows = {
        row["threshold"]: (row["held"], row["share"], row["critical"]) for row in owner.get(PAGE).context["preview"]
    }
    assert [rows[value] for value in (0.1, 0.5, 0.6, 0.9)] == [(3, 75, 2), (2, 50, 1), (1, 25, 1), (0, 0, 0)]


def test_a_new_threshold_is_logged_and_applies_to_later_reviews(owner, monkeypatch):
    monkeypatch.setattr("fraud.scoring.reviews.Scores.probability", np.array([0.3]))
    earlier = post_review(make_product())
    score_pending()
    owner.post(PAGE, SETTINGS)
    later = post_review(make_product())
    score_pending()
    assert states([earlier, later]) == [State.PUBLISHED, State.HELD]
    assert "0.05" in LogEntry.objects.get().change_message
    assert owner.get("/admin/", follow=True).status_code == 200


@pytest.mark.parametrize("threshold", ["0", "1", "50", "nan", "", "half"])
def test_a_threshold_out_of_range_is_refused(owner, threshold):
    answer = owner.post(PAGE, SETTINGS | {"threshold": threshold})
    assert list(answer.context["form"].errors) == ["threshold"]
    assert Policy.current().threshold == 0.5


def test_an_admin_can_go_to_a_version_that_passed_and_back_which_stops_refits(owner):
    version = make_version(passed=True)
    assert "0.250 (0.500)" in owner.post(PAGE, {"use": version.pk}, follow=True).text
    assert (Policy.current().version, Policy.current().refits) == (version, False)
    owner.post(PAGE, {"use": "shipped"})
    assert Policy.current().version is None


def test_a_failed_or_unknown_version_is_refused(owner):
    good, bad = make_version(passed=True), make_version(passed=False)
    owner.post(PAGE, {"use": good.pk})
    assert {owner.post(PAGE, {"use": use}).status_code for use in (bad.pk, "9" * 30, "-1", "x", "")} == {404}
    assert Policy.current().version == good
