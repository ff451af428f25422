"""Where a review is scored, and its verdict turned into a state. Safe to repeat."""

import logging
import math
from collections.abc import Callable, Collection
from datetime import timedelta

from django.db import transaction
from django.db.models.functions import Coalesce
from django.utils import timezone

from fraud.core.features import measure
from fraud.core.shipping import shipped_model
from fraud.core.verdicts import Scores
from fraud.fingerprints import index_text
from fraud.models import Assessment, Policy, Verdict
from fraud.slices import load_slice
from reviews.models import Review, State
from reviews.states import locked, move

logger = logging.getLogger(__name__)
BATCH = 50


def score_pending(*, older_than: timedelta = timedelta(), advance: Callable[[int, int], None] | None = None) -> int:
    """Score every review that still waits for a verdict, and return how many got one."""
    waiting = Review.objects.alias(written_at=Coalesce("edited_at", "created_at")).filter(state=State.PENDING)
    if older_than:
        waiting = waiting.exclude(written_at__range=(timezone.now() - older_than, timezone.now()))
    ids, scored = list(waiting.order_by("product", "created_at").values_list("pk", flat=True)), 0
    # All texts are indexed first, so that copies see each other whichever is scored first.
    for review_id in ids:
        index_text(review_id)
    for start in range(0, len(ids), BATCH):
        scored += _score_what_can_be(ids[start : start + BATCH])
        if advance:
            advance(min(start + BATCH, len(ids)), len(ids))
    return scored


def _score_what_can_be(ids: list[int]) -> int:
    """One review that breaks the scorer must not keep the rest of its batch waiting."""
    try:
        return score_reviews(ids)
    except Exception:
        if len(ids) > 1:
            return sum(_score_what_can_be([review_id]) for review_id in ids)
        logger.exception("Review %s could not be scored", ids[0])
        return 0


def score_reviews(ids: Collection[int]) -> int:
    reviews = list(Review.objects.filter(pk__in=ids, state=State.PENDING))
    if not reviews:
        return 0
    view, _ = load_slice(reviews)
    scores, policy = Scores(shipped_model(), measure(view)), Policy.current()
    for row, (review, flags, reasons) in enumerate(zip(reviews, scores.flags(), scores.reasons(), strict=True)):
        measured = {name: values[row].item() for name, values in scores.measurements.items()}
        verdict = Verdict(
            review=review,
            revision=review.revision,
            model_version="shipped",
            probability=scores.probability[row].item(),
            base=scores.model.base,
            evidence=scores.evidence(row),
            measurements={name: value for name, value in measured.items() if not math.isnan(value)},
            reasons=reasons,
            flags=flags,
        )
        _record(verdict, policy)
    return len(reviews)


@transaction.atomic
def _record(verdict: Verdict, policy: Policy) -> None:
    review = locked(verdict.review_id)
    if review.revision != verdict.revision or review.state != State.PENDING:
        return
    verdict.save()
    Assessment(review=review, verdict=verdict, probability=verdict.probability).save()
    # Rewording a rejected review takes it back to a person, never past one.
    was_rejected = review.decision is not None and review.decision.is_rejection
    move(review, State.HELD if was_rejected or verdict.probability >= policy.threshold else State.PUBLISHED)
