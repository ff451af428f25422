import pytest

from fraud import grouping
from fraud.grouping import refresh_groups
from fraud.models import Assessment, Group, Membership
from fraud.scoring.reviews import rescore_stale, score_pending
from reviews.models import Review, State
from reviews.writing import edit_review
from tests.factories import make_customer, make_product, post_review
from tests.fraud.shops import contribution, new_accounts, states

pytestmark = pytest.mark.django_db


def ring_reviews(products, accounts, device="one laptop"):
    authors = [make_customer() for _ in range(accounts)]
    return [post_review(product, author=author, stars=5, device=device) for author in authors for product in products]


def members(group):
    return set(group.memberships.values_list("review", flat=True))


def test_an_empty_shop_has_no_groups():
    assert refresh_groups() == []


def test_a_ring_is_stored_with_its_evidence_and_feeds_the_verdict():
    products = [make_product() for _ in range(3)]
    bystander, ring = post_review(products[0], stars=5), ring_reviews(products, 6)
    score_pending()
    before = contribution(ring[-1], "Ring")
    [group] = refresh_groups()
    assert (group.kind, members(group)) == ("ring", {review.pk for review in ring})
    assert group.evidence[0].startswith("6 accounts left 18 like ratings on 3 products")
    assert "6 of them share a device" in group.evidence
    rescore_stale()
    assert contribution(ring[-1], "Ring") > before + 1
    assert "ring" in Assessment.objects.get(pk=ring[-1].pk).verdict.flags
    assert states([bystander, *ring[3:]]) == [State.PUBLISHED] + [State.HELD] * 15
    # Anyone can be followed, so the first account's three may stay up, but a moderator sees them.
    assert set(Review.objects.exclude(queue="")) == set(ring)


def test_thirteen_blank_one_star_ratings_from_new_accounts_are_one_burst():
    product = make_product()
    attack = [post_review(product, author=author, stars=1) for author in new_accounts(13)]
    [group] = refresh_groups()
    assert (group.kind, members(group)) == ("burst", {review.pk for review in attack})
    assert "13 have no text" in group.evidence


def test_a_group_keeps_its_id_as_it_grows():
    products = [make_product() for _ in range(3)]
    ring_reviews(products, 6)
    [group] = refresh_groups()
    ring_reviews(products, 2)
    assert refresh_groups() == []
    grown = Group.objects.get(kind="ring")
    assert (grown.pk, len(members(grown))) == (group.pk, 24)
    assert grown.evidence[0].startswith("8 accounts")


def test_a_group_that_no_longer_holds_is_dropped_and_its_reviews_rescored():
    ring = ring_reviews([make_product()], 5)
    refresh_groups()
    score_pending()
    assert "ring" in Assessment.objects.get(pk=ring[0].pk).verdict.flags
    for review in ring[2:4]:
        edit_review(review=review, author=review.author, stars=1)
    refresh_groups()
    rescore_stale()
    assert not Group.objects.filter(kind="ring").exists()
    assert "ring" not in Assessment.objects.get(pk=ring[0].pk).verdict.flags


def test_an_unrelated_review_leaves_a_groups_reviews_alone():
    ring_reviews([make_product() for _ in range(3)], 6)
    refresh_groups()
    score_pending()
    before = set(Membership.objects.values_list("pk", flat=True))
    post_review(make_product())
    refresh_groups()
    assert set(Membership.objects.values_list("pk", flat=True)) == before
    assert not Assessment.objects.filter(is_stale=True).exists()


def test_the_search_reads_no_reviews_until_one_is_posted_or_edited(monkeypatch, django_assert_num_queries):
    searches = []
    monkeypatch.setattr(grouping, "find_groups", lambda history: searches.append(len(history)) or [])
    review = post_review(make_product())
    refresh_groups()
    with django_assert_num_queries(3):
        refresh_groups()
    edit_review(review=review, author=review.author, stars=1)
    refresh_groups()
    post_review(make_product())
    refresh_groups()
    refresh_groups()
    assert searches == [1, 1, 2]
