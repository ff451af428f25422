"""The model that a shop starts with, and the files that models are kept in."""

import json
import zlib
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import logit

from fraud.core.arrays import Array
from fraud.core.bins import shape_of
from fraud.core.features import TERMS, measure
from fraud.core.features.terms import Term
from fraud.core.fitting import fit
from fraud.core.history import History
from fraud.core.naive_bayes import Labelled, Model, Table
from fraud.core.view import View

SHIPPED = Path(__file__).parent / "shipped" / "model.json"
FORMAT = 1
M = 50.0
BASE_RATE = 0.03  # of fakes in a shop, by judgement
# Restaurant reviews are not shop reviews: there a one-time reviewer is suspect, here they are most customers.
TRUST_IN_PUBLIC_DATA = 0.5


@cache
def shipped_model() -> Model:
    """Judged tables as they are declared, and the rest as they were measured on public reviews."""
    measured = load_model(json.loads(SHIPPED.read_text()))
    return replace(measured, tables={name: _starting_table(term) for name, term in TERMS.items()} | measured.tables)


def dump_model(model: Model) -> dict[str, Any]:
    return {"format": FORMAT} | model.as_data()


def load_model(data: Any) -> Model:
    """Raises ValueError for anything that is not a model this release can read."""
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise ValueError(f"it is not a Candor model in format {FORMAT}")
    try:
        model = Model.from_data(data)
    except (KeyError, TypeError, AttributeError, zlib.error) as error:
        raise ValueError(f"the model is damaged ({error!r})") from error
    if not all((table.p > 0).all() for table in model.tables.values()):
        raise ValueError("the model is damaged (a probability is not above zero)")
    if unknown := set(model.tables) - set(TERMS):
        raise ValueError(f"the model uses measurements that this release lacks: {', '.join(sorted(unknown))}")
    return model


def build_model(public: History) -> Model:
    """The tables that labelled public reviews can fill."""
    blank = {name: _starting_table(term) for name, term in TERMS.items() if not term.judgement}
    # A new shop has no track record, so the weights must be right without one.
    unlabelled = replace(public, label=np.full(len(public), np.nan))
    labelled = Labelled.among(public, measure(View.whole(unlabelled)))
    measured = fit(Model(0, M, blank), labelled)
    tables = {
        name: replace(
            table,
            p=_as_prior(table),
            counts=table.counts * 0,
            weight=round(table.weight * TRUST_IN_PUBLIC_DATA, 4),
        )
        for name, table in measured.tables.items()
        if table.counts.any()
    }
    return Model(round(float(logit(BASE_RATE)), 4), M, tables)


def _as_prior(table: Table) -> Array:
    """Both classes are smoothed in proportion to their size, so that a cell with no data says nothing."""
    sizes = table.counts.sum(axis=-1, keepdims=True) + 1
    smoothed = table.counts + M * table.p * sizes / sizes.min(axis=0)
    return np.vectorize(lambda share: float(f"{share:.5g}"))(smoothed / smoothed.sum(axis=-1, keepdims=True))


def _starting_table(term: Term) -> Table:
    axes, judgement = (*term.given, term.name), term.judgement
    edges = [np.empty(0) for _ in axes]
    p = np.ones((2, *shape_of(edges)))
    if judgement:
        edges = [np.array(cuts, dtype=float) for cuts in (judgement.given_edges, judgement.edges)][-len(axes) :]
        p = np.array([judgement.genuine, judgement.fake]) / 100
    return Table(axes, edges, p, p * 0)
