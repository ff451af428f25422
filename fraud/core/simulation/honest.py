"""Honest customers, including those who look like trouble: crowds, households, offices and the furious."""

import math
from dataclasses import replace

from fraud.core.arrays import DAY, HOUR, MINUTE
from fraud.core.simulation.shop import CARRIERS, START, Account, Post, Product, Shop


def populate(shop: Shop, reviews: int) -> None:
    """Add exactly this many honest reviews."""
    first = len(shop.posts)
    shares = (
        (_mailing, 0.09),
        (_bad_batch, 0.01),
        (_office, 0.01),
        (_household, 0.04),
        (_basket, 0.06),
        (_regular, 0.17),
        (_non_buyer, 0.04),
        (_one_timer, 1.0),
    )
    for customers, share in shares:
        goal = min(len(shop.posts) + math.ceil(share * reviews), first + reviews)
        while len(shop.posts) < goal:
            customers(shop)
        del shop.posts[goal:]


def opinion(shop: Shop, product: Product) -> int:
    """J-shaped: the delighted and the let down write, and the indifferent mostly do not."""
    good, poor = product.quality, 1 - product.quality
    weights = (0.02 + 0.55 * poor**1.5, 0.01 + 0.17 * poor, 0.04 + 0.14 * poor, 0.2, 0.9 * good**1.5)
    return shop.rng.choices(range(1, 6), weights)[0]


def words(shop: Shop, product: Product, stars: int, *, blank: float = 0.1) -> str:
    chance = shop.rng.random()
    if chance < blank:
        return ""
    if chance < blank + 0.12:
        return product.writer.remark(stars)
    return product.writer.review(stars, min(12, 1 + round(shop.rng.lognormvariate(0.6 + 0.25 * (stars < 3), 0.65))))


def _wait(shop: Shop) -> float:
    """From order to review. A few write on the day, having collected it or owned one before."""
    if shop.rng.random() < 0.05:
        return shop.between(10 * MINUTE, 20 * HOUR)
    return DAY * (1.5 + shop.rng.lognormvariate(2, 0.9))


def _customer(shop: Shop, ordered_at: float, product: Product, *, at_checkout: float = 0.5) -> Account:
    rng = shop.rng
    if rng.random() < at_checkout:
        account = shop.account(ordered_at - shop.between(MINUTE, 40 * MINUTE), confirms=0.75, likes=product.category)
    else:
        account = shop.account(ordered_at - shop.between(3 * DAY, 1500 * DAY), confirms=0.93, likes=product.category)
        shop.shopped(account, ordered_at, int(rng.expovariate(0.4)))
    if rng.random() < 0.05:
        changes = rng.choices((1, 2, 3), (85, 12, 3))[0]
        account.renamed_at = sorted(rng.uniform(account.opened_at, shop.end) for _ in range(changes))
    return account


def _review(
    shop: Shop, author: Account, product: Product, at: float, ordered_at: float, kind: str, *, stars: int | None = None
) -> Post:
    rng, stars = shop.rng, stars or opinion(shop, product)
    refunded_at = math.nan
    if rng.random() < (0.4, 0.25, 0.06, 0.01, 0.005)[stars - 1]:
        refunded_at = max(at + rng.uniform(-5, 12) * DAY, ordered_at + DAY)
        refunded_at = math.nan if math.isnan(ordered_at) else refunded_at
    text = words(shop, product, stars, blank=0.25 if kind == "mailing" else 0.1)
    network = rng.choice((rng.randrange(CARRIERS), shop.new_id())) if rng.random() < 0.15 else None
    device = shop.new_id() if rng.random() < 0.2 else None
    kind = "angry" if kind == "one_timer" and stars < 3 else kind
    return Post(author, product, at, stars, text, kind, ordered_at, refunded_at, network, device)


def _stranger(shop: Shop, product: Product, at: float, wait: float, kind: str, *, stars: int | None = None) -> Post:
    return _review(shop, _customer(shop, at - wait, product), product, at, at - wait, kind, stars=stars)


def _one_timer(shop: Shop) -> None:
    shop.post(_stranger(shop, shop.popular(), shop.waking(shop.moment()), _wait(shop), "one_timer"))


def _non_buyer(shop: Shop) -> None:
    """Was given it, or bought it elsewhere, and may have signed up only to say so."""
    at, product = shop.waking(shop.moment()), shop.popular()
    author = _customer(shop, at, product, at_checkout=0.35)
    shop.post(_review(shop, author, product, at, math.nan, "non_buyer"))


