"""Reviews are posted while the worker is killed, the broker loses everything and tasks arrive twice."""

import os
import signal
import socket
import subprocess
from contextlib import ExitStack, suppress

import pytest
import redis
from django.db.models import Count, F
from django.test import Client
from django.urls import reverse

from fraud.models import Assessment, Verdict
from reviews.models import Rating, Review, State
from shop import processes
from shop.background import enqueue
from tests.factories import make_customer, make_paid_order, make_product
from tests.workers import eventually, worker_environment

REVIEWS = 300


class Redis:
    """A server of the drill's own, which keeps nothing when it stops."""

    def __init__(self, folder):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url, self.folder = f"redis://127.0.0.1:{self.port}", folder

    def start(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", "", "--dir", self.folder]
        self.process = subprocess.Popen(["redis-server", *options], stdout=subprocess.DEVNULL)
        eventually(self.answers)

    def answers(self):
        with suppress(redis.ConnectionError), redis.Redis.from_url(self.url) as client:
            return client.ping()

    def stop(self):
        self.process.kill()
        self.process.wait()

    def flush(self):
        with redis.Redis.from_url(self.url) as client:
            client.flushall()


class Spool:
    """The embedded worker's folder of messages. It cannot stop, but it can be emptied."""

    url = ""

    def __init__(self, folder):
        self.folder = folder

    def flush(self):
        for message in self.folder.glob("*.msg"):
            message.unlink(missing_ok=True)

    start = stop = flush


@pytest.fixture(params=["embedded", pytest.param("redis", marks=pytest.mark.services)])
def broker(request, transactional_db, settings, tmp_path, use_broker):
    broker = Redis(tmp_path) if request.param == "redis" else Spool(settings.DATA_DIR / "queue")
    broker.start()
    use_broker(broker.url or "spool://local")
    yield broker
    broker.stop()


def test_every_post_succeeds_and_ends_with_one_current_verdict(broker):
    products, customers = [make_product() for _ in range(30)], [make_customer() for _ in range(REVIEWS // 5)]
    waiting = [(customer, products[(n + 7 * k) % 30]) for k in range(5) for n, customer in enumerate(customers)]
    clients = {customer: Client(REMOTE_ADDR=f"10.0.0.{n + 1}") for n, customer in enumerate(customers)}
    for customer, client in clients.items():
        client.force_login(customer)
    pending = Review.objects.filter(state=State.PENDING)

    def post(count, twice=False):
        for customer, product in [waiting.pop() for _ in range(count)]:
            make_paid_order(customer, product)
            form = {"stars": 1 + customer.pk % 5, "text": f"Review of number {product.pk}"}
            assert clients[customer].post(reverse("write_review", args=[product.slug]), form).status_code == 302
            if twice:
                enqueue("fraud.tasks.score_review", Review.objects.get(author=customer, product=product).pk)

    with ExitStack() as stack:

        def start_worker():
            return stack.enter_context(processes.running([processes.WORKER], worker_environment(broker.url)))["worker"]

        post(60)
        first = start_worker()
        eventually(Verdict.objects.exists)
        os.killpg(first.pid, signal.SIGKILL)
        assert pending.exists(), "the worker was meant to die with work in hand"
        post(40)
        broker.flush()
        start_worker(), start_worker()
        post(80, twice=True)
        broker.stop()
        post(40)
        broker.start()
        post(80, twice=True)

        def swept():
            enqueue("fraud.tasks.sweep")  # as the scheduler does
            return not pending.exists()

        eventually(swept, pause=1)

    assert (
        Review.objects.count() == Assessment.objects.filter(verdict__revision=F("review__revision")).count() == REVIEWS
    )
    newest = {verdict.review_id: verdict.pk for verdict in Verdict.objects.order_by("pk").only("review")}
    assert dict(Assessment.objects.values_list("review", "verdict")) == newest
    published = Review.objects.filter(state=State.PUBLISHED).values_list("product").annotate(Count("pk"))
    assert dict(Rating.objects.filter(reviews__gt=0).values_list("product", "reviews")) == dict(published)
