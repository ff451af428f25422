"""The ways in which reviews are bought. Each campaign draws its own size, speed and degree of care."""

import math
from collections.abc import Callable
from functools import partial

from fraud.core.arrays import DAY, HOUR, MINUTE
from fraud.core.simulation.honest import opinion, words
from fraud.core.simulation.shop import ABROAD, HOME, Account, Post, Product, Shop

CAMOUFLAGE = "camouflage"


class Campaign:
    def __init__(self, shop: Shop, kind: str, number: int) -> None:
        self.shop, self.rng, self.kind, self.number = shop, shop.rng, kind, number
        self.size = round(shop.between(6, 150))
        self.hype = self.rng.choice((0.04, 0.3, 0.7))  # the best writers sound like anyone else

    def times(self, shortest: float, longest: float) -> list[float]:
        shop = self.shop
        lasting = min(shop.between(shortest, longest), shop.span / 2)
        start = shop.moment(lasting + DAY)
        times = [start + self.rng.random() * lasting for _ in range(self.size)]
        return [shop.waking(at) for at in times] if lasting > 3 * DAY else times

    def targets(self, wanted: int) -> list[Product]:
        """Products of the seller who is paying, and of other clients if that one has too few."""
        products = self.shop.by_seller[self.rng.choice(self.shop.products).seller]
        chosen = self.rng.sample(products, min(wanted, len(products)))
        return list(dict.fromkeys(chosen + self.rng.sample(self.shop.products, wanted)))[:wanted]

    def throwaways(self, needed_at: list[float]) -> list[Account]:
        """Accounts made for the job, in a batch beforehand or each as it is needed, with or without proxies."""
        shop, rng = self.shop, self.rng
        batch = min(needed_at) - shop.between(10 * MINUTE, 3 * DAY) if rng.random() < 0.4 else None
        confirms, accounts = rng.choice((0.05, 0.5, 1.0)), []
        for at in needed_at:
            accounts.append(shop.account((batch or at) - shop.between(MINUTE, 3 * HOUR), confirms=confirms))
            accounts[-1].interests = set()
        self.share(accounts, *rng.choice(((), (), ("network",), ("network", "device"))))
        return accounts

    def aged(self, before: float) -> Account:
        account = self.shop.account(before - self.shop.between(60 * DAY, 1200 * DAY), confirms=0.97)
        self.shop.shopped(account, before, int(self.rng.expovariate(0.5)))
        return account

    def share(self, accounts: list[Account], *keys: str) -> None:
        for key in keys:
            pool = [self.shop.new_id() for _ in range(math.ceil(len(accounts) / self.rng.uniform(3, 12)))]
            for account in accounts:
                setattr(account, key, self.rng.choice(pool))

    def post(
        self,
        author: Account,
        product: Product,
        at: float,
        *,
        stars: int | None = None,
        text: str | None = None,
        ordered_at: float = math.nan,
        refunded_at: float = math.nan,
    ) -> None:
        stars = stars or (5 if self.rng.random() < 0.92 else 4)
        if text is None:
            text = product.writer.review(stars, self.rng.randint(1, 5), hype=self.hype)
        self.shop.post(Post(author, product, at, stars, text, self.kind, ordered_at, refunded_at, campaign=self.number))

    def camouflage(self, author: Account, reviews: int) -> None:
        """Ordinary reviews of best sellers, written to make the account look like a customer."""
        shop = self.shop
        for _ in range(reviews):
            product, at = shop.popular(), shop.waking(shop.moment())
            stars, ordered_at = opinion(shop, product), at - shop.between(3 * DAY, 30 * DAY)
            if ordered_at > author.opened_at:
                shop.post(Post(author, product, at, stars, words(shop, product, stars), CAMOUFLAGE, ordered_at))


def _burst(campaign: Campaign, *, buying: bool) -> None:
    (product,), times = campaign.targets(1), campaign.times(15 * MINUTE, 10 * DAY)
    # Brushing: the seller orders from itself, and has no parcel to wait for.
    wait = campaign.shop.between(10 * MINUTE, 4 * DAY) if buying else 0
    orders = [at - wait * campaign.rng.uniform(0.5, 1.5) for at in times]
    authors = campaign.throwaways(orders)
    if buying and campaign.rng.random() < 0.5:
        campaign.share(authors, "address")
    for author, at, ordered_at in zip(authors, times, orders, strict=True):
        campaign.post(author, product, at, ordered_at=ordered_at if buying else math.nan)


def _attack(campaign: Campaign, *, silent: bool) -> None:
    product, times = campaign.shop.popular(), campaign.times(10 * MINUTE, 7 * DAY)
    for author, at in zip(campaign.throwaways(times), times, strict=True):
        stars = 1 if campaign.rng.random() < 0.94 else 2
        campaign.post(author, product, at, stars=stars, text="" if silent else None)


