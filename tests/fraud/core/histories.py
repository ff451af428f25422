"""Small made-up histories for the core's tests."""

import numpy as np

from fraud.core.arrays import DAY
from fraud.core.features import measure
from fraud.core.history import History
from fraud.core.shipping import shipped_model
from fraud.core.verdicts import Scores
from fraud.core.view import View

NOON = 20_000 * DAY + DAY // 2
COMPLAINT = "The lid cracked on the second morning and the handle gets too hot to hold, so it is going back this week."


def history_of(rows):
    names = {name for row in rows for name in row}
    return History.of(len(rows), {name: [row.get(name) for row in rows] for name in names})


def measured(rows, **options):
    """The measurements of each row, in the order given."""
    history = history_of(rows)
    order = np.argsort(history.source)
    return {name: values[order] for name, values in measure(View.whole(history, **options)).items()}


def chances(rows, **options):
    return Scores(shipped_model(), measured(rows, **options)).probability


def regulars(count=30, product="kettle"):
    """Buyers who reviewed a product over the months before NOON."""
    return [
        {
            "reviewer": f"regular {n}",
            "product": product,
            "stars": [5, 5, 4, 5, 3][n % 5],
            "at": NOON - (n + 2) * 4 * DAY,
            "opened_at": NOON - (400 + n) * DAY,
            "paid": 1,
            "text": f"Fine, number {n}",
        }
        for n in range(count)
    ]
