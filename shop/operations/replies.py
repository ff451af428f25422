"""How a worker's answer gets back to whoever waits for it. An answer that nobody waits for is not kept."""

import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cache
from pathlib import Path

import redis
from django.conf import settings
from redis.backoff import NoBackoff
from redis.retry import Retry

# The address to answer to, and a function that waits a moment for the answer.
Mailbox = tuple[str, Callable[[], bytes | None]]


def on_redis() -> bool:
    return settings.CELERY_BROKER_URL.startswith("redis")


@cache
def redis_at(url: str) -> redis.Redis:
    return redis.Redis.from_url(url, socket_connect_timeout=0.5, socket_timeout=2, retry=Retry(NoBackoff(), 1))


def mailbox() -> AbstractContextManager[Mailbox]:
    return _channel() if on_redis() else _file()


def deliver(address: str, answer: str) -> None:
    if on_redis():
        redis_at(settings.CELERY_BROKER_URL).publish(address, answer)
    else:
        with suppress(FileNotFoundError), Path(settings.DATA_DIR, address).open("r+") as file:
            file.write(f"{answer}\n")


@contextmanager
def _channel() -> Iterator[Mailbox]:
    address = f"answer-{uuid.uuid4()}"
    with redis_at(settings.CELERY_BROKER_URL).pubsub() as channel:
        channel.subscribe(address)
        channel.get_message(timeout=2)  # Redis's confirmation; an answer published before it would be lost

        def receive() -> bytes | None:
            message = channel.get_message(ignore_subscribe_messages=True, timeout=0.02)
            return message["data"] if message else None

        yield address, receive


@contextmanager
def _file() -> Iterator[Mailbox]:
    with tempfile.NamedTemporaryFile(dir=settings.DATA_DIR, prefix="answer-") as file:
        path = Path(file.name)

        def receive() -> bytes | None:
            time.sleep(0.002)
            written = path.read_bytes()
            return written if written.endswith(b"\n") else None

        yield path.name, receive
