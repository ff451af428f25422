"""A burst is a run of like ratings on one product, too many to be chance, from accounts with little behind them."""

import numpy as np

from fraud.core.arrays import DAY, Array
from fraud.core.features.burst import rushes
from fraud.core.features.terms import span
from fraud.core.groups.found import Found, combined, split_by
from fraud.core.history import History
from fraud.core.view import FRESH, View

SURPRISE = 8  # nats
SMALLEST = 5
LULL = 3 * DAY  # ends a burst


def find_bursts(history: History) -> list[Found]:
    view = View(history, np.flatnonzero(View.whole(history).thinness >= 1))
    rows = view.rows[np.fmax(*rushes(view)) >= SURPRISE]
    runs = [
        run
        for stand in split_by(combined(history.product[rows], view.side[rows].astype(int) + 1), rows)
        for run in np.split(stand, np.flatnonzero(np.diff(history.at[stand]) > LULL) + 1)
    ]
    return [_burst(view, run) for run in runs if len(run) >= SMALLEST and _stands_out(history, run)]


def _stands_out(history: History, run: Array) -> bool:
    """A few like ratings scattered through a far bigger wave, as after a mailing, are just part of the wave."""
    meanwhile = history.product[run[0] : run[-1] + 1] == history.product[run[0]]
    return len(run) >= meanwhile.sum() / 3


def _burst(view: View, rows: Array) -> Found:
    history = view.history
    signs = {
        "came from accounts under two days old": view.account_age[rows] < FRESH,
        "have no purchase behind them": history.paid[rows] == 0,
        "have no text": history.has_text[rows] == 0,
    }
    lasted, stars = span(np.ptp(history.at[rows]) / DAY), history.stars[rows].mean()
    evidence = [f"{len(rows)} ratings averaging {stars:.1f} stars arrived within {lasted}"]
    evidence += [f"{sign.sum()} {words}" for words, sign in signs.items() if sign.any()]
    return Found("burst", rows, {"burst_accounts": np.full(len(rows), len(rows))}, evidence)
