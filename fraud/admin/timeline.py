"""A product's ratings around one review, as the geometry of templates/fraud/timeline.html."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from django.db.models import OuterRef, Subquery

from fraud.models import Group, Membership
from reviews.models import Review, State

EACH_SIDE = 150  # reviews
LEFT, RIGHT, TOP, STEP = 44, 508, 16, 24  # STEP is the height of one star


def rating_timeline(review: Review) -> dict[str, Any] | None:
    bursts = Membership.objects.filter(review=OuterRef("pk"), group__kind=Group.Kind.BURST)
    rated = Review.objects.filter(product=review.product_id, stars__isnull=False).exclude(state=State.DELETED)
    rows = rated.values("pk", "created_at", "stars", "state", burst=Subquery(bursts.values("group")[:1]))
    before = rows.filter(created_at__lt=review.created_at).order_by("-created_at", "-pk")[:EACH_SIDE]
    since = rows.filter(created_at__gte=review.created_at).order_by("created_at", "pk")[:EACH_SIDE]
    ratings: list[Mapping[str, Any]] = [*list(before)[::-1], *since]
    if len(ratings) < 2:
        return None
    start, end = ratings[0]["created_at"], ratings[-1]["created_at"]
    dots, spans = defaultdict(list), defaultdict(list)
    for row in ratings:
        x = LEFT + round(
            (RIGHT - LEFT) * (row["created_at"] - start).total_seconds() / ((end - start).total_seconds() or 1)
        )
        y = _height(row["stars"]) + row["pk"] * 5 % 13 - 6  # spread out, so that a crowd looks like one
        kind = "this" if row["pk"] == review.pk else "up" if row["state"] == State.PUBLISHED else "down"
        dots[kind].append(f"M{x} {y}h0")
        if row["burst"]:
            spans[row["burst"]].append(x)
    return {
        "count": len(ratings),
        "start": start,
        "end": end,
        "rows": [(stars, _height(stars)) for stars in range(1, 6)],
        "dots": [(kind, "".join(dots[kind])) for kind in ("up", "down", "this")],
        "bursts": [{"x": xs[0] - 7, "width": xs[-1] - xs[0] + 14, "count": len(xs)} for xs in spans.values()],
    }


def _height(stars: int) -> int:
    return TOP + (5 - stars) * STEP
