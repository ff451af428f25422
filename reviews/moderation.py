"""What a moderator can do. The model only ever holds a review; a person rejects it."""

from collections.abc import Iterable, Mapping
from uuid import UUID, uuid4

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.utils import timezone

from reviews import notices
from reviews.models import Appeal, Bar, Decision, Queue, Reason, Reply, Report, Review, State
from reviews.models.responses import MAX_MESSAGE
from reviews.signals import reviews_decided
from reviews.states import locked, move
from shop.models import User

Action = Decision.Action
MOST_AT_ONCE = 5_000


class Conflict(Exception):
    """The review is no longer what the moderator was looking at. The message says what happened."""


@transaction.atomic
def decide_reviews(*, stamps: Mapping[int, str], moderator: User, action: str, reason: str = "") -> list[Decision]:
    """Decide all of these reviews or none. Each id comes with the stamp that the review had when it was shown."""
    _check(moderator)
    if action not in (Action.APPROVE, Action.REJECT):
        raise ValidationError("Choose whether to approve or reject.")
    if action == Action.REJECT and reason not in Reason.values:
        raise ValidationError("Choose a reason from the list.")
    if not 0 < len(stamps) <= MOST_AT_ONCE:
        raise ValidationError(f"Choose from 1 to {MOST_AT_ONCE:,} reviews.")
    reviews, batch = _all_locked(stamps), uuid4()
    if len(reviews) < len(stamps):
        raise Conflict("There is no such review.")
    for review in reviews:
        _refuse_if_changed(review, stamps[review.pk], action)
    decisions = [_decide(review, moderator, action, reason * (action == Action.REJECT), batch) for review in reviews]
    reviews_decided.send(Review, review_ids=list(stamps))
    return decisions


def _refuse_if_changed(review: Review, stamp: str, action: str) -> None:
    standing = review.decision if review.is_decided else None
    if review.state == State.DELETED:
        raise Conflict("The author has deleted this review.")
    if stamp.partition(".")[0] != str(review.revision):
        raise Conflict("The author has edited this review since you opened it.")
    if stamp + "a" == review.stamp:
        raise Conflict("The author has appealed since you opened it.")
    if standing and (stamp != review.stamp or (standing.action == action and not review.queue)):
        raise Conflict(f"{standing.moderator} has already {standing.get_action_display().lower()} it.")
    if stamp != review.stamp:
        raise Conflict("The decision on this review has been undone since you opened it.")


def _decide(review: Review, moderator: User, action: str, reason: str, batch: UUID) -> Decision:
    decision = _log(review, moderator, action, reason=reason, batch=batch, previous_id=review.decision_id)
    if review.open_reports:
        Report.objects.filter(review=review, answer=None).update(answer=decision)
    if review.queue == Queue.APPEALED:
        Appeal.objects.filter(review=review, answer=None).update(answer=decision)
    review.decision, review.open_reports = decision, 0
    move(review, State.PUBLISHED if action == Action.APPROVE else State.REJECTED)
    notices.tell_decided(review, decision)
    return decision


@transaction.atomic
def undo_decisions(*, batch: UUID, moderator: User) -> list[Decision]:
    """Take back what was decided in one action, except where a later decision has replaced it."""
    _check(moderator)
    made = Decision.objects.filter(batch=batch, action__in=[Action.APPROVE, Action.REJECT]).in_bulk()
    reviews = [r for r in _all_locked({d.review_id for d in made.values()}) if r.decision_id in made]
    if not reviews:
        raise Conflict("That decision has already been undone or replaced.")
    undoing = uuid4()
    undone = [_undo(review, made[review.decision_id or 0], moderator, undoing) for review in reviews]
    reviews_decided.send(Review, review_ids=[review.pk for review in reviews])
    return undone


def _undo(review: Review, decision: Decision, moderator: User, batch: UUID) -> Decision:
    entry = _log(review, moderator, Action.UNDO, batch=batch, previous_id=decision.pk)
    review.decision = decision.previous
    review.open_reports += decision.reports.update(answer=None)
    decision.appeals.update(answer=None)
    if review.state == State.DELETED or review.revision != decision.revision:
        move(review, review.state, queue=review.queue)  # its author has moved on, so only the label goes
    else:
        is_down = decision.from_state in (State.HELD, State.REJECTED)
        open_appeal = review.appeals.filter(revision=review.revision, answer=None)
        if not is_down:
            open_appeal.delete()  # what it was against is gone, and it would use up the author's one appeal
        queue = Queue.APPEALED if is_down and open_appeal.exists() else decision.from_queue
        move(review, decision.from_state, queue=queue, queued_at=decision.from_queued_at)
    notices.tell_undone(review, decision)
    return entry


@transaction.atomic
def reply_to_review(*, review: Review, moderator: User, text: str) -> None:
    """Answer in public, in the shop's name. An empty text withdraws the reply."""
    _check(moderator)
    review, text = locked(review.pk), text.strip()
    if len(text) > MAX_MESSAGE:
        raise ValidationError(f"A reply can be at most {MAX_MESSAGE:,} characters long.")
    if review.state == State.DELETED:
        raise Conflict("The author has deleted this review.")
    if text:
        Reply.objects.update_or_create(review=review, defaults={"text": text, "created_at": timezone.now()})
    if text or Reply.objects.filter(review=review).delete()[0]:
        _log(review, moderator, Action.REPLY if text else Action.UNREPLY)


@transaction.atomic
def set_author_barred(*, review: Review, moderator: User, barred: bool) -> None:
    """Bar the review's author from reviewing, or lift that. Their reviews stay as they are."""
    _check(moderator)
    review = locked(review.pk)
    if barred:
        changed = Bar.objects.get_or_create(customer_id=review.author_id)[1]
    else:
        changed = Bar.objects.filter(customer=review.author_id).delete()[0] > 0
    if changed:
        _log(review, moderator, Action.BAR if barred else Action.UNBAR)


def _check(moderator: User) -> None:
    if not moderator.has_perm("reviews.moderate"):
        raise PermissionDenied("Only moderators can decide on reviews.")


def _all_locked(review_ids: Iterable[int]) -> list[Review]:
    """Reviews are locked by id and their ratings then by product, so that two moderators cannot deadlock."""
    reviews = Review.objects.filter(pk__in=list(review_ids)).select_for_update().order_by("pk")
    return sorted(reviews.prefetch_related("author", "product", "decision"), key=lambda review: review.product_id)


def _log(review: Review, moderator: User, action: str, **fields: object) -> Decision:
    return Decision.objects.create(
        review=review,
        revision=review.revision,
        moderator=moderator,
        action=action,
        from_state=review.state,
        from_queue=review.queue,
        from_queued_at=review.queued_at,
        **fields,
    )
