"""An audit as one page for a shop's owner. Its size does not grow with the file."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import numpy as np
import pandas as pd
from django.template.loader import render_to_string
from django.utils.text import Truncator

from fraud.core.arrays import DAY, HOUR, MINUTE, Array
from fraud.core.groups.found import Found
from fraud.core.history import History
from fraud.models import DEFAULT_THRESHOLD
from fraud.reports.charts import Axis, Line, line_chart

MOST_PRODUCTS, MOST_CAMPAIGNS, MOST_REVIEWS = 500, 12, 50
MOST_LETTERS, MOST_NAMES, POINTS = 500, 4, 120
UNITS = {"Days": DAY, "Hours": HOUR, "Minutes": MINUTE}


@dataclass(frozen=True)
class Audit:
    """Each column is in the history's order."""

    history: History
    ids: Array
    product_names: Array
    probability: Array
    reasons: Sequence[list[str]]
    groups: list[Found] | None  # None if they were not looked for

    @property
    def suspect(self) -> Array:
        return self.probability >= DEFAULT_THRESHOLD

    def product_of(self, row: int) -> str:
        return Truncator(self.product_names[row] or "No product named").chars(60)


def report(audit: Audit, *, source: str) -> str:
    suspect, stars = audit.suspect, pd.Series(audit.history.stars)
    groups = sorted(audit.groups or [], key=lambda group: (-suspect[group.rows].sum(), -len(group.rows)))
    worst = np.argsort(-audit.probability, kind="stable")[: min(MOST_REVIEWS, suspect.sum())]
    context = {
        "source": source,
        "total": len(suspect),
        "suspects": int(suspect.sum()),
        "threshold": f"{DEFAULT_THRESHOLD:.0%}",
        "rating": _stars(stars.mean()),
        "rating_without": _stars(stars[~suspect].mean()),
        "products": _products(audit),
        "searched": audit.groups is not None,
        "campaign_count": len(groups),
        "campaigns": [_campaign(audit, group) for group in groups[:MOST_CAMPAIGNS]],
        "reviews": [_review(audit, row) for row in worst.tolist()],
    }
    return render_to_string("fraud/reports/audit.html", context)


def _products(audit: Audit) -> dict[str, Any]:
    history, suspect = audit.history, audit.suspect
    reviews = pd.DataFrame({"stars": history.stars, "clean": np.where(suspect, np.nan, history.stars), "bad": suspect})
    products = (
        reviews.reset_index()
        .groupby(history.product)
        .agg(
            row=("index", "first"),
            reviews=("bad", "size"),
            suspects=("bad", "sum"),
            rating=("stars", "mean"),
            without=("clean", "mean"),
        )
    )
    shown = products.sort_values(["suspects", "reviews"], ascending=False).head(MOST_PRODUCTS)
    rows = [
        [audit.product_of(row), _stars(rating), _stars(without), _change(without - rating), f"{bad:,}", f"{count:,}"]
        for row, count, bad, rating, without in shown.itertuples(index=False)
    ]
    part = f"The table lists {len(shown):,} of {len(products):,} products. "
    return {
        "title": "Ratings by product",
        "header": ["Product", "Rating", "Without suspects", "Change", "Suspect", "Reviews"],
        "rows": rows,
        "note": f"{part}Those with the most suspect reviews come first. A review with no stars is in no rating.",
    }


def _campaign(audit: Audit, group: Found) -> dict[str, Any]:
    history, rows = audit.history, group.rows
    products, firsts, counts = np.unique(history.product[rows], return_index=True, return_counts=True)
    times = _times(history.at[rows])
    return {
        "kind": group.kind,
        "size": len(rows),
        "suspects": int(audit.suspect[rows].sum()),
        "rating": _stars(pd.Series(history.stars[rows]).mean()),
        "products": [audit.product_of(row) for row in rows[firsts[np.argsort(-counts)[:MOST_NAMES]]]],
        "other_products": max(0, len(products) - MOST_NAMES),
        "evidence": group.evidence,
        "days": list(dict.fromkeys(map(_day, times[[0, -1]]))) if len(times) else [],
        "chart": _timeline(history, rows, times) if len(times) else None,
    }


def _timeline(history: History, rows: Array, times: Array) -> dict[str, Any]:
    """Running totals of the campaign, and of its products' other reviews, from before it began until after it ended."""
    others = np.isin(history.product, history.product[rows])
    others[rows] = False
    span = max(times[-1] - times[0], 600)
    unit, seconds = next((unit, seconds) for unit, seconds in UNITS.items() if span >= 4 * seconds)
    x = Axis(f"{unit} from its first review", low=-span / seconds / 2, high=span / seconds * 1.5, style=",.0f")
    steps = np.linspace(x.ticks()[0], x.ticks()[-1], POINTS)
    lines = []
    for name, at in {"This campaign": times, "Other reviews of its products": _times(history.at[others])}.items():
        totals = np.searchsorted(at, times[0] + steps * seconds, side="right")
        lines.append(Line(name, list(zip(steps.tolist(), (totals - totals[0]).tolist(), strict=True))))
    y = Axis("Reviews so far", high=max(5, *(line.points[-1][1] for line in lines)), style=",.0f")
    return line_chart("Reviews over time", x=x, y=y, lines=lines)


def _review(audit: Audit, row: int) -> dict[str, Any]:
    stars, at = audit.history.stars[row], audit.history.at[row]
    return {
        "id": Truncator(audit.ids[row]).chars(60),
        "product": audit.product_of(row),
        "stars": None if np.isnan(stars) else int(stars),
        "day": None if np.isnan(at) else _day(at),
        "text": Truncator(audit.history.text[row] or "").chars(MOST_LETTERS),
        "score": f"{audit.probability[row]:.0%}" if audit.probability[row] < 0.99 else "over 99%",
        "reasons": audit.reasons[row],
    }


def _times(at: Array) -> Array:
    return np.sort(at[~np.isnan(at)])


def _day(seconds: float) -> str:
    moment = datetime.fromtimestamp(seconds, UTC)
    return f"{moment.day} {moment:%B %Y}"


def _stars(mean: float) -> str:
    return "none" if np.isnan(mean) else f"{mean:.2f}"


def _change(stars: float) -> str:
    return f"{stars:+.2f}" if abs(stars) >= 0.005 else ""
