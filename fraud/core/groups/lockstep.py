"""Accounts that take the same side on the same products at about the same time.

Comparing every two accounts would be quadratic. This counts pairs of *products* instead: each account adds
a bounded number of entries to a sparse product-by-product table, and a ring is an entry that fills far faster
than the products' popularity, or their being bought together at other times, can explain.
"""

import numpy as np
from scipy.special import kl_div

from fraud.core.arrays import DAY, Array
from fraud.core.groups.found import Links, combined
from fraud.core.history import History, side_of
from fraud.core.windows import Window

PERIOD = 30 * DAY
OWN_REVIEWS = 8  # later reviews by the same account that each one is paired with
FEWEST = 4  # accounts
SURPRISE = 7  # nats
UNANIMITY = 0.85  # honest people who buy two things together do not all like both


def lockstep(history: History, rows: Array) -> Links:
    """Links between reviews that move together, and the reviews whose author followed another account's lead."""
    own = Window.along(history.reviewer[rows], history.at[rows], np.arange(len(rows)), reach=OWN_REVIEWS)
    first, second = (rows[end] for end in own.after.within(PERIOD).pairs())
    different = history.product[first] != history.product[second]
    first, second = first[different], second[different]
    at, everything = history.at[first], np.arange(len(first))
    low, high = np.sort([history.product[first], history.product[second]], axis=0)

    def around(keys: Array) -> Window:
        return Window.along(keys, at, everything, reach=len(at)).within(PERIOD)

    pair = combined(low, high)
    side = side_of(history.stars[first]) + side_of(history.stars[second])
    same = around(combined(pair, side.astype(int) + 2))
    together, in_all = same.count() + 1, around(pair).count() + 1
    suspects = np.flatnonzero((abs(side) != 1) & (together >= FEWEST) & (together >= UNANIMITY * in_all))
    if not len(suspects):
        return suspects, suspects, suspects

    # How often each product is in any pair, now and at other times, leaving this pair of products out.
    ends = np.column_stack([low, high]).ravel()
    either = Window.along(ends, at.repeat(2), np.arange(len(ends)), reach=len(ends)).within(PERIOD)
    busy = (either.count() + 1).reshape(-1, 2) - in_all[:, None] + 1
    by_popularity = busy.prod(axis=1) / (2 * (around(0 * pair).count() + 1 - in_all) + len(np.unique(ends)))
    reviews = Window.along(history.product, history.at, first, reach=len(history))
    now, ever = reviews.within(PERIOD).count() + 1, reviews.count() + 1
    # A ring with several targets makes them all look busy, which they are not if few others review them.
    also = Window.along(history.product, history.at, second, reach=len(history)).within(PERIOD).count() + 1
    by_popularity = np.minimum(by_popularity, np.maximum(np.minimum(now, also) - in_all, 0) / 4)
    by_habit = now * (np.bincount(pair)[pair] - in_all) / (ever - now + 10)
    expected = np.maximum(by_popularity, by_habit) + 0.1
    found = suspects[((together > expected) & (kl_div(together, expected) >= SURPRISE))[suspects]]

    is_found = np.isin(everything, found)
    previous = same.nearest(1).first(everything).astype(int)
    chained = found[is_found[previous[found]]]
    followers = found[previous[found] != found]
    return (
        np.concatenate([first[found], first[chained]]),
        np.concatenate([second[found], first[previous[chained]]]),
        np.concatenate([first[followers], second[followers]]),
    )