def _ring(campaign: Campaign, *, sharing: bool) -> None:
    """The same aged accounts take job after job, and most turn out for each."""
    shop, rng = campaign.shop, campaign.rng
    products = campaign.targets(rng.randint(3, 7))
    pace, season = (min(shop.between(*days) * DAY, shop.span / 4) for days in ((0.1, 12), (7, 120)))
    start, turnout = shop.moment(season + pace), rng.uniform(0.7, 1)
    size = max(4, round(campaign.size / len(products) / turnout))
    members = [campaign.aged(start - 15 * DAY) for _ in range(size)]
    if sharing:
        campaign.share(members, *rng.choice((("device",), ("address",), ("device", "network"), ("device", "address"))))
    for product in products:
        job_at = start + rng.random() * season
        for member in rng.sample(members, round(turnout * size)):
            at = job_at + rng.random() * pace
            campaign.post(member, product, at, ordered_at=at - shop.between(2 * DAY, 14 * DAY))
    care = rng.choice((1, 2, 5))
    for member in members:
        campaign.camouflage(member, rng.randint(0, care))


def _reworded(campaign: Campaign) -> None:
    """One text handed to many people, who each change it a little."""
    shop, rng, (product,) = campaign.shop, campaign.rng, campaign.targets(1)
    draft = product.writer.draft(5, rng.randint(4, 7), hype=campaign.hype)
    drift, buyers = rng.uniform(0.1, 0.6), rng.choice((0, 0.5, 1))
    for at in campaign.times(10 * DAY, 70 * DAY):
        needed_at = at - shop.between(2 * DAY, 14 * DAY)
        author = shop.account(needed_at - shop.between(HOUR, 600 * DAY))
        ordered_at = needed_at if rng.random() < buyers else math.nan
        campaign.post(author, product, at, text=product.writer.reworded(draft, drift=drift), ordered_at=ordered_at)


def _refund(campaign: Campaign) -> None:
    """Buy, praise, and get the money back from the seller once the review is up."""
    shop, rng = campaign.shop, campaign.rng
    products = campaign.targets(rng.randint(1, 2))
    for at in campaign.times(2 * DAY, 45 * DAY):
        ordered_at, refunded_at = at - shop.between(DAY, 10 * DAY), at + shop.between(HOUR, 8 * DAY)
        author = campaign.aged(ordered_at) if rng.random() < 0.6 else shop.account(ordered_at - 10 * MINUTE)
        campaign.post(author, rng.choice(products), at, stars=5, ordered_at=ordered_at, refunded_at=refunded_at)


def _name_changers(campaign: Campaign) -> None:
    """A few accounts pose as many people by taking a new name before most reviews."""
    shop, rng = campaign.shop, campaign.rng
    times, products = sorted(campaign.times(DAY, 60 * DAY)), campaign.targets(rng.randint(3, 8))
    buying, hands = rng.random() < 0.4, math.ceil(len(times) / len(products))
    for hand in range(hands):
        turns = times[hand::hands]
        author = shop.account(turns[0] - shop.between(6 * DAY, 400 * DAY))
        for product, at in zip(rng.sample(products, len(turns)), turns, strict=True):
            if rng.random() < 0.9:
                author.renamed_at.append(at - shop.between(MINUTE, 2 * HOUR))
            campaign.post(author, product, at, ordered_at=at - shop.between(DAY, 5 * DAY) if buying else math.nan)


def _quiet(campaign: Campaign) -> None:
    """Paid, aged and unconnected. Only an agency's routine shows: its night shift, depot abroad and word count."""
    shop, rng = campaign.shop, campaign.rng
    hour, depot, products = rng.uniform(1, 4), rng.choice(ABROAD), campaign.targets(20)
    for _ in range(max(20, round(shop.span / DAY * rng.uniform(0.6, 1)))):
        at, product = shop.moment() // DAY * DAY + (hour + rng.random()) * HOUR, rng.choice(products)
        ordered_at = at - shop.between(4 * DAY, 20 * DAY)
        author = campaign.aged(ordered_at)
        author.location, author.delivery_country = HOME, depot
        text = product.writer.review(5, rng.randint(7, 9))
        campaign.post(author, product, at, stars=5, text=text, ordered_at=ordered_at)


CAMPAIGNS: dict[str, Callable[[Campaign], None]] = {
    "burst": partial(_burst, buying=False),
    "paid_burst": partial(_burst, buying=True),
    "attack": partial(_attack, silent=False),
    "silent_attack": partial(_attack, silent=True),
    "sharing_ring": partial(_ring, sharing=True),
    "lockstep_ring": partial(_ring, sharing=False),
    "reworded": _reworded,
    "refund": _refund,
    "name_changers": _name_changers,
    "quiet": _quiet,
}
USUAL_KINDS = tuple(kind for kind in CAMPAIGNS if kind != "quiet")
