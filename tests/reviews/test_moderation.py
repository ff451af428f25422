from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core import mail
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import connections
from django.utils import timezone

from fraud.learning import standing_labels
from fraud.models import Policy
from fraud.scoring.reviews import score_pending
from reviews.models import Decision, Queue, Rating, Review, State
from reviews.moderation import Conflict, decide_reviews, reply_to_review, set_author_barred, undo_decisions
from reviews.responding import appeal_review, report_review, vote_on_review
from reviews.writing import ReviewRefused, delete_review, edit_review, submit_review
from shop.mail import send_due_mail
from shop.models import Mail
from tests.factories import approve_review, make_customer, make_moderator, make_product, post_review, reject_review

pytestmark = pytest.mark.django_db
ADVERT = "Cheap watches! Visit www.cheap-watches.example.com now and message me on WhatsApp +44 7700 900123"


def scored(product=None, **fields):
    review = post_review(product or make_product(), **fields)
    score_pending()
    return fresh(review)


def fresh(review):
    return Review.objects.get(pk=review.pk)


def delivered():
    Mail.objects.exclude(due_at=None).update(due_at=timezone.now())
    send_due_mail()
    return mail.outbox


def labels():
    return standing_labels(Policy.current())[0].fake.tolist()


def test_undo_restores_the_state_the_average_and_the_label():
    review, moderator = scored(stars=2), make_moderator()
    decision = reject_review(review=review, moderator=moderator, reason="fake")
    assert (Rating.objects.get().average, labels()) == (None, [1])
    undo_decisions(batch=decision.batch, moderator=moderator)
    assert (fresh(review).state, Rating.objects.get().average, labels()) == (State.PUBLISHED, 2, [])
    assert list(Decision.objects.order_by("pk").values_list("action", flat=True)) == ["reject", "undo"]
    assert delivered() == []
    with pytest.raises(Conflict, match="already been undone"):
        undo_decisions(batch=decision.batch, moderator=moderator)


def test_undoing_an_overturned_decision_brings_back_the_first():
    review, moderator = scored(), make_moderator()
    first = reject_review(review=review, moderator=moderator, reason="fake")
    second = approve_review(review=fresh(review), moderator=moderator)
    undo_decisions(batch=second.batch, moderator=moderator)
    assert (fresh(review).state, fresh(review).decision, labels()) == (State.REJECTED, first, [1])


def test_undoing_a_rejection_ends_its_appeal_and_leaves_the_right_to_another(client):
    review, moderator = scored(), make_moderator()
    mistake = reject_review(review=review, moderator=moderator, reason="fake")
    appeal_review(review=review, author=review.author)
    undo_decisions(batch=mistake.batch, moderator=moderator)
    client.force_login(review.author)
    assert "waiting for a moderator" not in client.get(f"/reviews/{review.pk}/").text
    reject_review(review=fresh(review), moderator=moderator, reason="abusive")
    appeal_review(review=review, author=review.author)
    assert fresh(review).queue == Queue.APPEALED


def test_an_author_who_was_already_told_hears_of_the_undo():
    review, moderator = scored(), make_moderator()
    decision = reject_review(review=review, moderator=moderator, reason="abusive")
    assert "No automated check" in delivered()[0].body
    undo_decisions(batch=decision.batch, moderator=moderator)
    assert "was a mistake" in delivered()[1].body


@pytest.mark.django_db(transaction=True)
def test_of_two_moderators_at_once_one_decides_and_the_other_is_told():
    review, moderators = scored(), [make_moderator(), make_moderator()]

    def reject(moderator):
        try:
            reject_review(review=review, moderator=moderator, reason="fake")
        except Conflict as conflict:
            return str(conflict)
        finally:
            connections.close_all()

    with ThreadPoolExecutor(2) as pool:
        [told] = filter(None, pool.map(reject, moderators))
    assert told == f"{Decision.objects.get().moderator} has already rejected it."
    assert len(delivered()) == 1


def test_an_edit_is_scored_again_and_its_old_revision_cannot_be_approved():
    review = scored()
    approve_review(review=review, moderator=make_moderator())
    seen = fresh(review)
    edit_review(review=review, author=review.author, stars=5, text=ADVERT)
    score_pending()
    with pytest.raises(Conflict, match="edited"):
        approve_review(review=seen, moderator=make_moderator())
    assert fresh(review).state == State.HELD


