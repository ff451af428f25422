"""Everything that a moderator reads before deciding on one review. Each list has a limit."""

from collections.abc import Collection
from typing import Any

from django.db.models import Count

from fraud.admin.timeline import rating_timeline
from fraud.models.verdicts import current_verdict
from reviews.models import Reason, Review, State
from reviews.models.responses import MAX_MESSAGE

LISTED = 8
CASES = Review.objects.select_related(
    "author__bar", "product", "order", "reply", "assessment__verdict", "decision__moderator"
)
# The first of these that a review has gives the suggested reason.
FLAG_REASONS = {"advert": Reason.SPAM, "gibberish": Reason.SPAM, "duplicate": Reason.COPIED, "ring": Reason.CAMPAIGN}


def case_file(review: Review) -> dict[str, Any]:
    verdict = current_verdict(review)
    likeness = dict(verdict.copies[:LISTED] if verdict else ())
    copies = Review.objects.filter(pk__in=likeness).exclude(state=State.DELETED).select_related("author", "product")
    tally = review.reports.filter(answer=None).values_list("reason").annotate(n=Count("pk")).order_by("-n", "reason")
    reports = [(Reason(reason), count) for reason, count in tally]
    campaigns = [membership.group for membership in review.memberships.select_related("group")[:LISTED]]
    others = review.author.reviews.exclude(pk=review.pk).exclude(state=State.DELETED).select_related("product")
    standing = review.decision if review.is_decided else None
    if standing and standing.is_rejection:
        suggested = Reason(standing.reason)
    else:
        suggested = reports[0][0] if reports else _reason_for(verdict.flags if verdict else (), bool(campaigns))
    is_open = bool(review.queue) or standing is None
    return {
        "review": review,
        "verdict": verdict,
        "standing": standing,
        "can_approve": is_open or review.state == State.REJECTED,
        "can_reject": is_open or review.state != State.REJECTED,
        "reasons": Reason.choices,
        "suggested": suggested,
        "reports": reports,
        "appeal": review.appeals.filter(revision=review.revision).first(),
        "campaigns": campaigns,
        "copies": sorted(((copy, likeness[copy.pk]) for copy in copies), key=lambda pair: -pair[1]),
        "history": others.order_by("-created_at", "-pk")[:LISTED],
        "names": review.author.name_changes.order_by("-changed_at")[:LISTED],
        "log": review.decisions.select_related("moderator").order_by("-pk")[:LISTED],
        "timeline": rating_timeline(review),
        "longest_reply": MAX_MESSAGE,
    }


def _reason_for(flags: Collection[str], in_campaign: bool) -> Reason:
    flagged = (reason for flag, reason in FLAG_REASONS.items() if flag in flags)
    return next(flagged, Reason.CAMPAIGN if in_campaign else Reason.FAKE)
