"""How often and when the author reviews."""

import numpy as np

from fraud.core.arrays import DAY, HOUR, Measurements
from fraud.core.features.terms import Feature, Term, some, span
from fraud.core.view import View, is_timed


def measure(view: View) -> Measurements:
    author, at = view.author, view.history.at
    others = author.count()
    active_days = (author.last(at) - author.first(at)) / DAY
    own = at[view.rows]
    return {
        "other_reviews": others,
        "returned": others - author.within(30 * DAY).count(),
        "active_days": active_days,
        "days_reviewing": (own - author.first(at)) / DAY,
        "days_between": active_days / np.where(others > 0, others, np.nan),
        "same_day": author.within(DAY - 1).count(),
        "hour": np.where(is_timed(own), own % DAY // HOUR, np.nan),
    }


FEATURE = Feature(
    "Pace",
    measure,
    [
        Term("other_reviews", lambda n: f"The author has written {some(n, 'other review')}"),
        Term(
            "active_days",
            lambda days: (
                f"The author's reviews span {span(days)}" if days >= 1 else "The author reviewed on one day only"
            ),
            given=("other_reviews",),
        ),
        Term(
            "days_between",
            lambda days: f"The author's reviews come {span(days) if days >= 1 else 'under a day'} apart on average",
            given=("other_reviews",),
        ),
        Term(
            "days_reviewing",
            lambda days: f"The author began reviewing {f'{span(days)} before' if days >= 1 else 'that day'}",
            given=("other_reviews",),
        ),
        Term("same_day", lambda n: f"The author wrote {some(n, 'other review')} that day", given=("other_reviews",)),
        Term("hour", lambda hour: f"Posted between {hour:02.0f}:00 and {hour + 1:02.0f}:00 UTC"),
    ],
)
