"""The author's account: its age, its email, its changes of name and the accounts opened with it."""

import numpy as np

from fraud.core.arrays import DAY, HOUR, Array, Measurements
from fraud.core.features.terms import Feature, Judgement, Term, some, span
from fraud.core.view import View, is_timed, where_known

RENAMES_WITHIN = 90 * DAY
YOUNG = 14 * DAY


def measure(view: View) -> Measurements:
    history, rows = view.history, view.rows
    return {
        "account_days": view.account_age[rows] / DAY,
        "email_confirmed": where_known(history.confirmed_at, view.has_happened(history.confirmed_at))[rows],
        "renames": _renames(view),
        "opened_together": _opened_together(view),
    }


def _renames(view: View) -> Array:
    ahead = 0 if view.at_posting else RENAMES_WITHIN
    return np.array(
        [
            np.nan if times is None else sum(-RENAMES_WITHIN <= time - at <= ahead for time in times)
            for times, at in zip(view.history.renamed_at[view.rows], view.history.at[view.rows].tolist(), strict=True)
        ]
    )


def _opened_together(view: View) -> Array:
    """Young accounts opened within an hour of the author's that took the same side on this product."""
    history, opened = view.history, view.history.opened_at
    young = (view.account_age < YOUNG) & is_timed(opened)

    def together(own: Array, other: Array) -> Array:
        # Accounts opened after a buyer's review could have been opened to smear it.
        unprompted = (history.paid[own] != 1) | (opened[other] <= history.at[own])
        return (abs(opened[other] - opened[own]) <= HOUR) & (view.side[other] == view.side[own]) & unprompted

    counts = np.full(len(view.rows), np.nan)
    window = view.along("product", view.rows[young[view.rows]]).nearest(30).within(3 * DAY)
    counts[young[view.rows]] = window.distinct(history.reviewer, together)
    return counts


FEATURE = Feature(
    "Account",
    measure,
    [
        Term(
            "account_days",
            lambda days: f"The account was {span(days)} old",
            # Honest people open an account in order to buy or to review, so youth alone says little.
            Judgement([1 / 24, 2, 30], genuine=[6, 6, 33, 55], fake=[10, 10, 33, 47]),
        ),
        Term(
            "email_confirmed",
            lambda yes: "The email address is confirmed" if yes else "The email address is not confirmed",
            Judgement([1], genuine=[30, 70], fake=[42, 58]),
        ),
        Term(
            "renames",
            lambda n: f"{some(n, 'change').capitalize()} of display name within three months",
            Judgement([1, 2, 3, 4], genuine=[96.6, 3, 0.37, 0.02, 0.01], fake=[84, 4, 3, 4, 5]),
        ),
        Term(
            "opened_together",
            lambda n: (
                f"{some(n, 'other account').capitalize()} opened in the same hour rated this product the same way"
            ),
            Judgement(
                [1, 2, 3, 5],
                given_edges=[1, 2],
                genuine=[[85, 9, 3, 2, 1], [94, 4.5, 1, 0.35, 0.15], [96, 3.2, 0.6, 0.15, 0.05]],
                fake=[[65, 10, 7, 8, 10], [62, 8, 6, 9, 15], [55, 7, 6, 10, 22]],
            ),
            given=("thinness",),
        ),
    ],
)
