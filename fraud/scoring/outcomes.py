"""The policy: what a verdict does to its review. It reads the score and never the stars."""

import random

from django.db import transaction
from django.utils import timezone
from scipy.special import expit

from fraud.core.hindsight import own_doing
from fraud.core.naive_bayes import Model
from fraud.models import Assessment, Policy, Verdict
from reviews.models import Queue, Review, State
from reviews.notices import tell_held
from reviews.states import locked, mark_usefulness, move

WORTH_RECORDING = 0.25  # log-odds, in any one feature
draw = random.SystemRandom().random


@transaction.atomic
def record(verdict: Verdict, model: Model, policy: Policy) -> None:
    review = locked(verdict.review_id)
    if review.revision != verdict.revision or review.state == State.DELETED:
        return
    mark_usefulness(review, low_information="low_information" in verdict.flags)
    if review.is_decided:
        return
    if review.state == State.PENDING:
        _first(review, verdict, policy)
    else:
        _again(review, verdict, model, policy)


def record_imported(verdicts: list[Verdict], policy: Policy) -> int:
    """First verdicts, which change no state. Returns how many published suspects now wait for a second look."""
    Verdict.objects.bulk_create(verdicts)
    Assessment.objects.bulk_create(
        Assessment(review_id=verdict.review_id, verdict_id=verdict.pk, probability=verdict.probability)
        for verdict in verdicts
    )
    thin = [verdict.review_id for verdict in verdicts if "low_information" in verdict.flags]
    Review.objects.filter(pk__in=thin).update(is_low_information=True)
    suspects = [verdict.review_id for verdict in verdicts if verdict.probability >= policy.threshold]
    published = Review.objects.filter(pk__in=suspects, state=State.PUBLISHED)
    return published.update(queue=Queue.SECOND_LOOK, queued_at=timezone.now())


def _first(review: Review, verdict: Verdict, policy: Policy) -> None:
    # Rewording a rejected review takes it back to a person, never past one.
    held = verdict.probability >= policy.threshold or (review.decision is not None and review.decision.is_rejection)
    sampled = not held and draw() < policy.spot_check_rate
    _append(verdict, sampled_at_rate=policy.spot_check_rate if sampled else None)
    move(review, State.HELD if held else State.PUBLISHED, queue=Queue.SPOT_CHECK if sampled else "")
    if held:
        tell_held(review)


def _again(review: Review, verdict: Verdict, model: Model, policy: Policy) -> None:
    verdicts = review.verdicts.filter(revision=review.revision)
    if not (latest := verdicts.order_by("pk").last()) or not _differs(latest, verdict, policy):
        return
    _append(verdict)
    if review.state != State.PUBLISHED or verdict.probability < policy.threshold:
        return
    then = verdicts.order_by("pk").values_list("measurements", flat=True)[0]
    # Its readers have seen an imported review for years, so only a person takes one down.
    if not review.imported_from and expit(own_doing(model, then, verdict.measurements)) >= policy.threshold:
        move(review, State.HELD)
        tell_held(review)
    elif review.queue in ("", Queue.SPOT_CHECK):
        move(review, State.PUBLISHED, queue=Queue.SECOND_LOOK)


def _differs(old: Verdict, new: Verdict, policy: Policy) -> bool:
    was = {feature["feature"]: feature["contribution"] for feature in old.evidence}
    return (
        old.flags != new.flags
        or old.reasons != new.reasons
        or (old.probability >= policy.threshold) != (new.probability >= policy.threshold)
        or any(abs(now["contribution"] - was.get(now["feature"], 0)) >= WORTH_RECORDING for now in new.evidence)
    )


def _append(verdict: Verdict, **fields: float | None) -> None:
    verdict.save()
    assessment = Assessment(review_id=verdict.review_id, verdict=verdict, probability=verdict.probability, **fields)
    changed = ["verdict", "probability", *fields]
    Assessment.objects.bulk_create([assessment], update_conflicts=True, unique_fields=["review"], update_fields=changed)
