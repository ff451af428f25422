"""Accounts that keep turning up on the same products, job after job, however far apart the jobs are.

Each review is compared with a bounded number of its neighbours on the product, which fills a sparse
account-by-account table. Partners are two accounts that meet far more often than their activity explains.
"""

import numpy as np
from scipy.special import kl_div

from fraud.core.arrays import DAY, Array
from fraud.core.groups.found import Links, combined
from fraud.core.history import History, side_of
from fraud.core.windows import Window

JOB = 14 * DAY
NEIGHBOURS = 20
MEETINGS = 3
SURPRISE = 6  # nats
OVERLAP = 0.25  # of their reviews; prolific reviewers meet all the time


def partners(history: History, rows: Array) -> Links:
    """Links between partners' reviews, and the reviews that came after a partner's."""
    written = np.bincount(history.reviewer[rows], minlength=len(history))
    rows = rows[written[history.reviewer[rows]] >= MEETINGS]
    author, at = history.reviewer[rows], history.at[rows]
    stand = combined(history.product[rows], side_of(history.stars[rows]).astype(int) + 1)
    near = Window.along(stand, at, np.arange(len(rows)), reach=NEIGHBOURS).within(JOB)
    first, second = near.after.pairs()
    ends = np.where(author[first] < author[second], [first, second], [second, first])
    pair = combined(*author[ends])
    often = np.bincount(pair)[pair] >= MEETINGS
    first, second, ends, pair = first[often], second[often], ends[:, often], pair[often]

    # Things bought together are reviewed at one sitting, and that is one meeting.
    met = np.minimum(*(_distinct(pair, np.unique(at[end] // DAY, return_inverse=True)[1]) for end in ends))
    one, other = author[ends]
    company = np.bincount(author, near.count())
    expected = np.maximum(company[one] * written[other], company[other] * written[one]) / max(len(rows), 1)
    close = (met >= MEETINGS) & (met >= OVERLAP * np.maximum(written[one], written[other]))
    close &= (met > expected) & (kl_div(met, expected) >= SURPRISE)
    first, second = first[close], second[close]
    # Two friends may share their tastes. A job takes at least three.
    crowded = np.bincount(np.concatenate([first, second]), minlength=len(rows)) >= 2
    first, second = rows[first[crowded[first] | crowded[second]]], rows[second[crowded[first] | crowded[second]]]
    return first, second, second


def _distinct(keys: Array, values: Array) -> Array:
    """For each item, how many different values its key has."""
    return np.bincount(keys[np.unique(combined(keys, values), return_index=True)[1]])[keys]
