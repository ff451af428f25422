"""What a customer can do about a review: vote on it, report it, or appeal against what happened to their own."""

from django.core.exceptions import ValidationError
from django.db import transaction

from reviews.models import Appeal, Queue, Reason, Report, Review, State, Vote
from reviews.models.responses import MAX_MESSAGE
from reviews.states import locked, move
from reviews.writing import ReviewRefused, check_not_barred
from shop.models import User


@transaction.atomic
def vote_on_review(*, review: Review, voter: User, helpful: bool) -> Review:
    """Each person has one vote, which they can change."""
    review = _someone_elses(review, voter)
    Vote.objects.update_or_create(review=review, voter=voter, defaults={"is_helpful": helpful})
    return _recount_votes(review)


@transaction.atomic
def withdraw_vote(*, review: Review, voter: User) -> Review:
    review = locked(review.pk)
    Vote.objects.filter(review=review, voter=voter).delete()
    return _recount_votes(review)


def _recount_votes(review: Review) -> Review:
    review.unhelpful_votes = review.votes.filter(is_helpful=False).count()
    review.helpful_votes = review.votes.count() - 2 * review.unhelpful_votes
    review.save(update_fields=["helpful_votes", "unhelpful_votes"])
    return review


@transaction.atomic
def report_review(*, review: Review, reporter: User, reason: str) -> None:
    """Ask a moderator to look. However many people report a review, it stays up until one decides."""
    if reason not in Reason.values:
        raise ValidationError("Choose a reason from the list.")
    review = _someone_elses(review, reporter)
    if Report.objects.get_or_create(review=review, reporter=reporter, defaults={"reason": reason})[1]:
        review.open_reports += 1
        move(review, State.PUBLISHED)


@transaction.atomic
def appeal_review(*, review: Review, author: User, message: str = "") -> Appeal:
    review = locked(review.pk)
    if review.author_id != author.pk:
        raise ReviewRefused("Only its author can appeal for a review.")
    if review.state not in (State.HELD, State.REJECTED):
        raise ReviewRefused("Only a review that is held or rejected can be appealed.")
    if len(message) > MAX_MESSAGE:
        raise ValidationError(f"An appeal can be at most {MAX_MESSAGE:,} characters long.")
    appeal, is_new = Appeal.objects.get_or_create(
        review=review, revision=review.revision, defaults={"message": message}
    )
    if not is_new:
        raise ReviewRefused("You have already appealed for this review.")
    move(review, review.state, queue=Queue.APPEALED, queued_at=review.queued_at)
    return appeal


def _someone_elses(review: Review, customer: User) -> Review:
    check_not_barred(customer)
    review = locked(review.pk)
    if review.state != State.PUBLISHED:
        raise ReviewRefused("This review is not published.")
    if review.author_id == customer.pk:
        raise ReviewRefused("This is your own review.")
    return review
