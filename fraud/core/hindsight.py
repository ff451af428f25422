"""Which earlier reviews new evidence bears on, and when it may take one down."""

import numpy as np

from fraud.core.arrays import DAY, Array, Measurements
from fraud.core.features import TERMS
from fraud.core.naive_bayes import Model
from fraud.core.view import View

# Product evidence is mutual: a review that shows none of these gives its neighbours none either.
STIRS = {"fresh_rush": 3, "same_stars_rush": 3, "opened_together": 1, "network_allies": 1, "praise_refunded": 1}
NEW_EVIDENCE = 0.5  # log-odds


def bears_on(view: View, measurements: Measurements, sources: Array) -> Array:
    """The other rows worth scoring again because of `sources`, a mask over the view's rows."""
    history, rows = view.history, view.rows[sources]
    touched = [view.along(key, rows).pairs()[1] for key in ("reviewer", "device", "address")]
    touched.append(view.copies.other[np.isin(view.copies.row, rows)])
    stirring = np.any([measurements[name][sources] >= least for name, least in STIRS.items()], axis=0)
    own, other = view.along("product", rows[stirring]).within(30 * DAY).pairs()
    touched.append(other[view.side[own] == view.side[other]])
    touched.append(view.along("product", rows[history.label[rows] >= 0]).nearest(15).pairs()[1])
    return np.unique(np.concatenate(touched))


def own_doing(model: Model, then: dict[str, float], now: dict[str, float]) -> float:
    """A published review's log-odds with nothing added by what strangers have done since it was first scored.

    It is minus infinity unless evidence about its own author has grown, so that neither a stranger nor a change
    of model or threshold can take it down.
    """
    both = {name: np.array([then.get(name, np.nan), now.get(name, np.nan)]) for name in then.keys() | now.keys()}
    terms, movable = model.terms(both), np.array([TERMS[name].others_can_move for name in model.tables])
    own_then, own_now = terms[:, ~movable].sum(axis=1)
    if own_now - own_then < NEW_EVIDENCE:
        return -np.inf
    return float(model.base + own_now + terms[:, movable].sum(axis=1).min())
