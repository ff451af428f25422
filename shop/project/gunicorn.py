"""Gunicorn's settings, for `gunicorn --config python:shop.project.gunicorn`."""

import gc
import os
from typing import Any

from django.urls import reverse

wsgi_app = "shop.project.wsgi"
workers = int(os.getenv("WEB_CONCURRENCY") or 2)
threads = 4  # a browser's idle connection would block a worker that had only one
preload_app = True
graceful_timeout = 5  # seconds
loglevel = "warning"
control_socket_disable = True


def when_ready(server: Any) -> None:
    """Import the pages before forking, so that the workers share that memory and no visitor waits for it."""
    reverse("home")
    gc.freeze()
