"""How soon, and how many, reviews get a verdict: python -m tests.benchmarks.latency wait|workers

Set REDIS_URL, and DATABASE_URL to an empty database. It becomes a simulated shop of 10,000 reviews.
"""

from tests.benchmarks.serving import SHAPE, Person, build_shop, load_average, opinion, serving, spread, waits

# isort: split

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from random import Random
from statistics import median

from django.conf import settings
from django.db import connection, transaction

from fraud.scoring.news import stale
from reviews.models import Review, State
from reviews.writing import submit_review
from shop.models import Product, User
from tests.factories import make_paid_order
from tests.workers import eventually

RATE, SECONDS = 20, 15  # reviews a second, and for how long
BACKLOG, ROUNDS = 150, 5  # reviews, and how many times each number of workers clears them
WARM_UP = 10  # reviews, since a worker reads its models when it first needs them
POLL = 0.01  # seconds
rng = Random(1)


def purchases():
    """Customers, each with a product that they have paid for and not reviewed."""
    for customer in User.objects.filter(is_staff=False).order_by("pk"):
        unreviewed = Product.objects.exclude(reviews__author=customer)
        product = unreviewed.filter(pk__lte=rng.randint(20, SHAPE.products)).latest("pk")
        make_paid_order(customer, product)
        yield customer, product


def pending():
    return Review.objects.filter(state=State.PENDING)


def clear(bought, count):
    """Post so many reviews at once, and return the seconds until the last has its verdict."""
    with transaction.atomic():
        for customer, product in (next(bought) for _ in range(count)):
            submit_review(author=customer, product=product, **opinion(rng))
        start = time.monotonic()
    eventually(lambda: not pending().exists())
    return time.monotonic() - start


def post_at(due, person, product, words):
    time.sleep(max(0, due - time.monotonic()))
    person.post("post", f"/products/{product.slug}/reviews/new/", **words)


def wait(bought):
    """From when a post was due to be sent, so that a server that falls behind cannot slow the clock."""
    posts = [(Person(user), product, opinion(rng)) for user, product in (next(bought) for _ in range(RATE * SECONDS))]
    with serving("web", "scoring"), ThreadPoolExecutor(RATE) as pool:
        clear(bought, WARM_UP)
        eventually(lambda: not stale(urgent_only=True).exists())
        scored = Review.objects.filter(pk__gt=Review.objects.latest("pk").pk).exclude(state=State.PENDING)
        start, seen = time.monotonic() + 0.2, {}
        due = {person.user.pk: start + n / RATE for n, (person, *_) in enumerate(posts)}
        sent = [pool.submit(post_at, due[post[0].user.pk], *post) for post in posts]

        query = scored.values_list("author").query.sql_with_params()  # so that watching takes little of the CPU

        def all_seen():
            with connection.cursor() as cursor:
                cursor.execute(*query)
                authors = {author for (author,) in cursor.fetchall()}
            for author in authors - seen.keys():
                seen[author] = time.monotonic() - due[author]
            return len(seen) == len(posts)

        eventually(all_seen, pause=POLL)
        for post in sent:
            post.result()
    print(f"Post to answer  {spread(waits['post'])}\nPost to verdict {spread([*seen.values()])}\n{load_average()}")


def workers(bought):
    """One worker and two take turns, so that a change in the machine's speed falls on each alike."""
    rates = {1: [], 2: []}
    with serving("scoring") as first:
        for _ in range(ROUNDS):
            rates[1].append(clearing_rate(bought, first))
            with serving("scoring") as second:
                rates[2].append(clearing_rate(bought, first, second))
    for count, each in rates.items():
        print(f"{count} scoring: median {median(each):.1f} reviews a second, of {', '.join(f'{r:.1f}' for r in each)}")
    print(load_average())


def clearing_rate(bought, *serves):
    running = [worker for serve in serves for worker in eventually(serve.children)]
    for count in (WARM_UP * len(running), BACKLOG):
        eventually(lambda: all(map(is_idle, running)))
        rate = count / clear(bought, count)
    return rate


def is_idle(worker):
    return worker.net_connections() and worker.cpu_percent(0.5) < 5


if __name__ == "__main__":
    measure = {"wait": wait, "workers": workers}[sys.argv[1]]
    if not settings.CELERY_BROKER_URL:
        sys.exit("Set REDIS_URL.")
    build_shop()
    print(connection.vendor)
    measure(purchases())
