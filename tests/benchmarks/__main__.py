"""Times pages, admin screens, API calls and jobs in simulated shops, and lists the slowest first.

Each shop is built once, and each run works on a copy. A change to the schema builds them again.
"""

import argparse
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

import psycopg

ROOT = Path(__file__).parents[2]
SAMPLES, WARM_UP = 21, 2
JOBS = "import django, json; django.setup(); from tests.benchmarks import jobs; print(json.dumps(jobs.timings()))"
# Where django-oscar's figure for the same work is in the file given as --peer.
PEER = {
    "catalogue": ("anonymous", "catalogue"),
    "category": ("anonymous", "category"),
    "search": ("anonymous", "search"),
    "product, most reviews": ("anonymous", "product_5000"),
    "product, most reviews, signed in": ("signed_in", "product_5000"),
    "reviews, most": ("anonymous", "reviews_5000"),
    "add to cart": ("anonymous", "add_to_basket"),
    "add to cart, signed in": ("signed_in", "add_to_basket"),
    "post a review, most": ("signed_in", "post_review_5000"),
    "admin: case list": ("staff", "dashboard_reviews"),
}


@contextmanager
def python(*arguments, folder, url=""):
    settings = {"DATA_DIR": str(folder), "DATABASE_URL": url or f"sqlite:///{folder}/candor.sqlite3", "REDIS_URL": ""}
    settings |= {"DJANGO_SETTINGS_MODULE": "shop.project.settings", "EMAIL_URL": "dummymail://"}
    settings |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, *arguments], env=os.environ | settings, cwd=ROOT, **pipes) as process:
        yield process
    if process.returncode:
        sys.exit(f"{arguments[-1]} failed.")


def build(shape, folder, url=""):
    print(f"Building the {shape} shop", file=sys.stderr)
    with python("-m", "tests.benchmarks.shops", shape, folder=folder, url=url) as builder:
        builder.wait()


def schema():
    sources = sorted(ROOT.glob("*/migrations/0*.py"))
    sources += [ROOT / path for path in ("shop/triggers.py", "shop/substrings.py", "tests/benchmarks/shops.py")]
    lines = [line for path in sources for line in path.read_text().splitlines() if not line.startswith("#")]
    return hashlib.sha256("".join(lines).encode()).hexdigest()


@contextmanager
def on_sqlite(shape, options):
    kept = options.folder / shape
    if not (kept / schema()).exists():
        shutil.rmtree(kept, ignore_errors=True)
        build(shape, kept)
        (kept / schema()).touch()
    with tempfile.TemporaryDirectory(dir=options.folder) as folder:
        shutil.copytree(kept, folder, dirs_exist_ok=True)
        yield {"folder": folder}


@contextmanager
def on_postgresql(shape, options):
    kept, copy = f"candor_bench_{shape}", f"candor_bench_{shape}_copy"
    urls = {name: urlsplit(options.postgresql)._replace(path=f"/{name}").geturl() for name in (kept, copy)}
    with psycopg.connect(options.postgresql, autocommit=True) as server, tempfile.TemporaryDirectory() as folder:
        stamp = "SELECT shobj_description(oid, 'pg_database') FROM pg_database WHERE datname = %s"
        if server.execute(stamp, [kept]).fetchone() != (schema(),):
            server.execute(f"DROP DATABASE IF EXISTS {kept}")
            server.execute(f"CREATE DATABASE {kept}")
            build(shape, folder, urls[kept])
            server.execute(f"COMMENT ON DATABASE {kept} IS '{schema()}'")
        server.execute(f"DROP DATABASE IF EXISTS {copy}")
        server.execute(f"CREATE DATABASE {copy} TEMPLATE {kept} STRATEGY FILE_COPY")
        yield {"folder": folder, "url": urls[copy]}
        server.execute(f"DROP DATABASE {copy}")


def measure(database, shapes, options, only):
    """For each shop, the cost of everything by name."""
    with ExitStack() as stack:
        shops = [stack.enter_context(database(shape, options)) for shape in shapes]
        costs = [{} if only else time_jobs(shop) for shop in shops]
        timers = [stack.enter_context(python("-m", "tests.benchmarks.pages", **shop)) for shop in shops]
        names, *_ = [json.loads(timer.stdout.readline()) for timer in timers]
        print("Timing requests", file=sys.stderr)
        for name in filter(re.compile(only).search, names):
            # The shops take turns, so that a change in the machine's speed falls on each alike.
            turns = [[ask(timer, name) for timer in timers] for _ in range(WARM_UP + SAMPLES)][WARM_UP:]
            for found, samples in zip(costs, zip(*turns, strict=True), strict=True):
                found[name] = {key: median(sample[key] for sample in samples) for key in samples[0]}
    return costs


def time_jobs(shop):
    print("Timing jobs", file=sys.stderr)
    with python("-c", JOBS, **shop) as timer:
        return json.load(timer.stdout)


def ask(timer, name):
    print(name, file=timer.stdin, flush=True)
    return json.loads(timer.stdout.readline())


def print_growth(title, small, large, by):
    """`by` is what the ratio and the order follow. A database server's work shows only in wall time."""
    print(f"\n{title:44}{'CPU, small':>11}{'large':>9}{'wall, small':>13}{'large':>9}{'ratio':>7}{'queries':>9}")
    for name in sorted(large, key=lambda name: -large[name][by]):
        few, many = small[name], large[name]
        times = f"{few['cpu_ms']:11.1f}{many['cpu_ms']:9.1f}{few['wall_ms']:13.1f}{many['wall_ms']:9.1f}"
        print(f"{name:44}{times}{many[by] / few[by]:7.1f}{many['queries']:9.0f}")


def print_comparison(own, peer):
    print(f"\n{'Against django-oscar':44}{'its CPU':>9}{'queries':>9}{'Candor':>9}{'queries':>9}{'faster':>8}")
    for name in filter(own.__contains__, PEER):
        (who, page), ours = PEER[name], own[name]
        cpu, queries = peer[who][page]["cpu_ms"], peer[who][page]["sql"]
        print(f"{name:44}{cpu:9.1f}{queries:9}{ours['cpu_ms']:9.1f}{ours['queries']:9}{cpu / ours['cpu_ms']:8.1f}")


def main():
    parser = argparse.ArgumentParser("make bench ARGS=", description=__doc__)
    parser.add_argument("--folder", type=Path, default=ROOT / "data/bench", help="where the SQLite shops are kept")
    parser.add_argument("--postgresql", metavar="URL", help="a scratch server, as a superuser; it gets candor_bench_*")
    parser.add_argument("--peer", type=Path, metavar="JSON", help="django-oscar's timings, to compare with")
    parser.add_argument("--only", default="", metavar="PATTERN", help="time the requests that match, and no jobs")
    options = parser.parse_args()
    options.folder = options.folder.resolve()
    if options.peer:
        peer = json.loads(options.peer.read_text())
        print_comparison(*measure(on_sqlite, ["peer"], options, options.only or "|".join(PEER)), peer)
    databases = [("SQLite, ms", on_sqlite, "cpu_ms"), ("PostgreSQL, ms", on_postgresql, "wall_ms")]
    for title, database, by in databases[: 2 if options.postgresql else 1]:
        print_growth(title, *measure(database, ["small", "large"], options, options.only), by)


if __name__ == "__main__":
    main()
