import json
import re
import runpy
from collections import Counter
from itertools import combinations, pairwise

import pytest
from django.core.management import CommandError, call_command
from django.db import transaction
from django.db.models import F, Q
from PIL import Image

from reviews.models import Review, State
from shop.demo.fixture import FIXTURE
from shop.models import Category, Order, Picture, Product, Seller, User
from tests.factories import make_product

HONEST = Q(author__email__startswith="shopper")


@pytest.fixture(scope="class")
def demo(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), transaction.atomic():
        call_command("loaddata", "demo", verbosity=0)
        yield
        transaction.set_rollback(True)


def test_the_fixture_is_what_its_generator_writes():
    assert runpy.run_path(str(FIXTURE.parent / "source" / "build.py"))["build"]() == FIXTURE.read_text("utf-8")


def test_the_fixture_holds_no_verdict_rating_or_decision():
    models = {row["model"] for row in json.loads(FIXTURE.read_bytes())}
    assert {model for model in models if model.startswith(("fraud.", "reviews."))} == {
        "reviews.review",
        "reviews.revision",
    }


@pytest.mark.django_db
@pytest.mark.usefixtures("demo")
class TestOnceLoaded:
    def test_every_product_can_be_bought_and_has_its_own_picture(self):
        assert (Product.objects.count(), Category.objects.count(), Seller.objects.count()) == (24, 6, 6)
        assert Product.objects.filter(variants__stock__gt=0, pictures__isnull=False).distinct().count() == 24
        pictures = [Image.open(picture.image) for picture in Picture.objects.all()]
        assert {picture.size for picture in pictures} == {(800, 800)}
        assert len({picture.tobytes() for picture in pictures}) == 24

    def test_no_account_can_sign_in_or_be_mistaken_for_a_person(self):
        users = User.objects.all()
        assert len(users) > 150
        assert not [user for user in users if user.has_usable_password() or user.is_staff or user.is_superuser]
        assert all(user.email.endswith("@example.com") and user.display_name.startswith("Demo ") for user in users)

    def test_the_history_could_have_happened(self):
        reviews = Review.objects.all()
        assert reviews.filter(state=State.PENDING, revisions__text=F("text")).count() == reviews.count()
        assert not reviews.filter(created_at__lt=F("author__joined_at")).exists()
        bought_first = reviews.filter(
            order__customer=F("author"), order__lines__product=F("product"), order__payment__paid_at__lt=F("created_at")
        )
        assert bought_first.count() == reviews.exclude(order=None).count()
        for order in Order.objects.select_related("payment").prefetch_related("lines"):
            assert order.payment.amount == order.total == sum(line.total for line in order.lines.all())

    def test_honest_reviews_are_varied_and_none_is_a_near_copy(self):
        honest = Review.objects.filter(HONEST)
        assert len(honest) > 250
        assert all(Counter(review.stars for review in honest)[stars] >= 10 for stars in range(1, 6))
        word_pairs = [set(pairwise(re.findall(r"\w+", review.text.lower()))) for review in honest]
        assert max(len(a & b) / len(a | b) for a, b in combinations(word_pairs, 2)) < 0.3

    def test_the_campaigns_are_planted(self):
        emails = Review.objects.exclude(HONEST).values_list("author__email", flat=True)
        sizes = Counter(re.match(r"[a-z]+", email)[0] for email in emails)
        assert sizes == {"burst": 12, "attack": 13, "ring": 32, "refund": 5, "advert": 2}


def test_the_demo_refuses_to_overwrite_a_shop(db):
    product = make_product(name="Our own kettle")
    with pytest.raises(CommandError, match="already has categories, sellers, products"):
        call_command("loaddata", "demo")
    assert list(Product.objects.values_list("pk", "name")) == [(product.pk, "Our own kettle")]


def test_an_admin_made_first_survives_the_loading(db):
    User.objects.create_superuser("owner@example.com", pk=1, display_name="Owner")
    call_command("loaddata", "demo", verbosity=0)
    assert User.objects.get(pk=1).email == "owner@example.com"
    assert Product.objects.count() == 24
