"""A mixed load on a real `serve`, and then a recount: python -m tests.benchmarks.load [SECONDS]

It runs on loopback, in a simulated shop of 10,000 reviews. See `serving` for PostgreSQL and Redis.
"""

from tests.benchmarks.serving import SHAPE, Person, build_shop, field, load_average, opinion, serving, spread, waits

# isort: split

import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from random import Random

from django.db import connection
from django.db.models import Count, Sum
from django.urls import reverse

from reviews.models import Decision, Rating, Review, State
from shop.models import Order, Payment, User, Variant
from tests.benchmarks import shops
from tests.workers import eventually

BROWSERS, BUYERS, MODERATORS = 3, 3, 2
PAUSE = 1.0  # seconds between one person's errands, on average
POPULAR = range(1, 6)  # products that everyone buys, so that their stock and ratings are contended for


def browse(person, rng):
    number = rng.choice([*POPULAR, rng.randint(1, SHAPE.products)])
    person.get("catalogue", rng.choice(["/", "/products/", f"/categories/category-{rng.randint(1, 20)}/"]))
    person.get("search", f"/search/?q={rng.choice(shops.NOUNS)}")
    person.get("product", f"/products/product-{number}/")
    person.get("review list", f"/products/product-{number}/reviews/")


def buy_and_review(_, rng, customers):
    person, number = Person(customers.pop()), rng.choice(POPULAR)
    person.post("add to cart", "/cart/add/", variant=number, quantity=1)
    page = person.get("checkout", "/checkout/")
    address = {"recipient": person.user.display_name, "street": f"{person.user.pk} Test Street", "city": "Testville"}
    shown = {name: field(page, name) for name in ("token", "quote", "shipping_method")}
    order = person.post("place order", "/checkout/", **shown, **address, country="GB", payment_method="test")
    assert order.startswith("/orders/"), order
    person.post("post review", f"/products/product-{number}/reviews/new/", **opinion(rng))


def moderate(person, rng):
    """Both moderators work from the top of one queue, so they sometimes decide the same review."""
    desk = reverse("admin:fraud_case_changelist")
    links = person.get("queue", desk).xpath("//a/@href")
    case = desk + next(link for link in links if link[:1].isdigit())
    stamp = field(person.get("case", case), "stamp")
    person.post("decide", case, stamp=stamp, **rng.choice([{"approve": ""}, {"reason": "fake"}]))


def keep_at(errand, person, seed, until, *more):
    rng, errors = Random(seed), []
    while time.monotonic() < until:
        try:
            errand(person, rng, *more)
        except Exception as error:
            errors.append(f"{errand.__name__}: {error!r}")
        time.sleep(rng.uniform(0, 2 * PAUSE))
    connection.close()
    return errors


def totals():
    return Counter(
        orders=Order.objects.count(),
        payments=Payment.objects.count(),
        sold=-Variant.objects.aggregate(stock=Sum("stock"))["stock"],
        reviews=Review.objects.count(),
    )


def discrepancies(before):
    orders, reviews, after = len(waits["place order"]), len(waits["post review"]), totals()
    for name, wanted in {"orders": orders, "payments": orders, "sold": orders, "reviews": reviews}.items():
        if after[name] - before[name] != wanted:
            yield f"{after[name] - before[name]} {name} were stored, but {wanted} were asked for"
    published = Counter(Review.objects.filter(state=State.PUBLISHED).values_list("product", "stars"))
    for rating in Rating.objects.all():
        recount = {stars: published[rating.pk, stars] for stars in range(1, 6)}
        if (rating.histogram, rating.reviews) != (recount, sum(recount.values())):
            yield f"product {rating.pk} shows {rating.histogram}, but has {recount}"
    if unscored := Review.objects.filter(assessment=None).count():
        yield f"{unscored} reviews have no verdict"


def memory(serve):
    for process in serve.children(recursive=True):
        name = next(word for word in reversed(process.cmdline()) if word.startswith(("--queues", "beat", "gunicorn")))
        yield f"{name.removeprefix('--queues=')} {process.memory_info().rss >> 20} MB"


def main(seconds=120):
    build_shop()
    customers = list(User.objects.filter(is_staff=False).exclude(reviews__product__in=POPULAR))
    staff = [User.objects.create_superuser(f"m{n}@example.com", display_name=f"Staff {n}") for n in range(MODERATORS)]
    before, decided = totals(), Decision.objects.count()
    with serving() as serve, ThreadPoolExecutor(BROWSERS + BUYERS + MODERATORS) as pool:
        until = time.monotonic() + seconds
        people = [pool.submit(keep_at, browse, Person(), n, until) for n in range(BROWSERS)]
        people += [pool.submit(keep_at, buy_and_review, None, 10 + n, until, customers) for n in range(BUYERS)]
        people += [pool.submit(keep_at, moderate, Person(user), user.pk, until) for user in staff]
        faults = [error for person in people for error in person.result()]
        print(f"{connection.vendor}, {seconds} s, {load_average()}\n{', '.join(memory(serve))}")
        eventually(lambda: not Review.objects.filter(state=State.PENDING).exists())
    for kind, taken in sorted(waits.items()):
        print(f"{kind:12} {spread(taken)}")
    if twice := Decision.objects.values("review").annotate(times=Count("pk")).filter(times__gt=1).count():
        print(f"{twice} reviews were decided again by a moderator who had seen the first decision.")
    faults += discrepancies(before)
    print(f"{sum(map(len, waits.values())):,} requests, {Decision.objects.count() - decided} decisions")
    sys.exit("\n".join(faults) or print("No errors, and every total matches a recount."))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
