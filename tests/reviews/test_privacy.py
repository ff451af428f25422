import io

import pytest
from django.core.management import call_command
from django.urls import reverse

from fraud.scoring.reviews import score_pending
from reviews.models import Rating, Review
from reviews.responding import appeal_review, vote_on_review
from reviews.tasks import purge_identifiers
from reviews.writing import edit_review
from shop.accounts import change_name
from shop.models import Order, User
from tests.factories import PASSWORD, ago, make_customer, make_moderator, make_product, post_review, reject_review

pytestmark = pytest.mark.django_db
SECRETS = ("leaver@example.com", "First name", "Second name", "first words", "second words", "my plea", "Private Road")


@pytest.fixture
def leaver(client):
    customer, product = make_customer(email="leaver@example.com", display_name="First name"), make_product()
    review = post_review(product, author=customer, stars=1, text="My first words", ip="8.8.8.8", device="phone")
    edit_review(review=review, author=customer, stars=1, text="My second words")
    rejected, other = post_review(make_product(), author=customer), post_review(product, stars=5)
    score_pending()
    change_name(customer=customer, display_name="Second name")
    reject_review(review=rejected, moderator=make_moderator(), reason="fake")
    appeal_review(review=rejected, author=customer, message="Hear my plea")
    vote_on_review(review=other, voter=customer, helpful=True)
    customer.orders.update(street="1 Private Road")
    client.force_login(customer)
    client.post(reverse("account_reauthenticate"), {"password": PASSWORD})
    return customer


def whole_database():
    dump = io.StringIO()
    call_command("dumpdata", stdout=dump)
    return dump.getvalue()


def test_the_download_has_the_customers_data_and_no_score(client, leaver):
    text = client.get(reverse("download_data")).text
    assert [secret for secret in SECRETS if secret not in text] == []
    assert "probability" not in text
    assert "Test customer" not in text


def test_erasure_clears_the_person_everywhere_and_keeps_the_orders(client, leaver):
    network = leaver.reviews.exclude(network="").get().network
    assert all(secret in whole_database() for secret in (*SECRETS, network))
    client.post(reverse("delete_account"), {"understood": "on"})
    assert [secret for secret in (*SECRETS, network) if secret in whole_database()] == []
    assert Order.objects.filter(customer=None).count() == 2
    assert Rating.objects.get(reviews=1).average == 5
    assert Review.objects.get(stars=5).helpful_votes == 0
    assert client.get(reverse("profile")).status_code == 302


def test_a_borrowed_session_cannot_download_or_delete_without_the_password(client):
    customer = make_customer()
    client.force_login(customer)
    for response in (client.get(reverse("download_data")), client.post(reverse("delete_account"), {"understood": 1})):
        assert response.url.startswith(reverse("account_reauthenticate"))
    assert User.objects.get(pk=customer.pk).is_active


def test_identifiers_are_purged_after_the_stated_time(settings):
    old, new = (post_review(make_product(), ip="8.8.8.8", device="phone") for _ in range(2))
    Review.objects.filter(pk=old.pk).update(created_at=ago(days=settings.IDENTIFIER_DAYS + 1))
    purge_identifiers()
    kept = Review.objects.order_by("pk").values_list("network", "device", "address")
    assert list(kept) == [("", "", ""), (new.network, new.device, new.address)]
