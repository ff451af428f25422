"""What a moderator can do. The model only ever holds a review; a person rejects it."""

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction

from reviews.models import Decision, Reason, Review, State
from reviews.signals import reviews_decided
from reviews.states import locked, move
from shop.models import User


class Conflict(Exception):
    """The review is no longer what the moderator was looking at. The message says what happened."""


def approve_review(*, review: Review, moderator: User) -> Decision:
    return _decide(review, moderator, Decision.Action.APPROVE, "")


def reject_review(*, review: Review, moderator: User, reason: str) -> Decision:
    if reason not in Reason.values:
        raise ValidationError("Choose a reason from the list.")
    return _decide(review, moderator, Decision.Action.REJECT, reason)


@transaction.atomic
def _decide(seen: Review, moderator: User, action: str, reason: str) -> Decision:
    if not moderator.has_perm("reviews.moderate"):
        raise PermissionDenied("Only moderators can decide on reviews.")
    review = locked(seen.pk)
    if review.state == State.DELETED:
        raise Conflict("The author has deleted this review.")
    if review.revision != seen.revision:
        raise Conflict("The author has edited this review since you opened it.")
    if review.decision and review.is_decided:
        raise Conflict(f"{review.decision.moderator} has already {review.decision.get_action_display().lower()} it.")
    review.decision = Decision.objects.create(
        review=review,
        revision=review.revision,
        moderator=moderator,
        action=action,
        reason=reason,
        from_state=review.state,
        from_queue=review.queue,
    )
    move(review, State.PUBLISHED if action == Decision.Action.APPROVE else State.REJECTED)
    reviews_decided.send(Review, review_ids=[review.pk])
    return review.decision
