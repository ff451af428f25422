"""The dashboard's figures. Each reads the queues or a capped window, so none costs more in a larger shop."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from django.db.models import Count, Exists, F, Min, OuterRef, Q
from django.utils import timezone

from fraud.models import Group
from fraud.reports.intervals import wilson_interval
from reviews.models import Decision, Queue, Review, State
from reviews.models.decisions import MEANS_FAKE

DAYS = 30
MOST_ROWS = 5_000  # of decisions, and of reviews
ATTACK_LASTS = timedelta(days=3)  # after a campaign's last review
AGES = {"Under 1 hour": 0, "1–24 hours": 1, "1–2 days": 24, "2–7 days": 48, "Over a week": 168}  # from, in hours

Row = dict[str, Any]


@dataclass(frozen=True)
class Share:
    part: int
    whole: int

    @property
    def rate(self) -> float:
        return self.part / (self.whole or 1)


@dataclass(frozen=True)
class Misses:
    found: Share
    rate: float
    low: float
    high: float


def backlog() -> Row:
    now, waiting = timezone.now(), Review.objects.filter(queue__in=Queue.values)
    older = {
        f"over_{hours}": Count("pk", filter=Q(queued_at__lt=now - timedelta(hours=hours)) if hours else None)
        for hours in AGES.values()
    }
    totals = waiting.aggregate(oldest=Min("queued_at"), **older)
    counts = [*(totals[name] for name in older), 0]
    ages = [(label, Share(counts[n] - counts[n + 1], counts[0])) for n, label in enumerate(AGES)]
    return {"size": counts[0], "oldest": totals["oldest"], "ages": ages}


def recent_decisions() -> list[Row]:
    window = Decision.objects.filter(created_at__gte=timezone.now() - timedelta(days=DAYS)).order_by("-created_at")
    columns = ("review", "action", "reason", "from_state", "from_queue", "from_queued_at", "stands_on")
    return list(window.values(*columns, sampled_at_rate=F("review__assessment__sampled_at_rate"))[:MOST_ROWS])


def holds_each_day(decisions: Sequence[Row]) -> dict[date, int]:
    """A review counts once, on the day that it joined its queue, whether it still waits or has been decided since."""
    waiting = Review.objects.filter(queue__in=[Queue.HELD, Queue.APPEALED], state=State.HELD)
    held_at = dict(waiting.values_list("pk", "queued_at"))
    held_at |= {row["review"]: row["from_queued_at"] for row in decisions if row["from_state"] == State.HELD}
    counts, today = Counter(timezone.localdate(at) for at in held_at.values() if at), timezone.localdate()
    return {day: counts[day] for day in (today - timedelta(days=n) for n in reversed(range(DAYS)))}


def agreement(decisions: Sequence[Row]) -> list[tuple[str, Share]]:
    """The model says fake or not, so a rejection for another reason, such as abuse, does not bear it out."""
    held = [row["reason"] in MEANS_FAKE for row in decisions if row["stands_on"] and row["from_state"] == State.HELD]
    passed = [row["reason"] not in MEANS_FAKE for row in _spot_checks(decisions)]
    return [
        ("Held, and found fake", Share(sum(held), len(held))),
        ("Published, and not found fake", Share(sum(passed), len(passed))),
    ]


def misses(decisions: Sequence[Row]) -> Misses | None:
    """The share of published reviews that are fake, with Wilson's interval on Kish's effective sample size.

    A spot check stands for 1 / its chance of being drawn, since that chance can be changed.
    """
    checks = [(1 / row["sampled_at_rate"], row["reason"] in MEANS_FAKE) for row in _spot_checks(decisions)]
    if not checks:
        return None
    total = sum(weight for weight, _ in checks)
    rate, n = sum(weight for weight, fake in checks if fake) / total, total**2 / sum(w**2 for w, _ in checks)
    found = Share(sum(fake for _, fake in checks), len(checks))
    return Misses(found, rate, *wilson_interval(rate, n))


def _spot_checks(decisions: Sequence[Row]) -> list[Row]:
    return [row for row in decisions if row["stands_on"] and row["sampled_at_rate"]]


def hold_rate_by_stars() -> list[tuple[str, Share]]:
    decided_while_held = Exists(Decision.objects.filter(review=OuterRef("pk"), from_state=State.HELD))
    newest = Review.objects.order_by("-pk").values_list("stars", "state", decided_while_held)[:MOST_ROWS]
    counts = Counter((stars, was or state == State.HELD) for stars, state, was in newest if state != State.PENDING)
    return [("★" * n, Share(counts[n, True], counts[n, True] + counts[n, False])) for n in range(5, 0, -1)]


def products_under_attack() -> list[Row]:
    """Those in a campaign that is recent or still waits for a moderator, unless its reviews have been approved."""
    recent = Group.objects.filter(last_review_at__gte=timezone.now() - ATTACK_LASTS).values_list("pk", flat=True)
    members = Review.objects.filter(
        memberships__group__in={*recent, *Group.open_ids().distinct()}, memberships__group__within=None
    )
    products = members.exclude(decision__action=Decision.Action.APPROVE).values("product", name=F("product__name"))
    counted = products.annotate(
        reviews=Count("pk", distinct=True),
        waiting=Count("pk", distinct=True, filter=Q(queue__gt="")),
        group=Min("memberships__group"),
    )
    return [dict(row) for row in counted.order_by("-waiting", "-reviews", "name")[:10]]
