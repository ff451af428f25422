"""Times requests to the simulated shop in the current database, and writes to it: python -m tests.benchmarks.pages

It prints the names of its requests. Then, for each name that it reads, it makes that request once and prints the cost
as JSON. Tasks are queued, as under `serve`, and never run.
"""

import json
import os
import sys
import time
from functools import partial

import django
from django.apps import apps
from django.core.cache import cache
from django.db import connection


def timed(request):
    queries = []

    def count(execute, sql, *rest):
        queries.append(sql)
        return execute(sql, *rest)

    cache.clear()  # so a figure that a page keeps for a while is paid for every time
    with connection.execute_wrapper(count):
        wall, cpu = time.perf_counter(), time.process_time()
        response = request()
        cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
    return response, {"cpu_ms": cpu * 1e3, "wall_ms": wall * 1e3, "queries": len(queries)}


def time_read(client, url, text):
    response, cost = timed(partial(client.get, url))
    assert response.status_code == 200, f"{url} answered {response.status_code}"
    assert text in response.text, f"{url} lacks {text}"
    return cost


def time_write(name, prepare, label):
    newest = apps.get_model(label).objects.order_by("-pk").values_list("pk", flat=True).first
    request, before = prepare(), newest()
    response, cost = timed(request)
    assert response.status_code < 400, f"{name} answered {response.status_code}"
    assert newest() != before, f"{name} wrote nothing"
    return cost


def answer():
    from tests.benchmarks.calls import reads, writes

    requests = {name: partial(time_read, *read) for name, *read in reads()}
    requests |= {write[0]: partial(time_write, *write) for write in writes()}
    print(json.dumps(list(requests)), flush=True)
    for name in sys.stdin:
        print(json.dumps(requests[name.strip()]()), flush=True)


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "shop.project.settings")
    os.environ.update(CANDOR_HAS_WORKER="true", REDIS_URL="", EMAIL_URL="dummymail://", BANK_DETAILS="Simulated")
    django.setup()
    answer()
