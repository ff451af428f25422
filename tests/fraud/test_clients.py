from datetime import timedelta

import pytest
from django.utils import timezone

from fraud.clients import forget_for_client, label_for_client, score_for_client
from fraud.learning import standing_labels
from fraud.models import Assessment, Client, Policy
from fraud.scoring.clients import _model
from fraud.scoring.reviews import score_pending
from shop.tasks import keep_house
from tests.factories import ago, make_product, post_review
from tests.fraud.core.histories import COMPLAINT

pytestmark = pytest.mark.django_db


@pytest.fixture
def clients():
    _model.cache_clear()  # tests reuse ids
    yield [Client.objects.create(name=name) for name in ("One", "Another")]
    _model.cache_clear()


def verdict(client, review_id, **columns):
    return score_for_client(client=client, reviews=[{"review_id": review_id, "reviewer": review_id} | columns])[0]


def test_a_burst_is_held_whether_it_comes_in_one_batch_or_one_by_one(clients):
    now = timezone.now()
    facts = {"product": "kettle", "stars": 1, "paid": False, "text": "", "opened_at": now}
    burst = [{"review_id": f"{n}", "reviewer": f"{n}", "at": now + timedelta(minutes=n)} | facts for n in range(13)]
    assert {v["verdict"] for v in score_for_client(client=clients[0], reviews=burst)} == {"hold"}
    singly = [score_for_client(client=clients[1], reviews=[review])[0]["verdict"] for review in burst]
    assert (singly[0], singly[-1]) == ("publish", "hold")


def test_no_history_crosses_between_clients_or_to_the_storefront(clients):
    assert verdict(clients[0], "a", text=COMPLAINT)["flags"] == []
    assert verdict(clients[0], "b", text=COMPLAINT)["flags"] == ["duplicate"]
    assert verdict(clients[1], "c", text=COMPLAINT)["flags"] == []
    post_review(make_product(), text=COMPLAINT)
    score_pending()
    assert Assessment.objects.get().verdict.flags == []


def test_feedback_teaches_only_its_own_clients_model_and_can_be_forgotten(clients):
    def chances():
        return [
            verdict(client, "probe", location="fr", delivery_country="gb")["fake_probability"] for client in clients
        ]

    before = chances()
    verdict(clients[0], "a", location="fr", delivery_country="gb")
    label_for_client(client=clients[0], review_id="a", is_fake=True)
    after = chances()
    assert after[0] > before[0]
    assert after[1] == before[1]
    assert len(standing_labels(Policy.current())[0]) == 0
    forget_for_client(client=clients[0], review_id="a")
    assert chances() == before


def test_a_labelled_review_that_is_sent_again_teaches_what_it_now_says(clients):
    corrected, right_first_time = clients
    for client, country in ((corrected, "fr"), (right_first_time, "gb")):
        verdict(client, "a", location="fr", delivery_country=country)
        label_for_client(client=client, review_id="a", is_fake=True)
    verdict(corrected, "a", location="fr", delivery_country="gb")
    one, other = (verdict(client, "probe", location="fr", delivery_country="gb") for client in clients)
    assert one["fake_probability"] == other["fake_probability"]


def test_a_retry_counts_once(clients):
    assert verdict(clients[0], "a", text=COMPLAINT) == verdict(clients[0], "a", text=COMPLAINT)
    assert clients[0].reviews.count() == 1


def test_a_clients_identifiers_expire_like_the_shops_own(clients, settings):
    verdict(clients[0], "old", device="phone", at=ago(days=settings.IDENTIFIER_DAYS + 1))
    verdict(clients[0], "new", device="phone", at=ago(days=1))
    keep_house()
    assert [review.review_id for review in clients[0].reviews.exclude(device="")] == ["new"]
