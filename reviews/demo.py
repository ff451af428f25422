"""The demo's votes, reply, report and appeal. They depend on verdicts, so the fixture cannot hold them."""

from typing import Any

from django.db import transaction
from django.dispatch import receiver

from reviews.models import Reason, Review, State, Vote
from reviews.moderation import reply_to_review
from reviews.responding import appeal_review, report_review, vote_on_review
from shop.models import User
from shop.signals import demo_prepared

REPLIES = {
    "Leaks at the weld": "Sorry about that. A weld should never leak: write to us and we will replace the kettle.",
    "Pole snapped": "That is a miserable night, and we are sorry. We can send a new pole and sleeve, or a refund.",
}
REPORTED = "Birthday present"
APPEAL = "I paid for this myself and wrote what I thought. Please look again."
LETTERS_A_VOTE = 45  # so that fuller reviews get more votes


@receiver(demo_prepared)
@transaction.atomic
def add_responses(*, moderator: User, **_: Any) -> None:
    if Vote.objects.exists():
        return
    published = Review.objects.filter(state=State.PUBLISHED).order_by("pk")
    readers = list(User.objects.filter(email__startswith="shopper").order_by("pk")[:10])
    for review in published.filter(author__email__startswith="shopper").exclude(author__in=readers):
        for reader in readers[1 : len(review.text) // LETTERS_A_VOTE]:
            vote_on_review(review=review, voter=reader, helpful=True)
    for review in published.filter(title__in=REPLIES):
        reply_to_review(review=review, moderator=moderator, text=REPLIES[review.title])
    if reported := published.filter(title=REPORTED).exclude(author=readers[0]).first():
        report_review(review=reported, reporter=readers[0], reason=Reason.OFF_TOPIC)
    if held := Review.objects.filter(state=State.HELD, order__isnull=False).order_by("pk").first():
        appeal_review(review=held, author=held.author, message=APPEAL)
