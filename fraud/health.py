"""Whether the shop can take reviews and is scoring them."""

import os
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import Error
from django.db.models.functions import Coalesce
from django.utils import timezone
from redis import RedisError

from fraud.models import Heartbeat
from reviews.models import Review, State
from shop.operations import replies

LONGEST_WAIT = timedelta(minutes=5)
MOST_READ = 1_000  # so that a backlog does not make the check slow as well


def report() -> dict[str, Any]:
    """It is public, so it names no host and quotes no error."""
    checks, wait = {"database": True, "broker": _broker_answers()}, None
    try:
        wait = _longest_wait()
        checks["scoring"] = wait is None or wait < LONGEST_WAIT
        heartbeat = Heartbeat.objects.first()
        checks["sweep"] = settings.CELERY_TASK_ALWAYS_EAGER or bool(heartbeat and heartbeat.is_recent)
    except Error:
        checks |= {"database": False, "scoring": False, "sweep": False}
    seconds = None if wait is None else max(0, round(wait.total_seconds()))
    return {"ok": all(checks.values()), **checks, "oldest_unscored_seconds": seconds}


def _broker_answers() -> bool:
    if not replies.on_redis():
        return os.access(settings.DATA_DIR, os.W_OK)
    try:
        return bool(replies.redis_at(settings.CELERY_BROKER_URL).ping())
    except RedisError:
        return False


def _longest_wait() -> timedelta | None:
    waiting = Review.objects.filter(state=State.PENDING).order_by("id")
    written = waiting.values_list(Coalesce("edited_at", "created_at"), flat=True)[:MOST_READ]
    return timezone.now() - min(written) if written else None
