"""Real brokers and a real Celery worker, working on the test database."""

import os
import socket
import time
from urllib.parse import quote, urlsplit

import pytest
import redis
from celery import Celery
from django.db import connection

from shop import background, processes


def eventually(condition, patience=120, pause=0.05):
    """The first true result of `condition`. The limit, in seconds, only keeps a failure from hanging."""
    deadline = time.monotonic() + patience
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(pause)
    return result


def database_url():
    name = connection.settings_dict["NAME"]
    if connection.vendor == "sqlite":
        return f"sqlite:///{name}"
    return urlsplit(os.environ["TEST_DATABASE_URL"])._replace(path=f"/{quote(name)}").geturl()


def worker_environment(redis_url):
    return processes.environment(
        DJANGO_SETTINGS_MODULE="shop.project.settings",
        DATABASE_URL=database_url(),
        REDIS_URL=redis_url,
        CANDOR_HAS_WORKER="1",
    )


@pytest.fixture
def use_broker(settings, monkeypatch):
    """Call with a broker's URL to send this test's tasks there, in place of running them eagerly."""
    with Celery(set_as_current=False, fixups=[]) as app:

        def use(url):
            settings.CELERY_BROKER_URL, settings.CELERY_TASK_ALWAYS_EAGER = url, False
            app.config_from_object("django.conf:settings", namespace="CELERY")
            monkeypatch.setattr(background, "app", app)
            return app

        yield use


@pytest.fixture
def dead_port():
    """A loopback port that refuses every connection."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


@pytest.fixture
def dead_broker(use_broker, dead_port):
    use_broker(f"redis://127.0.0.1:{dead_port}")


@pytest.fixture(params=["filesystem", pytest.param("redis", marks=pytest.mark.services)])
def worker(request, transactional_db, use_broker, worker_id):
    """A worker's process, once for each broker. It is the only thing that runs this test's tasks."""
    redis_url = ""
    if request.param == "redis":
        number = int(worker_id.removeprefix("gw")) if worker_id != "master" else 0
        redis_url = urlsplit(os.environ["TEST_REDIS_URL"])._replace(path=f"/{number}").geturl()
        redis.Redis.from_url(redis_url).delete("celery")
    use_broker(redis_url or "spool://local")
    with processes.running([processes.WORKER], worker_environment(redis_url)) as started:
        yield started["worker"]
