"""`manage.py demo` and `serve`, run as a person would run them."""

import os
import re
import signal
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

import psutil
import pytest
from django.conf import settings

from shop.operations import databases
from tests.factories import make_customer
from tests.workers import eventually

MANAGE = [sys.executable, str(settings.BASE_DIR / "manage.py")]
POST_A_REVIEW = """
from reviews.writing import submit_review
author, product = User.objects.get(email="customer1@example.com"), Product.objects.get(slug="stoneware-mug")
submit_review(author=author, product=product, stars=4, text="Keeps my cocoa warm through a whole chapter.")
"""


class Demo:
    def __init__(self, folder):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.folder, self.log, self.family = folder, folder / "output", []
        ours = ("DJANGO_SETTINGS_MODULE", "DATA_DIR", "DATABASE_URL", "CANDOR_DEMO")
        self.env = {name: value for name, value in os.environ.items() if name not in ours} | {"PORT": str(self.port)}

    def manage(self, *arguments, **env):
        return subprocess.run(
            [*MANAGE, *arguments], cwd=self.folder, env=self.env | env, capture_output=True, text=True, timeout=120
        )

    def start(self, command="demo"):
        with self.log.open("w") as log:
            self.process = psutil.Popen([*MANAGE, command], cwd=self.folder, env=self.env, stdout=log, stderr=log)
        self.family = [self.process]
        eventually(lambda: "Ctrl-C" in self.log.read_text() or self.process.poll() is not None, patience=300)
        assert self.process.poll() is None, self.log.read_text()
        self.family += self.process.children(recursive=True)
        self.passwords = dict(re.findall(r"(\S+@example\.com) +(\S+)", self.log.read_text()))

    def survivors(self):
        alive = []
        for process in self.family:
            with suppress(psutil.NoSuchProcess):
                if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                    alive.append(process)
        return alive

    def visit(self, path, *, as_user=None):
        """The page at `path`, which must not redirect to the sign-in form or elsewhere."""
        site, browser = f"http://127.0.0.1:{self.port}", build_opener(HTTPCookieProcessor(), ProxyHandler({}))
        if as_user:
            form = browser.open(f"{site}/accounts/login/").read().decode()
            token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', form)[1]
            fields = {"csrfmiddlewaretoken": token, "login": as_user, "password": self.passwords[as_user]}
            browser.open(f"{site}/accounts/login/", urlencode(fields).encode()).read()
        with browser.open(site + path) as response:
            assert response.url == site + path
            return response.read()

    def query(self, sql, data="data/demo"):
        with closing(sqlite3.connect(self.folder / data / "candor.sqlite3")) as database:
            return database.execute(sql).fetchall()


@pytest.fixture
def demo(tmp_path):
    demo = Demo(tmp_path)
    yield demo
    for process in demo.survivors():
        with suppress(psutil.NoSuchProcess):
            process.kill()


def test_the_demo_serves_scores_stops_and_starts_again_with_its_data(demo):
    demo.start()
    assert b"Gooseneck kettle" in demo.visit("/products/gooseneck-kettle/")
    assert demo.visit("/media/demo/gooseneck-kettle.webp").startswith(b"RIFF")
    assert b"/admin/logout/" in demo.visit("/admin/", as_user="moderator@example.com")
    assert b"customer1@example.com" in demo.visit("/accounts/email/", as_user="customer1@example.com")
    assert set(demo.query("SELECT state FROM reviews_review")) == {("published",), ("held",)}
    assert {("held",), ("appealed",), ("reported",)} <= set(demo.query("SELECT queue FROM reviews_review"))
    assert b"we will replace the kettle" in demo.visit("/products/gooseneck-kettle/reviews/?stars=1")
    assert demo.query("SELECT 1 FROM reviews_review WHERE helpful_votes > 0")
    assert not (demo.folder / "data" / "candor.sqlite3").exists()

    posting = demo.manage("shell", "-c", POST_A_REVIEW, DATA_DIR="data/demo", CANDOR_HAS_WORKER="1")
    assert posting.returncode == 0, posting.stderr
    eventually(lambda: demo.query("SELECT 1 FROM reviews_review WHERE text LIKE '%cocoa%' AND state = 'published'"))

    demo.process.send_signal(signal.SIGINT)
    assert demo.process.wait(60) == 0
    assert len(demo.family) >= 5
    assert demo.survivors() == []

    reviews, first_passwords = demo.query("SELECT id, text FROM reviews_review"), demo.passwords
    demo.start()
    assert demo.query("SELECT id, text FROM reviews_review") == reviews
    assert set(demo.passwords.values()).isdisjoint(first_passwords.values())
    assert b"/admin/shop/product/" in demo.visit("/admin/", as_user="admin@example.com")

    demo.process.terminate()
    assert demo.process.wait(60) == 0
    assert demo.survivors() == []


def test_serve_migrates_restarts_a_dead_web_server_and_leaves_no_orphans(demo):
    demo.start("serve")
    assert "createsuperuser" in demo.log.read_text()
    style = re.search(rb"/static/shop/base\.\w+\.css", demo.visit("/"))[0].decode()
    request = Request(f"http://127.0.0.1:{demo.port}{style}", headers={"Accept-Encoding": "gzip"})
    with build_opener(ProxyHandler({})).open(request) as response:
        assert response.headers["Content-Encoding"] == "gzip"
        assert "immutable" in response.headers["Cache-Control"]
    # One job from each of the three queues.
    eventually(lambda: demo.query("SELECT 1 FROM fraud_heartbeat", data="data"))
    jobs = {("fraud.slow_tasks.learning.refit",), ("reviews.tasks.purge_identifiers",)}
    eventually(lambda: jobs <= set(demo.query("SELECT task FROM operations_jobrun", data="data")))

    next(child for child in demo.process.children() if "gunicorn" in " ".join(child.cmdline())).kill()
    eventually(lambda: "The web server was killed by signal 9, and is being restarted" in demo.log.read_text())
    assert b'"ok": true' in demo.visit("/health/")

    demo.family += demo.process.children(recursive=True)
    demo.process.send_signal(signal.SIGKILL if sys.platform == "linux" else signal.SIGTERM)
    eventually(lambda: not demo.survivors())


def test_a_database_that_was_migrated_and_never_seeded_is_unused(db):
    assert databases.is_unused()
    make_customer()
    assert not databases.is_unused()


def test_a_busy_port_is_reported_before_any_work(demo):
    with socket.create_server(("127.0.0.1", demo.port)):
        result = demo.manage("demo")
    assert (result.returncode, result.stdout) == (1, "")
    assert f"Cannot listen on 127.0.0.1:{demo.port}. Address already in use. Set PORT" in result.stderr


def test_the_demo_does_not_run_in_a_public_shop(demo):
    result = demo.manage("demo", PUBLIC_URL="https://shop.example.com")
    assert result.returncode == 1
    assert "PUBLIC_URL" in result.stderr


@pytest.mark.parametrize("table", ["shop_product", "another_programs_table"])
def test_the_demo_leaves_a_database_that_it_did_not_seed_alone(demo, table):
    (demo.folder / "real").mkdir()
    demo.query(f"CREATE TABLE {table} AS SELECT 1 AS id", data="real")

    result = demo.manage("demo", DATA_DIR="real")

    assert result.returncode == 1
    assert "did not create" in result.stderr
    assert demo.query("SELECT name FROM sqlite_master", data="real") == [(table,)]
