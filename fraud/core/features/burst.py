"""A rush of like reviews on the product, and how new the product and its reviewers are."""

import numpy as np
from scipy.special import rel_entr

from fraud.core.arrays import DAY, HOUR, Array, Measurements
from fraud.core.features.terms import Feature, Judgement, Term, span
from fraud.core.view import FRESH, View, is_timed, where_known

USUAL_STARS = np.array([np.nan, 0.08, 0.05, 0.08, 0.2, 0.59])  # the J shape of online ratings
USUAL_FRESH = 0.08
PRIOR_REVIEWS = 8  # the usual shares count for as much as this many of the product's own reviews


def measure(view: View) -> Measurements:
    rows, product = view.rows, view.product
    newcomers, reviewers = (product.sum_alike(view.side, counted) for counted in (view.newcomer, view.newcomer >= 0))
    fresh_rush, same_stars_rush = rushes(view)
    return {
        "thinness": view.thinness[rows],
        "newcomer": view.newcomer[rows],
        "newcomer_share": (newcomers + 1) / (reviewers + 3),
        "earlier_reviews": product.before.count(),
        "days_reviewed": (view.history.at[rows] - product.first(view.history.at)) / DAY,
        "fresh_rush": fresh_rush,
        "same_stars_rush": same_stars_rush,
    }


def rushes(view: View) -> tuple[Array, Array]:
    """The surprise at so many fresh accounts on the review's side, and at so many reviews with its stars."""
    stars, fresh = view.history.stars, view.account_age < FRESH
    usual = USUAL_STARS[np.nan_to_num(stars[view.rows]).astype(int)]
    fresh_rush = np.where(fresh[view.rows], _surprise(view, view.side, fresh, USUAL_FRESH), np.nan)
    return fresh_rush, _surprise(view, stars, np.ones(len(stars)), usual)


def _surprise(view: View, kinds: Array, counted: Array, usual: Array | float) -> Array:
    """How unlikely, in nats, the share of reviews like this one is around it, beside the product's other times.

    It is a share and not a rate, so the wave after a mailing, which is only more of the same, is no surprise.
    """
    product, at = view.product, view.history.at[view.rows]
    alike_in_all, in_all = product.sum_alike(kinds, counted), product.count()
    most = np.zeros(len(view.rows))
    for seconds in (HOUR, DAY, 7 * DAY):
        near = product.within(seconds)
        alike, count = near.sum_alike(kinds, counted), near.count()
        expected = (alike_in_all - alike + PRIOR_REVIEWS * usual) / (in_all - count + PRIOR_REVIEWS)
        share = np.maximum(alike / np.maximum(count, 1), expected)
        surprise = count * (rel_entr(share, expected) + rel_entr(1 - share, 1 - expected))
        most = np.maximum(most, surprise if seconds >= DAY else np.where(is_timed(at), surprise, 0))
    return where_known(alike_in_all, most)


def _rush(what: str, surprise: float) -> str:
    amount = "Far more" if surprise >= 8 else "More" if surprise >= 3 else "No more"
    return f"{amount} {what} than usual arrived on this product around the same time"


FEATURE = Feature(
    "Burst",
    measure,
    [
        Term(
            "newcomer_share",
            lambda x: f"About {x:.0%} of similar ratings of this product come from one-time reviewers",
            given=("newcomer", "side"),
            others_can_move=True,
        ),
        Term(
            "earlier_reviews",
            lambda n: f"The product had {'at least ' * (n >= 100)}{n:.0f} earlier review{'s' * (n != 1)}",
            given=("newcomer",),
        ),
        Term(
            "days_reviewed",
            lambda days: f"The product's recent reviews go back {span(days) if days >= 1 else 'under a day'}",
            given=("newcomer",),
        ),
        Term(
            "fresh_rush",
            lambda x: _rush("reviews from brand-new accounts", x),
            Judgement([3, 5, 8, 14], genuine=[93, 5, 1.4, 0.45, 0.15], fake=[40, 8, 10, 16, 26]),
            others_can_move=True,
        ),
        Term(
            "same_stars_rush",
            lambda x: _rush("reviews with this rating", x),
            # Buyers who explain themselves may well complain together, about one bad batch.
            Judgement(
                [3, 5, 8, 14],
                given_edges=[1, 2],
                genuine=[[92, 5, 1.8, 0.8, 0.4], [94, 4.4, 1.2, 0.35, 0.05], [95, 4, 0.8, 0.17, 0.03]],
                fake=[[86, 7, 3.5, 2, 1.5], [66, 7, 6, 8, 13], [55, 8, 9, 11, 17]],
            ),
            given=("thinness",),
            others_can_move=True,
        ),
    ],
)
