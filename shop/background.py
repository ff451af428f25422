"""Hands work to the workers, by name, so that a web process never imports a task or its models."""

import json
import logging
import time
from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils.module_loading import import_string
from kombu.exceptions import OperationalError
from redis import RedisError

from shop.operations import replies
from shop.project.celery import app
from shop.project.queues import queue_of

logger = logging.getLogger(__name__)


class NoAnswer(Exception):
    """The broker is down, or no worker answered in time. Asking again later may work."""


class TaskFailed(Exception):
    """The task raised an exception, whose traceback is in the worker's log."""


def enqueue(task: str, *args: Any, countdown: float | None = None) -> None:
    """Queue a task, named by its dotted path, once the transaction commits, and never fail because of it.

    The database is the record of pending work, so a sweep picks up whatever is lost here.
    """

    def send() -> None:
        try:
            if settings.CELERY_TASK_ALWAYS_EAGER:
                import_string(task)(*args)
            else:
                app.send_task(task, args, countdown=countdown, retry=False, ignore_result=True)
        except Exception:
            logger.exception("%s did not go through, and is left for the sweep", task)

    transaction.on_commit(send)


def ask(task: str, *args: Any, timeout: float) -> Any:
    """Have a worker call `task` and return its result. Arguments and result travel as JSON; `timeout` is in seconds.

    A question that has not been started by then is dropped. With no broker the call is made here, with no timeout.
    """
    arguments = json.loads(json.dumps(args))
    eager = settings.CELERY_TASK_ALWAYS_EAGER
    outcome = json.loads(outcome_of(task, arguments) if eager else _workers_outcome(task, arguments, timeout))
    if "error" in outcome:
        raise TaskFailed(f"{task} failed with {outcome['error']}")
    return outcome["result"]


def outcome_of(task: str, args: Sequence[Any]) -> str:
    try:
        return json.dumps({"result": import_string(task)(*args)})
    except Exception as error:
        logger.exception("%s failed", task)
        return json.dumps({"error": f"{type(error).__name__}: {error}"})


def _workers_outcome(task: str, args: Sequence[Any], timeout: float) -> bytes:
    deadline = time.monotonic() + timeout
    try:
        with replies.mailbox() as (address, receive):
            options = {"queue": queue_of(task), "expires": timeout, "retry": False, "ignore_result": True}
            app.send_task("shop.operations.tasks.answer", (address, task, args), **options)
            while time.monotonic() < deadline:
                if outcome := receive():
                    return outcome
    except (OperationalError, RedisError, OSError) as error:
        raise NoAnswer(f"Could not ask for {task}, because the broker cannot be reached.") from error
    raise NoAnswer(f"No worker answered {task} within {timeout:g} seconds.")
