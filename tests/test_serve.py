"""Queues, the schedule, restarts, and asking the worker. test_demo.py runs the whole family of processes."""

import pytest
from django.core.management import CommandError, call_command

from shop import background, processes
from shop.operations import replies
from shop.operations.models import JobRun
from shop.operations.schedule import Scheduler, note_finished
from shop.project.celery import app
from tests.factories import ago


@pytest.mark.parametrize(
    ("task", "queue"),
    [
        ("fraud.tasks.score_review", "celery"),
        ("fraud.tasks.sweep", "celery"),
        ("fraud.slow_tasks.learning.refit", "slow"),
        ("fraud.slow_tasks.learning.recount", "slow"),
        ("fraud.errands.remind_moderators", "errands"),
        ("fraud.slow_tasks.groups.find_groups_in_a_rush", "slow"),
        ("shop.slow_tasks.import_products", "slow"),
        ("shop.tasks.send_mail", "errands"),
        ("shop.cards.tasks.settle", "errands"),
    ],
)
def test_nothing_slow_shares_a_queue_with_scoring(task, queue):
    assert app.amqp.router.route({}, task)["queue"].name == queue


def test_every_scheduled_task_is_known_to_the_workers(db, settings):
    app.loader.import_default_modules()
    assert {job["task"] for job in settings.CELERY_BEAT_SCHEDULE.values()} <= set(app.tasks)


def test_a_daily_job_keeps_its_time_across_restarts(transactional_db):
    def restart():
        return Scheduler(app).schedule["refit"].is_due()

    assert restart().is_due
    note_finished("fraud.slow_tasks.learning.refit")
    assert not restart().is_due
    JobRun.objects.update(finished_at=ago(hours=23))
    assert restart().next == pytest.approx(3_600, abs=60)
    JobRun.objects.update(finished_at=ago(hours=25))
    assert restart().is_due


def test_a_process_that_keeps_dying_stops_the_shop(caplog):
    broken = processes.Program("worker", ["json.tool"])  # fails at once, having no input
    with pytest.raises(CommandError, match="The worker exited with status 1 after 5 restarts"):
        processes.run_shop(None, [broken], on_ready=lambda: None)
    assert caplog.text.count("is being restarted") == 5


def test_an_unknown_role_is_refused_with_the_choices():
    with pytest.raises(CommandError, match="web, scoring, errands, slow, scheduler"):
        call_command("serve", "cook")


def test_asking_with_no_broker_answers_here():
    assert background.ask("builtins.divmod", 7, 2, timeout=1) == [3, 1]
    with pytest.raises(background.TaskFailed, match="ZeroDivisionError"):
        background.ask("builtins.divmod", 7, 0, timeout=1)


def test_asking_a_worker_gives_its_answer_or_an_error_and_leaves_nothing(worker, settings, monkeypatch):
    monkeypatch.setattr(background, "queue_of", lambda task: "celery")
    assert background.ask("os.getpid", timeout=120) == worker.pid
    with pytest.raises(background.TaskFailed, match="ZeroDivisionError"):
        background.ask("builtins.divmod", 7, 0, timeout=120)
    with pytest.raises(background.NoAnswer, match=r"within 0\.1 seconds"):
        background.ask("time.sleep", 0.3, timeout=0.1)

    assert background.ask("builtins.divmod", 7, 2, timeout=120) == [3, 1]
    assert not list(settings.DATA_DIR.glob("answer-*"))
    if replies.on_redis():
        assert all(
            key.startswith((b"_kombu", b"unacked")) for key in replies.redis_at(settings.CELERY_BROKER_URL).scan_iter()
        )


def test_asking_with_the_broker_down_says_so(dead_broker):
    with pytest.raises(background.NoAnswer, match="broker cannot be reached"):
        background.ask("os.getpid", timeout=120)
