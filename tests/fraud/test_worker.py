import signal
import socket
from datetime import UTC, datetime

import psutil
import pytest
from django.core.management import call_command
from django.db import connection

from reviews.models import Review, State
from reviews.writing import edit_review
from tests.factories import make_product, post_review
from tests.workers import eventually

TEXT = "Boils quickly, though the lid is stiff."


def settled(review):
    return eventually(lambda: Review.objects.exclude(state=State.PENDING).filter(pk=review.pk).first())


def test_the_worker_scores_a_posted_review_and_its_edit(worker):
    review = post_review(make_product(), text=TEXT)
    assert settled(review).state == State.PUBLISHED

    edit_review(review=review, author=review.author, stars=3, text="The lid has got worse.")
    edited = settled(review)
    assert (edited.state, edited.revision) == (State.PUBLISHED, 2)


@pytest.mark.services
def test_the_worker_keeps_its_connection_and_replaces_one_that_the_database_dropped(worker):
    others = "FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"

    def after_a_verdict(select):
        assert settled(post_review(make_product(), text=TEXT)).state == State.PUBLISHED
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT {select} {others} AND backend_start > %s", [started])
            return cursor.fetchall()

    started = datetime.fromtimestamp(psutil.Process(worker.pid).create_time(), UTC)
    [first] = after_a_verdict("pid")
    assert after_a_verdict("pid, pg_terminate_backend(pid, 5000)") == [(*first, True)]
    assert after_a_verdict("pid") not in ([], [first])


def test_posting_does_not_wait_for_a_stalled_worker(worker):
    worker.send_signal(signal.SIGSTOP)
    review = post_review(make_product(), text=TEXT)
    assert review.state == State.PENDING

    worker.send_signal(signal.SIGCONT)
    assert settled(review).state == State.PUBLISHED


def test_with_the_broker_down_a_review_is_saved_and_the_sweep_scores_it(transactional_db, dead_broker, caplog):
    review = post_review(make_product(), text=TEXT)
    assert review.state == State.PENDING
    assert "left for the sweep" in caplog.text

    call_command("score_pending")
    review.refresh_from_db()
    assert review.state == State.PUBLISHED


def test_posting_gives_up_on_a_broker_that_never_answers(transactional_db, use_broker, caplog):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        use_broker(f"redis://127.0.0.1:{silent.getsockname()[1]}")
        review = post_review(make_product(), text=TEXT)

    assert review.state == State.PENDING
    assert "left for the sweep" in caplog.text
