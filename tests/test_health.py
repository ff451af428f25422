from django.db import OperationalError, connection

from fraud.models import Heartbeat
from reviews.models import Review
from tests.factories import ago, make_product, post_review


def health(client):
    response = client.get("/health/")
    return response.status_code, {name for name, value in response.json().items() if value is False} - {"ok"}


def test_a_review_that_waits_too_long_is_unhealthy_and_an_edit_starts_its_wait_again(db, client):
    assert health(client) == (200, set())
    post_review(make_product())
    Review.objects.update(created_at=ago(minutes=10))
    assert health(client) == (503, {"scoring"})
    assert 600 <= client.get("/health/").json()["oldest_unscored_seconds"] < 700
    Review.objects.update(edited_at=ago(seconds=1))
    assert health(client) == (200, set())


def test_a_dead_broker_is_named(db, client, dead_broker):
    Heartbeat.beat()
    assert health(client) == (503, {"broker"})


def test_a_silent_worker_is_noticed_with_no_review_waiting(db, client, use_broker):
    use_broker("spool://local")
    Heartbeat.objects.create(pk=1, at=ago(minutes=4))
    assert health(client) == (503, {"sweep"})
    Heartbeat.beat()
    assert health(client) == (200, set())


def test_a_failing_database_is_named(db, client):
    def fail(*_):
        raise OperationalError

    with connection.execute_wrapper(fail):
        assert health(client) == (503, {"database", "scoring", "sweep"})
