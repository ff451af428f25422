"""What the shop recorded, beside the truth that only the simulation knows."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from fraud.core.arrays import Array
from fraud.core.history import History
from fraud.core.simulation.campaigns import CAMOUFLAGE
from fraud.core.simulation.shop import Post, Shop


@dataclass(frozen=True)
class Traffic:
    """Each array has a value for each row of the history, whose labels are all unknown."""

    history: History
    kind: Array  # of campaign, or of honest customer
    campaign: Array  # which campaign, or -1
    wave: Array  # which mailing or bad batch, or -1

    @classmethod
    def of(cls, shop: Shop) -> "Traffic":
        posts = sorted(shop.posts, key=lambda post: post.at)
        rows = [_recorded(post, shop.end) for post in posts]
        history = History.of(len(rows), {name: [row[name] for row in rows] for name in rows[0]})
        truth = (np.array([getattr(post, name) for post in posts]) for name in ("kind", "campaign", "wave"))
        return cls(history, *(column[history.source] for column in truth))

    @property
    def fake(self) -> Array:
        return self.campaign >= 0

    @property
    def honest(self) -> Array:
        """A ring's camouflage is neither fake nor honest: holding it is no catch and no false alarm."""
        return ~self.fake & (self.kind != CAMOUFLAGE)


def _recorded(post: Post, end: float) -> dict[str, Any]:
    author, product, paid = post.author, post.product, not math.isnan(post.ordered_at)
    before = post.ordered_at if paid else post.at
    return {
        "reviewer": author,
        "product": product,
        "seller": product.seller,
        "network": author.network if post.network is None else post.network,
        "device": author.device if post.device is None else post.device,
        "address": author.address if paid else None,
        "text": post.text,
        "category": product.category,
        "interests": author.interests or None,
        "location": author.location,
        "delivery_country": author.delivery_country if paid else None,
        "renamed_at": sorted(_second(at) for at in author.renamed_at if at < end),
        "at": _second(post.at),
        "stars": post.stars,
        "paid": paid,
        "ordered_at": _second(post.ordered_at) if paid else math.nan,
        "refunded_at": _second(post.refunded_at) if post.refunded_at < end else math.nan,
        "category_orders": sum(at < before and category == product.category for at, category in author.orders),
        "opened_at": _second(author.opened_at),
        "confirmed_at": _second(author.confirmed_at) if author.confirmed_at < end else math.inf,
    }


def _second(at: float) -> float:
    """Whole, so that a file holds it exactly, and odd, since midnight would be read as a date with no time."""
    return float(int(at) | 1)
