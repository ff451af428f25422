"""A running import's progress, which is also its sign of life.

It is kept outside the database, where the import's own transaction would hide or block it: in Redis, or in a file when
there is no Redis and so only one machine.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.conf import settings
from django.core.cache.backends.base import BaseCache
from django.core.cache.backends.filebased import FileBasedCache
from django.core.cache.backends.redis import RedisCache
from redis import RedisError

from fraud.core.progress import Advance, Step

EVERY, LASTS = 1, 120  # seconds


def progress_of(upload_id: int) -> dict[str, Any] | None:
    """The stage and its percentage, or None if no worker has reported lately."""
    return _store().get(str(upload_id))


@contextmanager
def reporting(upload_id: int) -> Iterator[Step]:
    store, finished = _store(), threading.Event()
    now: dict[str, Any] = {"stage": "Starting", "percent": None}

    def report() -> None:
        while not finished.wait(EVERY):
            with suppress(RedisError):  # the next report may get through
                store.set(str(upload_id), dict(now))

    @contextmanager
    def step(description: str) -> Iterator[Advance]:
        now.update(stage=description, percent=None)
        yield lambda done, total: now.update(percent=100 * done // max(total, 1))

    store.set(str(upload_id), now)
    thread = threading.Thread(target=report, daemon=True)
    thread.start()
    try:
        yield step
    finally:
        finished.set()
        thread.join()
        store.delete(str(upload_id))


def _store() -> BaseCache:
    options = {"TIMEOUT": LASTS, "KEY_PREFIX": "candor-upload"}
    if settings.CELERY_BROKER_URL.startswith("redis"):
        return RedisCache(settings.CELERY_BROKER_URL, options)
    return FileBasedCache(str(settings.DATA_DIR / "progress"), options)
