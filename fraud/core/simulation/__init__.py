"""A seeded shop, with campaigns among its honest customers.

It is the scorer's independent check, so it describes how people behave and knows nothing of the features.
"""

from collections.abc import Mapping
from random import Random

from fraud.core.simulation.campaigns import CAMPAIGNS, USUAL_KINDS, Campaign
from fraud.core.simulation.honest import populate
from fraud.core.simulation.shop import Shop
from fraud.core.simulation.traffic import Traffic

__all__ = ["CAMPAIGNS", "USUAL_KINDS", "Traffic", "simulate"]


def simulate(seed: int, *, days: int = 365, reviews: int = 6000, campaigns: Mapping[str, int] | None = None) -> Traffic:
    """`reviews` honest reviews, and on top of them so many campaigns of each kind.

    By default there is one campaign of each usual kind for every 3,000 honest reviews.
    """
    if campaigns is None:
        campaigns = dict.fromkeys(USUAL_KINDS, max(1, round(reviews / 3000)))
    if unknown := sorted(campaigns.keys() - CAMPAIGNS.keys()):
        raise ValueError(f"No such kind of campaign: {', '.join(unknown)}. The kinds are {', '.join(CAMPAIGNS)}.")
    if reviews < 1 or days < 7:
        raise ValueError("A simulation needs at least one review and seven days.")
    shop = Shop(Random(seed), days=days, products=max(30, reviews // 25))
    populate(shop, reviews)
    for number, kind in enumerate(kind for kind, count in campaigns.items() for _ in range(count)):
        CAMPAIGNS[kind](Campaign(shop, kind, number))
    return Traffic.of(shop)
