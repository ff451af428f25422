import numpy as np

from fraud.core.arrays import DAY, Measurements
from fraud.core.features.terms import Feature, Judgement, Term, some, span
from fraud.core.view import View, elapsed, where_known


def measure(view: View) -> Measurements:
    history, rows = view.history, view.rows
    # A refund after a complaint is ordinary. After praise, it is how paid reviewers are reimbursed.
    refunded = view.has_happened(history.refunded_at) & (view.side == 1)
    return {
        "paid": history.paid[rows],
        "days_since_order": elapsed(history.ordered_at[rows], history.at[rows]) / DAY,
        "praise_refunded": np.where(refunded[rows], 1, where_known(history.ordered_at[rows], refunded[rows])),
        "refunds_nearby": np.where(refunded[rows], view.product.nearest(30).sum(refunded), np.nan),
    }


FEATURE = Feature(
    "Purchase",
    measure,
    [
        Term(
            "paid",
            lambda paid: "The author paid for the product" if paid else "The author has not bought the product",
            Judgement([1], genuine=[20, 80], fake=[72, 28]),
        ),
        Term(
            "days_since_order",
            lambda days: f"Written {span(days)} after ordering",
            Judgement([1 / 24, 1, 3], genuine=[3, 4, 10, 83], fake=[8, 8, 14, 70]),
        ),
        Term(
            "praise_refunded",
            lambda yes: (
                "The author praised the product and had the order refunded" if yes else "No refund after praise"
            ),
            Judgement([1], genuine=[99.4, 0.6], fake=[88, 12]),
        ),
        Term(
            "refunds_nearby",
            lambda n: f"Praise came with a refund in {some(n, 'other review')} of this product",
            Judgement([1, 2, 3], genuine=[80, 15, 4, 1], fake=[10, 10, 15, 65]),
        ),
    ],
)
