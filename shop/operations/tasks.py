from typing import Any

from celery import Task, shared_task
from celery.signals import task_success

from shop.background import outcome_of
from shop.operations import limits, replies, schedule


@shared_task
def answer(address: str, task: str, args: list[Any]) -> None:
    replies.deliver(address, outcome_of(task, args))


@shared_task
def forget_ended_windows() -> None:
    limits.forget_ended_windows()


@task_success.connect
def note_finished(sender: Task, **_: Any) -> None:
    schedule.note_finished(sender.name)