def _regular(shop: Shop) -> None:
    """Orders through the year, and sometimes catches up on several reviews at one sitting."""
    rng = shop.rng
    times = sorted(shop.waking(shop.moment()) for _ in range(min(40, int(2 * rng.paretovariate(1.7)))))
    for place in range(1, len(times)):
        if rng.random() < 0.25:
            times[place] = times[place - 1] + shop.between(MINUTE, 12 * MINUTE)
    orders = [at - _wait(shop) for at in times]
    author = _customer(shop, min(orders), shop.popular(), at_checkout=0.25)
    generous = rng.random() < 0.2
    for at, ordered_at in zip(times, orders, strict=True):
        product = next((p for p in (shop.popular(), shop.popular()) if p.category in author.interests), shop.popular())
        shop.post(_review(shop, author, product, at, ordered_at, "regular", stars=5 if generous else None))


def _basket(shop: Shop) -> None:
    """Things that go together are bought together, so strangers review the same two or three."""
    rng, lead = shop.rng, shop.popular()
    at = shop.waking(shop.moment())
    ordered_at = at - _wait(shop)
    author = _customer(shop, ordered_at, lead)
    companions = [product for product in shop.by_seller[lead.seller][:3] if product is not lead]
    for product in [lead, *companions[: rng.randint(1, 2)]]:
        shop.post(_review(shop, author, product, at, ordered_at, "basket"))
        at += shop.between(MINUTE, 8 * MINUTE)


def _household(shop: Shop) -> None:
    rng, shared, around = shop.rng, [shop.popular(), shop.popular()], shop.waking(shop.moment())
    home, one_device = shop.account(START), rng.random() < 0.6
    for _ in range(rng.choices((2, 3, 4), (70, 22, 8))[0]):
        plans = [(shop.popular(), shop.waking(shop.moment())) for _ in range(rng.randint(0, 2))]
        plans += [(product, around + shop.between(5 * MINUTE, 10 * DAY)) for product in shared if rng.random() < 0.35]
        if not plans:
            continue
        orders = [at - _wait(shop) for _, at in plans]
        member = _customer(shop, min(orders), plans[0][0])
        member.network, member.address, member.delivery_country = home.network, home.address, home.delivery_country
        member.location, member.device = home.location, home.device if one_device else member.device
        for (product, at), ordered_at in zip(plans, orders, strict=True):
            borrowed = product in shared and rng.random() < 0.25
            shop.post(_review(shop, member, product, at, math.nan if borrowed else ordered_at, "household"))


def _office(shop: Shop) -> None:
    """Colleagues who have parcels sent to work, and mostly post from there."""
    network, address = shop.new_id(), shop.new_id()
    for _ in range(shop.rng.randint(10, 40)):
        at = shop.moment() // DAY * DAY + shop.rng.uniform(9, 18) * HOUR
        post = _stranger(shop, shop.popular(), at, _wait(shop), "office")
        post.author.network, post.author.address = network, address
        shop.post(post)


def _bad_batch(shop: Shop) -> None:
    """A faulty delivery from the factory draws a run of true complaints."""
    product, lasting, wave = shop.popular(), shop.between(4 * DAY, 30 * DAY), shop.new_id()
    start = shop.moment(lasting)
    for _ in range(round(shop.between(10, 40))):
        at, stars = shop.waking(start + shop.rng.random() * lasting), shop.rng.choice((1, 1, 1, 2))
        shop.post(
            replace(_stranger(shop, product, at, shop.between(2 * DAY, 14 * DAY), "bad_batch", stars=stars), wave=wave)
        )


def _mailing(shop: Shop) -> None:
    """The shop asks recent buyers what they thought, and most who answer do so within hours."""
    rng, wave = shop.rng, shop.new_id()
    sent_at = shop.moment(DAY) // DAY * DAY + rng.uniform(8, 18) * HOUR
    only, pace = shop.popular() if rng.random() < 0.5 else None, shop.between(HOUR, 6 * HOUR)
    for _ in range(round(shop.between(30, 250))):
        at = sent_at + MINUTE + rng.expovariate(1 / pace)
        post = _stranger(shop, only or shop.popular(), at, rng.uniform(5, 90) * DAY, "mailing")
        shop.post(replace(post, wave=wave))
