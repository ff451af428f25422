import os
import subprocess
import sys

import pytest

from fraud.models import Client, ClientReview
from shop.background import NoAnswer
from tests.api.conftest import Caller
from tests.fraud.conftest import audit  # noqa: F401


@pytest.fixture
def call(db):
    return Caller(client=Client.objects.create(name="Another shop"))


def test_a_review_gets_the_same_score_as_in_an_audit(call, audit):  # noqa: F811
    review = {
        "review_id": "1",
        "reviewer_id": "a",
        "product_id": "kettle",
        "rating": 5,
        "title": "Wonderful",
        "text": "It boils quickly and the handle stays cool.",
        "created_at": "2025-03-02T10:00:00",
        "account_created_at": "2025-03-02T09:00:00",
        "ordered_at": "2025-03-02T09:30:00",
        "verified_purchase": True,
        "email_confirmed_at": "never",
        "ip": "203.0.113.9",
        "location": "GB",
        "delivery_country": "gb",
    }
    (audited,) = audit(f"{','.join(review)}\n{','.join(map(str, review.values()))}\n")
    scored = call("POST", "score/", review).json()
    assert scored["fake_probability"] == pytest.approx(float(audited["fake_probability"]), abs=1e-3)


def test_a_bad_batch_is_refused_whole_and_names_each_fault(call):
    error = call("POST", "score/", {"reviews": [{}, {"rating": 6, "ip": "x"}, {"stars": 5}]}).json()["error"]
    assert set(error["fields"]) == {"reviews.1.rating", "reviews.1.ip", "reviews.2.stars"}
    for reviews in ([], [{}] * 101, [{"review_id": "a"}] * 2, [None], "text"):
        assert call("POST", "score/", {"reviews": reviews}).status_code == 400
    assert not ClientReview.objects.exists()


def test_only_its_own_client_can_label_or_erase_a_review(call):
    first, _ = (each["review_id"] for each in call("POST", "score/", {"reviews": [{}, {}]}).json()["results"])
    stranger = Caller(client=Client.objects.create(name="A third shop"))
    for caller, status in ((stranger, 404), (call, 204)):
        assert caller("POST", "score/feedback/", {"review_id": first, "label": "fake"}).status_code == status
        assert ClientReview.objects.filter(is_fake=True).exists() == (caller is call)
        assert caller("DELETE", f"score/reviews/{first}/").status_code == status
    assert ClientReview.objects.count() == 1


def test_a_silent_worker_is_a_503(call, monkeypatch):
    def ask(*args, **options):
        raise NoAnswer

    monkeypatch.setattr("fraud.clients.ask", ask)
    response = call("POST", "score/", {"text": "Fine."})
    assert (response.status_code, response["Retry-After"]) == (503, "10")


def test_the_web_process_loads_no_model_library():
    code = "import django, sys; django.setup(); import api.urls, api.schema; print('numpy' in sys.modules)"
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "shop.project.settings"}
    assert subprocess.check_output([sys.executable, "-c", code], env=environment, text=True) == "False\n"
