from datetime import timedelta

import pytest
from django.utils import timezone

from fraud import alerts, errands
from fraud.models import Group, Membership
from fraud.slow_tasks import groups
from reviews.models import Review
from reviews.moderation import decide_reviews, undo_decisions
from reviews.responding import appeal_review
from shop.models import Mail
from tests.factories import ago, make_customer, make_moderator, make_product, post_review
from tests.fraud.shops import new_accounts
from tests.fraud.test_campaign_view import held_group, url

pytestmark = pytest.mark.django_db


def attack(product, size):
    for author in new_accounts(size):
        post_review(product, author=author, stars=1)


def test_each_active_moderator_hears_once_of_a_campaign_however_it_grows():
    moderators, gone, product = [make_moderator(), make_moderator()], make_moderator(), make_product()
    gone.is_active = False
    gone.save()
    make_customer(is_staff=True)
    for size in (13, 3):
        attack(product, size)
        groups.find_groups()
    assert sorted(Mail.objects.values_list("to", flat=True)) == sorted(m.email for m in moderators)
    assert Mail.objects.first().subject.startswith("A burst of 13 reviews")
    assert url(Group.objects.get()) in Mail.objects.first().body


def test_a_campaign_that_ended_long_ago_is_found_and_not_announced():
    make_moderator()
    product = make_product()
    for _ in range(13):
        author = make_customer(joined_at=ago(days=40))
        Review.objects.create(product=product, author=author, stars=1, created_at=ago(days=40))
    groups.find_groups()
    assert (Group.objects.count(), Mail.objects.count()) == (1, 0)


def test_a_burst_within_a_ring_is_one_email():
    make_moderator()
    _, reviews = held_group(9)
    inner = Group.objects.create(kind="burst", evidence=[])
    Membership.objects.bulk_create(Membership(group=inner, review=review, part={}) for review in reviews[:5])
    alerts.announce_campaigns()
    assert "9 reviews" in Mail.objects.get().subject


def test_overdue_reviews_bring_one_digest_a_day(monkeypatch):
    make_moderator()
    _, reviews = held_group(3)
    Review.objects.update(queued_at=ago(hours=47))
    errands.remind_moderators()
    assert not Mail.objects.exists()
    Review.objects.exclude(pk=reviews[0].pk).update(queued_at=ago(hours=49))
    errands.remind_moderators()
    errands.remind_moderators()
    assert Mail.objects.get().subject.startswith("2 held reviews have waited")
    tomorrow = timezone.now() + timedelta(days=1)
    monkeypatch.setattr(timezone, "now", lambda: tomorrow)
    errands.remind_moderators()
    assert Mail.objects.count() == 2


@pytest.mark.parametrize("rejected_by_mistake", [False, True])
def test_an_appeal_does_not_restart_the_wait(rejected_by_mistake):
    moderator, (_, [review]) = make_moderator(), held_group(1)
    Review.objects.update(queued_at=ago(hours=49))
    if rejected_by_mistake:
        stamps = {review.pk: review.stamp}
        [mistake] = decide_reviews(stamps=stamps, moderator=moderator, action="reject", reason="fake")
    appeal_review(review=review, author=review.author)
    if rejected_by_mistake:
        undo_decisions(batch=mistake.batch, moderator=moderator)
    assert [(late.pk, late.queue) for late in alerts.overdue_reviews()] == [(review.pk, "appealed")]
