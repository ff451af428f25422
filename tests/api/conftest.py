import json
from types import SimpleNamespace

import pytest
from django.test import Client as Browser

from api.models import Token
from api.tokens import issue_token
from fraud.models import Client
from fraud.scoring.reviews import score_pending
from reviews.models import Review, State
from reviews.states import move
from tests.factories import make_customer, make_moderator, make_product, post_review, reject_review


class Caller:
    """Calls the API with a token for `user=` or `client=`, or with none."""

    def __init__(self, **holder):
        self.user = holder.get("user")
        self.secret = issue_token(token=Token(name="Test", **holder)) if holder else ""
        self.headers = {"Authorization": f"Bearer {self.secret}"} if holder else {}
        self.browser = Browser(headers=self.headers, enforce_csrf_checks=True)

    def __call__(self, method, path, body=None):
        url = path if "/api/" in path else f"/api/v1/{path}"
        data = body if isinstance(body, bytes) else "" if body is None else json.dumps(body)
        return self.browser.generic(method, url, data, content_type="application/json")

    def every(self, path):
        rows = []
        while path:
            page = self("GET", path).json()
            rows, path = rows + page["results"], page["next"]
        return rows


@pytest.fixture
def shop(db):
    """A product with a published review, a held one, and the customer's own, which was rejected."""
    product, customer, moderator = make_product(slug="kettle", name="Kettle"), make_customer(), make_moderator()
    reviews = [post_review(product, author=customer), post_review(product), post_review(product)]
    score_pending()
    own, published, held = (Review.objects.get(pk=review.pk) for review in reviews)
    move(held, State.HELD)
    return SimpleNamespace(
        product=product,
        variant=product.variants.get(),
        own=own,
        published=published,
        held=held,
        decision=reject_review(review=own, moderator=moderator, reason="fake"),
        visitor=Caller(),
        customer=Caller(user=customer),
        other=Caller(user=make_customer()),
        moderator=Caller(user=moderator),
        client=Caller(client=Client.objects.create(name="Another shop")),
    )