def test_a_bulk_decision_is_all_or_nothing_and_cannot_be_replayed():
    reviews, moderator = [scored() for _ in range(3)], make_moderator()
    stamps = {review.pk: review.stamp for review in reviews}
    approve_review(review=reviews[2], moderator=moderator)
    with pytest.raises(Conflict):
        decide_reviews(stamps=stamps, moderator=moderator, action="reject", reason="campaign")
    with pytest.raises(ValidationError):
        decide_reviews(stamps={}, moderator=moderator, action="reject", reason="campaign")
    del stamps[reviews[2].pk]
    assert len(decide_reviews(stamps=stamps, moderator=moderator, action="reject", reason="campaign")) == 2
    with pytest.raises(Conflict):
        decide_reviews(stamps=stamps, moderator=moderator, action="reject", reason="campaign")
    assert Decision.objects.count() == 3


def test_five_reports_make_one_case_and_take_nothing_down():
    review, moderator = scored(), make_moderator()
    for reporter in [make_customer() for _ in range(5)] * 2:
        report_review(review=review, reporter=reporter, reason="fake")
    assert list(Review.objects.values_list("state", "queue", "open_reports")) == [("published", "reported", 5)]
    decision = approve_review(review=fresh(review), moderator=moderator)
    assert fresh(review).queue == ""
    undo_decisions(batch=decision.batch, moderator=moderator)
    assert (fresh(review).queue, fresh(review).open_reports) == (Queue.REPORTED, 5)


def test_deleting_and_posting_again_does_not_shake_off_a_network_or_device():
    first = scored(ip="8.8.8.8", device="phone")
    delete_review(review=first, author=first.author)
    again = submit_review(author=first.author, product=first.product, stars=5, ip="1.1.1.1", device="laptop")
    assert (again.network, again.device) == (first.network, first.device)


def test_an_edit_does_not_shake_off_a_report():
    review = scored()
    report_review(review=review, reporter=make_customer(), reason="abusive")
    edit_review(review=review, author=review.author, stars=3)
    score_pending()
    assert fresh(review).queue == Queue.REPORTED


def test_a_held_author_is_told_without_the_signals_and_can_appeal_once():
    review = scored(text=ADVERT)
    [notice] = delivered()
    assert "automated check" in notice.body
    assert f"/reviews/{review.pk}/appeal/" in notice.body
    assert not any(reason.rstrip(".") in notice.body for reason in review.assessment.verdict.reasons)
    with pytest.raises(ReviewRefused):
        appeal_review(review=review, author=make_customer())
    appeal_review(review=review, author=review.author, message="I meant well")
    with pytest.raises(Conflict, match="has appealed since"):
        reject_review(review=review, moderator=make_moderator(), reason="spam")
    reject_review(review=fresh(review), moderator=make_moderator(), reason="spam")
    assert "was not upheld" in delivered()[1].subject
    assert "An automated check brought it" in mail.outbox[1].body
    with pytest.raises(ReviewRefused, match="already appealed"):
        appeal_review(review=review, author=review.author)


def test_a_barred_account_cannot_write_edit_or_vote_until_the_bar_is_lifted():
    review, other, moderator = scored(), scored(), make_moderator()
    set_author_barred(review=review, moderator=moderator, barred=True)
    for attempt in (
        lambda: post_review(make_product(), author=review.author),
        lambda: edit_review(review=review, author=review.author, stars=1),
        lambda: vote_on_review(review=other, voter=review.author, helpful=True),
    ):
        with pytest.raises(ReviewRefused, match="barred"):
            attempt()
    set_author_barred(review=review, moderator=moderator, barred=False)
    assert edit_review(review=review, author=review.author, stars=1).stars == 1


def test_staff_can_reply_and_cannot_change_the_review():
    review, admin = scored(), make_customer(is_staff=True, is_superuser=True)
    reply_to_review(review=review, moderator=admin, text="Thank you")
    assert fresh(review).reply.text == "Thank you"
    with pytest.raises(ReviewRefused):
        edit_review(review=review, author=admin, stars=5)
    with pytest.raises(PermissionDenied):
        reply_to_review(review=review, moderator=review.author, text="Me again")
