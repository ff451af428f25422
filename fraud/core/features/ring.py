"""The review's part in the rings and bursts that `fraud.core.groups` found."""

import numpy as np

from fraud.core.arrays import Measurements
from fraud.core.features.terms import Feature, Judgement, Term, some
from fraud.core.view import View


def measure(view: View) -> Measurements:
    history, rows = view.history, view.rows
    products, joined = history.ring_products[rows], history.ring_joined[rows] == 1
    looked_for = np.where((history.reviewer[rows] >= 0) & (history.product[rows] >= 0), 0, np.nan)
    return {
        "ring_accounts": history.ring_accounts[rows],
        "ring_joined": np.where(joined, products, looked_for),
        # Strangers can shadow anyone's reviews afterwards, and so make them the first of a ring.
        "ring_led": np.where(~joined & (products > 0), products, looked_for),
        "burst_accounts": np.fmax(history.burst_accounts[rows], looked_for),
    }


FEATURE = Feature(
    "Ring",
    measure,
    [
        Term(
            "ring_joined",
            lambda n: f"The author acted with a ring of accounts on {some(n, 'product')}" if n else "Not in a ring",
            Judgement([1, 2, 3], genuine=[99.92, 0.05, 0.028, 0.002], fake=[77, 2, 6, 15]),
        ),
        Term(
            "ring_led",
            lambda n: (
                f"A ring of accounts followed the author on {some(n, 'product')}" if n else "Not followed by a ring"
            ),
            Judgement([2, 3], genuine=[99.95, 0.045, 0.005], fake=[96.5, 0.5, 3]),
            others_can_move=True,
        ),
        Term(
            "burst_accounts",
            lambda n: f"One of a burst of {n:.0f} similar ratings" if n else "Not part of a burst",
            # Slight, because the Burst feature has already counted most of what makes one.
            Judgement([1], genuine=[96, 4], fake=[90, 10]),
            others_can_move=True,
        ),
    ],
    flags={"ring": ("ring_accounts", 1)},
)
