"""The one place where a review changes state, so that ratings cannot drift from the reviews they count."""

from datetime import datetime

from django.db.models import F
from django.utils import timezone

from reviews.models import Queue, Rating, Review, State


def locked(review_id: int) -> Review:
    return Review.objects.select_for_update().get(pk=review_id)


def move(review: Review, state: str, *, queue: str = "", queued_at: datetime | None = None) -> None:
    """Save `review` in `state`. The caller holds its lock, and changes its stars only while it is unpublished."""
    step = (state == State.PUBLISHED) - (review.state == State.PUBLISHED)
    if step:
        _count(review, step)
    if state == State.HELD:
        queue = queue or Queue.HELD
    if state == State.PUBLISHED and review.open_reports:
        queue = Queue.REPORTED
    if queued_at or queue != review.queue:
        review.queued_at = (queued_at or timezone.now()) if queue else None
    review.state, review.queue = state, queue
    review.save(update_fields=["state", "queue", "queued_at", "decision", "open_reports"])


def mark_usefulness(review: Review, *, low_information: bool) -> None:
    if review.is_low_information != low_information:
        review.is_low_information = low_information
        review.save(update_fields=["is_low_information"])


def totals_counting(review: Review) -> list[str]:
    """The fields of its product's Rating that a published review adds one to."""
    return ["reviews", f"stars_{review.stars}"] if review.stars else ["reviews"]


def _count(review: Review, step: int) -> None:
    rating = Rating.objects.filter(pk=review.product_id)
    change = {total: F(total) + step for total in totals_counting(review)}
    if not rating.update(**change):
        Rating.objects.get_or_create(product_id=review.product_id)
        rating.update(**change)
