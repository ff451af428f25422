import logging
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils.module_loading import import_string

from shop.project.celery import app

logger = logging.getLogger(__name__)


def enqueue(task: str, *args: Any, countdown: float | None = None) -> None:
    """Queue a task, named by its dotted path, once the transaction commits, and never fail because of it.

    The database is the record of pending work, so a sweep picks up whatever is lost here.
    """

    def send() -> None:
        try:
            if settings.CELERY_TASK_ALWAYS_EAGER:
                import_string(task)(*args)
            else:
                # By name, so that a web process never imports the task or its models.
                app.send_task(task, args, countdown=countdown, retry=False, ignore_result=True)
        except Exception:
            logger.exception("%s did not go through, and is left for the sweep", task)

    transaction.on_commit(send)
