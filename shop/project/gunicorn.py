"""Gunicorn's settings, for `gunicorn --config python:shop.project.gunicorn`."""

import os

wsgi_app = "shop.project.wsgi"
workers = int(os.getenv("WEB_CONCURRENCY") or 2)
threads = 4  # a browser's idle connection would block a worker that had only one
preload_app = True
graceful_timeout = 5  # seconds
loglevel = "warning"
control_socket_disable = True
