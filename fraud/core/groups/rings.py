"""A ring is a set of accounts, in lockstep or sharing an identity, with the reviews of the products they target."""

import numpy as np

from fraud.core.arrays import DAY, Array
from fraud.core.features.terms import some, span
from fraud.core.groups.found import Found, Links, combined, components, split_by
from fraud.core.groups.lockstep import FEWEST, PERIOD, lockstep
from fraud.core.groups.partners import partners
from fraud.core.history import History, side_of
from fraud.core.windows import Window

HOUSEHOLD = 4  # accounts that may share everything and mean nothing by it
HOUSEHOLD_PRODUCTS = 3  # that all of a household might review together
MARKS = {"device": "a device", "address": "a delivery address", "network": "a network"}


def find_rings(history: History) -> list[Found]:
    rows = np.flatnonzero((history.reviewer >= 0) & (history.product >= 0) & ~np.isnan(history.at + history.stars))
    # One review for each account and product, so that nobody is in lockstep with themselves.
    rows = np.sort(rows[np.unique(combined(history.reviewer[rows], history.product[rows]), return_index=True)[1]])
    links = [lockstep(history, rows), partners(history, rows)]
    if len(rows):
        for circles in (_households(history)[history.reviewer[rows]], history.network[rows]):
            links.append(_acting_together(history, rows, circles, fewest=HOUSEHOLD + 1))
    # Once a ring is known, so are its other jobs.
    circles = np.full(len(history), -1)
    for number, ring in enumerate(_connected(history, links)):
        circles[history.reviewer[ring]] = number
    links.append(_acting_together(history, rows, circles[history.reviewer[rows]], fewest=FEWEST))
    joined = np.isin(np.arange(len(history)), np.concatenate([followers for _, _, followers in links]))
    return [_ring(history, ring, joined[ring]) for ring in _connected(history, links)]


def _connected(history: History, links: list[Links]) -> list[Array]:
    left, right, _ = map(np.concatenate, zip(*links, strict=True))
    members = np.union1d(left, right)
    # Each review is also tied to its author, so that one ring's several targets make one group.
    authors = len(history) + history.reviewer[members]
    labels = components(np.concatenate([left, members]), np.concatenate([right, authors]), 2 * len(history))
    rings = (_without_passers_by(history, ring) for ring in split_by(labels[members], members))
    return [ring for ring in rings if _beyond_a_household(history, ring)]


def _without_passers_by(history: History, rows: Array) -> Array:
    """An honest customer may happen on two of a ring's products, but seldom in step with it."""
    kept = []
    for job in split_by(history.product[rows], rows):
        early, late = np.quantile(history.at[job], [0.2, 0.8])
        slack = 2 * (late - early) + 2 * DAY
        in_step = (history.at[job] >= early - slack) & (history.at[job] <= late + slack)
        # A second crew on the same product is out of step with the first, and in step with itself.
        times = np.sort(history.at[job[~in_step]])
        company = np.searchsorted(times, history.at[job] + DAY, "right") - np.searchsorted(times, history.at[job] - DAY)
        kept.append(job[in_step | (company > HOUSEHOLD)])
    rows = np.sort(np.concatenate(kept))
    _, author, jobs = np.unique(history.reviewer[rows], return_inverse=True, return_counts=True)
    tied = np.concatenate([_sharers(history, rows, mark) for mark in MARKS])
    return rows[(jobs[author] > 1) | np.isin(history.reviewer[rows], tied)]


def _households(history: History) -> Array:
    """A label for each account, the same for those connected by any chain of devices and addresses."""
    size, accounts, marks = len(history), [], []
    for offset, mark in enumerate((history.device, history.address), start=1):
        known = (mark >= 0) & (history.reviewer >= 0)
        accounts.append(history.reviewer[known])
        marks.append(mark[known] + offset * size)
    return components(np.concatenate(accounts), np.concatenate(marks), 3 * size)


def _acting_together(history: History, rows: Array, circles: Array, *, fewest: int) -> Links:
    """Reviews where half a circle of at least `fewest` accounts took one side on a product.

    An office or a carrier's address is a circle too, but only a few of its accounts ever meet on one product.
    """
    rows, circles = rows[circles >= 0], circles[circles >= 0]
    one_each = np.unique(combined(circles, history.reviewer[rows]), return_index=True)[1]
    accounts = np.bincount(circles[one_each])[circles]
    stand = combined(circles, history.product[rows], side_of(history.stars[rows]).astype(int) + 1)
    window = Window.along(stand, history.at[rows], np.arange(len(rows)), reach=len(rows)).within(PERIOD)
    together = (accounts >= fewest) & (window.count() + 1 >= np.maximum(fewest - 1, accounts / 2))
    previous = window.nearest(1).first(np.arange(len(rows))).astype(int)
    members, previous = rows[together], np.where(together[previous], rows[previous], rows)[together]
    return members, previous, members[members != previous]


def _beyond_a_household(history: History, rows: Array) -> bool:
    accounts = len(np.unique(history.reviewer[rows]))
    if not FEWEST <= accounts <= HOUSEHOLD:
        return accounts > HOUSEHOLD
    addresses = np.unique(history.address[rows])
    at_home = any(len(_sharers(history, rows, mark)) for mark in MARKS) and (addresses >= 0).sum() < accounts
    return not at_home or len(np.unique(history.product[rows])) > HOUSEHOLD_PRODUCTS


def _sharers(history: History, rows: Array, mark: str) -> Array:
    """Those of these reviews' authors who have this mark in common with another of them."""
    values, authors = np.unique([getattr(history, mark)[rows], history.reviewer[rows]], axis=1)
    _, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.unique(authors[(counts[which] > 1) & (values >= 0)])


def _ring(history: History, rows: Array, joined: Array) -> Found:
    accounts, author, products_each = np.unique(history.reviewer[rows], return_inverse=True, return_counts=True)
    products, lasted = len(np.unique(history.product[rows])), span(np.ptp(history.at[rows]) / DAY)
    evidence = [
        f"{len(accounts)} accounts left {len(rows)} like ratings on {some(products, 'product')} within {lasted}"
    ]
    evidence += [
        f"{n} of them share {words}" for mark, words in MARKS.items() if (n := len(_sharers(history, rows, mark)))
    ]
    columns = {
        "ring_accounts": np.full(len(rows), len(accounts)),
        "ring_products": products_each[author],
        "ring_joined": (np.bincount(author, joined) > 0)[author],
    }
    return Found("ring", rows, columns, evidence)
