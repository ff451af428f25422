"""Whatever happens to reviews, in whatever order, every stored total equals a recount."""

from collections import Counter
from contextlib import suppress

import pytest
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from reviews import importing, moderation, responding, writing
from reviews.models import Decision, Rating, Review, State
from reviews.states import locked, move
from shop.privacy import erase_customer
from tests.factories import approve_review, make_customer, make_moderator, make_product, post_review, reject_review


def act(name, n, review, people, products, moderator):
    person = people[n % len(people)]
    if name == "post" or review is None:
        post_review(products[n % 2], author=person, stars=n % 5 + 1)
    elif name == "import":
        states = [State.PUBLISHED, State.HELD, State.REJECTED, State.PUBLISHED][: n % 4 + 1]
        brought = {"product": products[n % 2], "author": person, "stars": n % 6 or None, "imported_from": "Old shop"}
        importing.add_imported_reviews(reviews=[Review(state=state, **brought) for state in states])
    elif name == "score":
        if review.state == State.PENDING:
            move(locked(review.pk), State.PUBLISHED if n % 3 else State.HELD)
    elif name == "undo":
        if decision := Decision.objects.order_by("-pk")[n % 3 :].first():
            moderation.undo_decisions(batch=decision.batch, moderator=moderator)
    else:
        stamps = {r.pk: r.stamp for r in Review.objects.exclude(state=State.DELETED)}
        {
            "edit": lambda: writing.edit_review(review=review, author=review.author, stars=n % 5 + 1),
            "delete": lambda: writing.delete_review(review=review, author=review.author),
            "approve": lambda: approve_review(review=review, moderator=moderator),
            "reject": lambda: reject_review(review=review, moderator=moderator, reason="fake"),
            "bulk": lambda: stamps and moderation.decide_reviews(stamps=stamps, moderator=moderator, action="approve"),
            "vote": lambda: responding.vote_on_review(review=review, voter=person, helpful=n % 3 > 0),
            "report": lambda: responding.report_review(review=review, reporter=person, reason="fake"),
            "appeal": lambda: responding.appeal_review(review=review, author=review.author),
            "erase": lambda: erase_customer(customer=person),
        }[name]()


NAMES = "post post score score edit delete approve approve reject bulk undo undo vote vote report appeal erase".split()
NAMES += ["import"] * 2


@pytest.mark.django_db
@settings(max_examples=25)
@given(st.lists(st.tuples(st.sampled_from(NAMES), st.integers(0, 59), st.integers(0, 5)), min_size=25, max_size=40))
def test_every_stored_total_equals_a_recount(steps):
    with transaction.atomic():
        cast = [make_customer() for _ in range(3)], [make_product(), make_product()], make_moderator()
        for name, n, which in steps:
            reviews = list(Review.objects.order_by("pk")) or [None]
            with suppress(moderation.Conflict, writing.ReviewRefused), transaction.atomic():
                act(name, n, reviews[which % len(reviews)], *cast)
        check_totals()
        transaction.set_rollback(True)


def check_totals():
    published = Counter(Review.objects.filter(state=State.PUBLISHED).values_list("product", "stars"))
    ratings = list(Rating.objects.all())
    stored = Counter({(rating.pk, stars): n for rating in ratings for stars, n in rating.histogram.items()})
    assert +stored == Counter({key: n for key, n in published.items() if key[1]})
    assert sum(rating.reviews for rating in ratings) == published.total()
    for review in Review.objects.all():
        votes = Counter(review.votes.values_list("is_helpful", flat=True))
        assert (review.helpful_votes, review.unhelpful_votes) == (votes[True] - votes[False], votes[False])
        assert review.open_reports == review.reports.filter(answer=None).count()
        assert review.state != State.HELD or review.queue
        assert review.state != State.DELETED or not review.queue
