"""Times requests to the simulated shop in the current database, and writes to it: python -m tests.benchmarks.pages

It prints JSON. With a pattern, it times only the names that match. Tasks are queued, as under `serve`, and never run.
"""

import json
import os
import re
import sys
import time
from functools import partial
from statistics import median

import django
from django.apps import apps
from django.core.cache import cache
from django.db import connection

SAMPLES, WARM_UP = 11, 2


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


def summary(samples):
    return {key: median(sample[key] for sample in samples[WARM_UP:]) for key in samples[0]}


def time_read(client, url, text):
    samples = []
    while len(samples) < WARM_UP + (3 if samples and samples[-1]["wall_ms"] > 200 else SAMPLES):
        response, sample = timed(partial(client.get, url))
        assert response.status_code == 200, f"{url} answered {response.status_code}"
        assert text in response.text, f"{url} lacks {text}"
        samples.append(sample)
    return summary(samples)


def time_write(name, prepare, label):
    samples, newest = [], apps.get_model(label).objects.order_by("-pk").values_list("pk", flat=True).first
    for _ in range(WARM_UP + SAMPLES):
        request, before = prepare(), newest()
        response, sample = timed(request)
        assert response.status_code < 400, f"{name} answered {response.status_code}"
        assert newest() != before, f"{name} wrote nothing"
        samples.append(sample)
    return summary(samples)


def timings(pattern=""):
    from tests.benchmarks.calls import reads, writes

    found = {name: time_read(*read) for name, *read in reads() if re.search(pattern, name)}
    return found | {name: time_write(name, *write) for name, *write in writes() if re.search(pattern, name)}


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "shop.project.settings")
    os.environ.update(CANDOR_HAS_WORKER="true", REDIS_URL="", EMAIL_URL="dummymail://", BANK_DETAILS="Simulated")
    django.setup()
    print(json.dumps(timings(*sys.argv[1:])))
