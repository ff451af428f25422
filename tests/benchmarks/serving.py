"""A scratch shop under a real `serve`, and people who use it over HTTP. Importing this sets Django up.

The shop lives in a temporary folder. Give DATABASE_URL an empty database, and REDIS_URL an unused one, to use those.
"""

import atexit
import os
import shutil
import socket
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager

import django
import lxml.html
import numpy as np
import psutil
import requests
from django.conf import settings
from django.test import Client

from fraud.core.simulation.grammar import GOODS
from fraud.core.simulation.prose import Writer
from shop import processes
from tests.benchmarks import shops

with socket.create_server(("127.0.0.1", 0)) as free:
    PORT = free.getsockname()[1]
os.environ |= {
    "DATA_DIR": tempfile.mkdtemp(prefix="candor-load-"),
    "DJANGO_SETTINGS_MODULE": "shop.project.settings",
    "CANDOR_DEMO": "no-money-changes-hands",
    "EMAIL_URL": "dummymail://",
    "HOST": "127.0.0.1",
    "PORT": str(PORT),
    "TRUSTED_PROXIES": "127.0.0.1",
}
os.environ.pop("PUBLIC_URL", None)
atexit.register(shutil.rmtree, os.environ["DATA_DIR"], ignore_errors=True)
django.setup()

SHAPE = shops.SHAPES["small"]
SITE = f"http://127.0.0.1:{PORT}"
waits = defaultdict(list)  # seconds, for each kind of request


def build_shop():
    shops.build(SHAPE)
    django.apps.apps.get_model("shop.Picture").objects.all().delete()  # they have no files for a worker to read


@contextmanager
def serving(*roles):
    """Run `serve` with these roles, and give its process once it answers."""
    program = processes.Program("serve", ["django", "serve", *roles])
    with processes.running([program], processes.environment()) as started:
        while roles[:1] in ((), ("web",)) and not _answers():
            if started["serve"].poll() is not None:
                sys.exit("The shop did not start.")
            time.sleep(0.2)
        yield psutil.Process(started["serve"].pid)


def _answers():
    try:
        return Person().http.get(SITE, timeout=60).ok
    except requests.ConnectionError:
        return False


class Person:
    """A browser with no JavaScript. Any status of 400 or more raises."""

    def __init__(self, user=None):
        self.user, self.http = user, requests.Session()
        self.http.trust_env = False
        self.http.headers["Connection"] = "close"  # or a request could race the server's closing of an idle one
        if user:
            (client := Client()).force_login(user)
            self.http.cookies.update({name: cookie.value for name, cookie in client.cookies.items()})
            self.http.cookies[settings.CSRF_COOKIE_NAME] = self.http.headers["X-CSRFToken"] = "x" * 32
            self.http.headers["X-Forwarded-For"] = f"10.{user.pk // 256 % 256}.{user.pk % 256}.1"

    def get(self, kind, path):
        return lxml.html.fromstring(self._request(kind, "GET", path).text)

    def post(self, kind, path, **fields):
        """Returns where the form led."""
        response = self._request(kind, "POST", path, data=fields, allow_redirects=False)
        assert response.is_redirect, f"{path} did not accept its form"
        return response.headers["Location"]

    def _request(self, kind, method, path, **options):
        start = time.perf_counter()
        response = self.http.request(method, SITE + path, timeout=60, **options)
        waits[kind].append(time.perf_counter() - start)
        response.raise_for_status()
        return response


def opinion(rng):
    """A simulated review of about 70 words."""
    stars, kind = rng.choice([1, 2, 3, 4, 4, 5, 5, 5]), rng.choice(list(GOODS))
    return {"stars": stars, "text": Writer(rng, kind, "kettle").review(stars, 6)}


def field(page, name):
    return page.xpath(f"//input[@name='{name}']/@value")[0]


def spread(seconds):
    median, slow, slowest = np.percentile(seconds, [50, 95, 100]) * 1000
    return f"{len(seconds):6,}  median {median:6,.0f} ms  95th {slow:6,.0f} ms  slowest {slowest:6,.0f} ms"


def load_average():
    return f"load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores"
