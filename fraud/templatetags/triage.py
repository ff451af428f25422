from typing import Any

from django import template

from fraud.admin.queues import MOST_COUNTED
from fraud.models import Verdict

register = template.Library()


@register.filter
def percent(probability: float | None) -> str:
    """Never 0% or 100%: no verdict is certain."""
    if probability is None:
        return "–"
    return "<1%" if probability < 0.01 else ">99%" if probability > 0.99 else f"{probability:.0%}"


@register.filter
def star_row(stars: int | None) -> str:
    return "★" * stars + "☆" * (5 - stars) if stars else "No rating"


@register.filter
def spaced(name: str) -> str:
    return name.replace("_", " ")


@register.filter
def signed(log_odds: float) -> str:
    return f"{log_odds:+.2f}".replace("-", "\N{MINUS SIGN}") if round(log_odds, 2) else "0.00"


@register.filter
def queue_length(count: int) -> str:
    return f"{count:,}{'+' * (count >= MOST_COUNTED)}"


@register.inclusion_tag("fraud/evidence.html")
def evidence_bars(verdict: Verdict) -> dict[str, Any]:
    """A bar for each feature, from the middle of a track 100 wide: right for fake, left for genuine."""
    scale = 50 / max([3, *(abs(feature["contribution"]) for feature in verdict.evidence)])
    bars = [
        feature | {"x": 50 + min(0, feature["contribution"]) * scale, "width": abs(feature["contribution"]) * scale}
        for feature in sorted(verdict.evidence, key=lambda feature: (not feature["terms"], -feature["contribution"]))
    ]
    return {"verdict": verdict, "bars": bars, "total": verdict.base + sum(bar["contribution"] for bar in bars)}
