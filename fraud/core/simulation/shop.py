"""The simulated shop: its catalogue, its accounts, and the reviews posted so far."""

import math
from dataclasses import dataclass, field
from itertools import accumulate, count
from random import Random

from fraud.core.arrays import DAY, HOUR
from fraud.core.simulation.grammar import GOODS
from fraud.core.simulation.prose import Writer

START = 1_704_067_200  # 1 January 2024
HOME, ABROAD = "gb", ("ie", "fr", "de", "nl", "es", "us")
CARRIERS = 4  # mobile networks that put many customers behind one address
# How busy each hour of the day is, from midnight.
_AWAKE = list(accumulate((3, 2, 1, 1, 1, 2, 4, 7, 9, 11, 12, 12, 13, 13, 12, 11, 11, 12, 14, 16, 17, 15, 11, 6)))


@dataclass(frozen=True, eq=False)
class Product:
    seller: int
    category: str
    quality: float  # 0 to 1
    writer: Writer


@dataclass(eq=False)
class Account:
    opened_at: float
    confirmed_at: float
    network: int
    device: int
    address: int
    location: str | None
    delivery_country: str
    interests: set[str]
    renamed_at: list[float] = field(default_factory=list)
    orders: list[tuple[float, str]] = field(default_factory=list)  # when, and in which category
    reviewed: set[Product] = field(default_factory=set)


@dataclass(frozen=True)
class Post:
    author: Account
    product: Product
    at: float
    stars: int
    text: str
    kind: str
    ordered_at: float = math.nan
    refunded_at: float = math.nan
    network: int | None = None  # when away from the author's usual one
    device: int | None = None
    campaign: int = -1
    wave: int = -1


class Shop:
    def __init__(self, rng: Random, *, days: int, products: int) -> None:
        self.rng, self.end, self.span = rng, START + days * DAY, days * DAY
        self.posts: list[Post] = []
        self._ids = count(CARRIERS)
        trades = [rng.sample(list(GOODS), rng.randint(1, 2)) for _ in range(max(5, products // 10))]
        self.products = [self._product(seller, trades[seller]) for seller in self._sellers(products, len(trades))]
        self._popularity = list(accumulate((rank + 3) ** -0.95 for rank in range(products)))
        self.by_seller: dict[int, list[Product]] = {}
        for product in self.products:
            self.by_seller.setdefault(product.seller, []).append(product)

    def _sellers(self, products: int, sellers: int) -> list[int]:
        return self.rng.choices(range(sellers), [(rank + 2) ** -0.5 for rank in range(sellers)], k=products)

    def _product(self, seller: int, trade: list[str]) -> Product:
        category = self.rng.choice(trade)
        thing = self.rng.choice(GOODS[category][0].split(", "))
        return Product(seller, category, self.rng.betavariate(5, 1.8), Writer(self.rng, category, thing))

    def new_id(self) -> int:
        return next(self._ids)

    def between(self, low: float, high: float) -> float:
        """As likely to be in any one order of magnitude as in another."""
        return math.exp(self.rng.uniform(math.log(low), math.log(high)))

    def moment(self, lasting: float = 0) -> float:
        """A start for something that must end before the simulation does."""
        return START + self.rng.random() * max(self.span - lasting, 0)

    def waking(self, at: float) -> float:
        """A time on the same day when people are up."""
        return at // DAY * DAY + (self.rng.choices(range(24), cum_weights=_AWAKE)[0] + self.rng.random()) * HOUR

    def popular(self) -> Product:
        return self.rng.choices(self.products, cum_weights=self._popularity)[0]

    def account(self, opened_at: float, *, confirms: float = 0.85, likes: str | None = None) -> Account:
        """Someone with a home, a device and a network of their own, and perhaps earlier orders."""
        rng = self.rng
        confirmed_at = opened_at + self.between(30, 2 * DAY) if rng.random() < confirms else math.inf
        country = HOME if rng.random() < 0.92 else rng.choice(ABROAD)
        delivery = country if rng.random() < 0.97 else rng.choice((HOME, *ABROAD))
        network = rng.randrange(CARRIERS) if rng.random() < 0.12 else self.new_id()
        interests = set(rng.sample(list(GOODS), rng.randint(1, 2))) if rng.random() < 0.4 else set()
        if interests and likes and rng.random() < 0.65:
            interests.add(likes)
        location = country if rng.random() < 0.7 else None
        return Account(opened_at, confirmed_at, network, self.new_id(), self.new_id(), location, delivery, interests)

    def shopped(self, account: Account, until: float, orders: int) -> None:
        """Give an account orders that it never reviewed."""
        for _ in range(orders):
            category = self.rng.choice(sorted(account.interests) * 3 + list(GOODS))
            account.orders.append((self.rng.uniform(account.opened_at, until), category))

    def post(self, post: Post) -> None:
        """Keeps the shop's rules: one review of a product for each account, and none before the account exists."""
        author = post.author
        if post.product not in author.reviewed and max(START, author.opened_at) <= post.at < self.end:
            author.reviewed.add(post.product)
            if not math.isnan(post.ordered_at):
                author.orders.append((post.ordered_at, post.product.category))
            self.posts.append(post)
