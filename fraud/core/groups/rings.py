"""A ring is a set of accounts, in lockstep or sharing an identity, with the reviews of the products they target."""

import numpy as np

from fraud.core.arrays import DAY, Array
from fraud.core.features.terms import some, span
from fraud.core.groups.found import Found, combined, components, split_by
from fraud.core.groups.lockstep import PERIOD, lockstep
from fraud.core.history import History
from fraud.core.windows import Window

HOUSEHOLD = 4  # accounts that may share everything and mean nothing by it
MARKS = {"device": "a device", "address": "a delivery address", "network": "a network"}


def find_rings(history: History) -> list[Found]:
    rows = np.flatnonzero((history.reviewer >= 0) & (history.product >= 0) & ~np.isnan(history.at + history.stars))
    # One review for each account and product, so that nobody is in lockstep with themselves.
    rows = np.sort(rows[np.unique(combined(history.reviewer[rows], history.product[rows]), return_index=True)[1]])
    left, right, followers = lockstep(history, rows)
    joined = np.isin(np.arange(len(history)), followers)
    for circles in (_households(history)[history.reviewer[rows]] if len(rows) else rows, history.network[rows]):
        members, previous = _acting_together(history, rows[circles >= 0], circles[circles >= 0])
        left, right = np.concatenate([left, members]), np.concatenate([right, previous])
        joined[members] = True
    members = np.union1d(left, right)
    # Each review is also tied to its author, so that one ring's several targets make one group.
    authors = len(history) + history.reviewer[members]
    labels = components(np.concatenate([left, members]), np.concatenate([right, authors]), 2 * len(history))
    rings = [ring for ring in split_by(labels[members], members) if _beyond_a_household(history, ring)]
    return [_ring(history, ring, joined[ring]) for ring in rings]


def _households(history: History) -> Array:
    """A label for each account, the same for those connected by any chain of devices and addresses."""
    size, accounts, marks = len(history), [], []
    for offset, mark in enumerate((history.device, history.address), start=1):
        known = (mark >= 0) & (history.reviewer >= 0)
        accounts.append(history.reviewer[known])
        marks.append(mark[known] + offset * size)
    return components(np.concatenate(accounts), np.concatenate(marks), 3 * size)


def _acting_together(history: History, rows: Array, circles: Array) -> tuple[Array, Array]:
    """Reviews where half a circle took one side on a product, each with the one before it.

    An office or a carrier's address is a circle too, but only a few of its accounts ever meet on one product.
    """
    one_each = np.unique(combined(circles, history.reviewer[rows]), return_index=True)[1]
    accounts = np.bincount(circles[one_each])[circles]
    stand = combined(circles, history.product[rows], np.sign(history.stars[rows] - 3).astype(int) + 1)
    window = Window.along(stand, history.at[rows], np.arange(len(rows)), reach=len(rows)).within(PERIOD)
    together = (accounts > HOUSEHOLD) & (window.count() + 1 >= np.maximum(HOUSEHOLD, accounts / 2))
    previous = window.nearest(1).first(np.arange(len(rows))).astype(int)
    return rows[together], np.where(together[previous], rows[previous], rows)[together]


def _beyond_a_household(history: History, rows: Array) -> bool:
    accounts = len(np.unique(history.reviewer[rows]))
    return accounts > HOUSEHOLD or (accounts == HOUSEHOLD and not any(_sharing(history, rows, mark) for mark in MARKS))


def _sharing(history: History, rows: Array, mark: str) -> int:
    """How many of these reviews' authors have this mark in common with another of them."""
    values, authors = np.unique([getattr(history, mark)[rows], history.reviewer[rows]], axis=1)
    _, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    return len(np.unique(authors[(counts[which] > 1) & (values >= 0)]))


def _ring(history: History, rows: Array, joined: Array) -> Found:
    accounts, author, products_each = np.unique(history.reviewer[rows], return_inverse=True, return_counts=True)
    products, lasted = len(np.unique(history.product[rows])), span(np.ptp(history.at[rows]) / DAY)
    evidence = [
        f"{len(accounts)} accounts left {len(rows)} like ratings on {some(products, 'product')} within {lasted}"
    ]
    evidence += [f"{n} of them share {words}" for mark, words in MARKS.items() if (n := _sharing(history, rows, mark))]
    columns = {
        "ring_accounts": np.full(len(rows), len(accounts)),
        "ring_products": products_each[author],
        "ring_joined": (np.bincount(author, joined) > 0)[author],
    }
    return Found("ring", rows, columns, evidence)
