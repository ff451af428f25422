"""Telling authors what happened to their reviews, and never which signals counted."""

from datetime import timedelta
from uuid import uuid4

from reviews.models import Decision, Queue, Review, State
from shop.mail import cancel_mail, queue_mail

TIME_TO_UNDO = timedelta(minutes=2)


def tell_held(review: Review) -> None:
    _tell(review, f"review {review.pk}.{review.revision} held")


def tell_decided(review: Review, decision: Decision) -> None:
    if _is_news(decision):
        _tell(review, f"decision {decision.pk}", delay=TIME_TO_UNDO, appealed=decision.from_queue == Queue.APPEALED)


def tell_undone(review: Review, decision: Decision) -> None:
    if _is_news(decision) and not cancel_mail([f"decision {decision.pk}"]) and review.revision == decision.revision:
        _tell(review, f"undo {uuid4()}", corrected=True)


def _is_news(decision: Decision) -> bool:
    """An approval is news only if the review was down."""
    return decision.is_rejection or decision.from_state in (State.HELD, State.REJECTED)


def _tell(review: Review, key: str, *, delay: timedelta = timedelta(), **context: bool) -> None:
    author = review.author
    can_sign_in = author.is_active and author.has_usable_password()
    if can_sign_in and not review.imported_from and review.state in (State.HELD, State.REJECTED, State.PUBLISHED):
        template = f"review_{review.state}"
        queue_mail(key=key, to=author, template=template, context={"review": review, **context}, delay=delay)
