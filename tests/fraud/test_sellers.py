import random
from io import BytesIO

import numpy as np
import pytest
from django.core.files.storage import default_storage
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils.text import slugify
from PIL import Image, ImageDraw, ImageOps

from fraud.core.photos import Finding
from fraud.core.photos.codes import WIDTH, code_of
from fraud.models.sellers import Photo, SellerCase, SellerDecision
from fraud.sellers.cases import case_of, decide_seller, seller_labels, stamp_of
from fraud.slow_tasks.sellers import check_photos
from reviews.models import Review
from reviews.moderation import decide_reviews
from shop.models import Product, Seller
from shop.pictures import add_picture, thumbnail_name
from tests.factories import make_customer, make_moderator, make_product

pytestmark = pytest.mark.django_db
QUEUE = reverse("admin:fraud_sellercase_changelist")


def drawing(seed):
    chance, image = random.Random(seed), Image.new("RGB", (300, 300), "white")
    for _ in range(120):
        x, y, size = chance.randrange(-20, 300), chance.randrange(-20, 300), chance.randrange(15, 70)
        ImageDraw.Draw(image).ellipse((x, y, x + size, y + size), fill=tuple(chance.randbytes(3)))
    return image


def disguised(image):
    return ImageOps.mirror(image.crop((15, 15, 285, 285)))


def offer(name, image):
    seller, file = Seller.objects.get_or_create(name=name, slug=slugify(name))[0], BytesIO()
    image.save(file, "JPEG", quality=95)
    return add_picture(product=make_product(seller=seller), file=file)


def decide(name, action):
    seller = Seller.objects.get(name=name)
    decide_seller(seller_id=seller.pk, moderator=make_moderator(), action=action, stamp=stamp_of(case_of(seller)))


def queued():
    check_photos()
    return set(SellerCase.objects.filter(is_queued=True).values_list("seller__name", flat=True))


def page_of(name):
    return reverse("admin:fraud_sellercase_change", args=[Seller.objects.get(name=name).pk])


@pytest.fixture
def encoded(monkeypatch):
    """Stands in for the network with one vector, so that thumbnails alone decide. Lists the images that it is given."""
    seen = []

    def encode(images):
        seen.extend(images)
        return [code_of(np.ones(WIDTH), image) for image in images]

    monkeypatch.setattr("fraud.sellers.checks.has_deep", lambda: True)
    monkeypatch.setattr("fraud.sellers.checks.encode", encode)
    return seen


@pytest.fixture
def copied(encoded):
    offer("Maker", drawing(1))
    offer("Copier", disguised(drawing(1)))
    offer("Stranger", drawing(2))
    check_photos()


@pytest.fixture
def desk(client):
    client.force_login(make_moderator())
    return client


def test_only_the_later_user_of_a_photo_is_queued_and_nobody_is_suspended(copied):
    assert queued() == {"Copier"}
    assert not Seller.objects.filter(is_suspended=True).exists()


def test_an_unchanged_shop_is_neither_encoded_nor_assessed_again(copied, encoded, monkeypatch):
    monkeypatch.delattr("fraud.sellers.checks.assess")
    check_photos()
    assert len(encoded) == 3


def test_a_shop_with_one_seller_encodes_nothing(encoded):
    offer("Maker", drawing(1))
    offer("Maker", drawing(1))
    assert (queued(), encoded) == (set(), [])


def test_the_sweep_finds_lost_pictures_in_turns_and_passes_over_a_broken_one(
    encoded, monkeypatch, django_capture_on_commit_callbacks
):
    monkeypatch.setattr("fraud.sellers.checks.MOST_ENCODED", 1)
    default_storage.delete(thumbnail_name(offer("Maker", drawing(2)).image.name, 400))
    offer("Maker", drawing(1))
    offer("Copier", drawing(1))
    Photo.objects.all().delete()
    with django_capture_on_commit_callbacks(execute=True):
        check_photos()
    assert SellerCase.objects.get(is_queued=True).seller.name == "Copier"


def test_a_cleared_seller_returns_only_on_new_evidence(copied):
    decide("Copier", "clear")
    offer("Copier", drawing(3))
    assert queued() == set()
    offer("Copier", drawing(2))
    assert queued() == {"Copier"}


def test_a_suspended_seller_is_known_by_the_photos_of_deleted_products(encoded, desk):
    offer("Maker", drawing(1))
    offer("Removed", drawing(2))
    decide("Removed", "suspend")
    Product.objects.all().delete()
    kept = Photo.objects.get()
    offer("Returned", disguised(drawing(2)))
    assert queued() == {"Returned"}
    address = reverse("admin:fraud_sellercase_photo", args=[kept.pk])
    assert address in desk.get(page_of("Returned")).text
    assert Image.open(BytesIO(desk.get(address).content)).size == (300, 300)


@pytest.mark.parametrize(
    ("probability", "same_person", "suspended", "listed"),
    [(0.9, False, False, True), (0.6, False, True, False), (None, True, True, True), (None, True, False, False)],
)
def test_a_high_probability_or_a_likeness_to_a_suspended_seller_queues(
    encoded, monkeypatch, probability, same_person, suspended, listed
):
    old, new = (offer(name, drawing(name)).product.seller_id for name in ("Old", "New"))
    decide("Old", "suspend" if suspended else "clear")
    monkeypatch.setattr("fraud.sellers.checks.assess", lambda *_: {new: Finding(probability, old, 0.9, same_person)})
    assert queued() == ({"New"} if listed else set())


def test_suspending_and_reinstating_change_the_listings_and_the_label(copied):
    copier = Seller.objects.get(name="Copier")
    decide("Copier", "suspend")
    assert (copier.products.get().is_listed, seller_labels(), queued()) == (False, {copier.pk: True}, set())
    decide("Copier", "reinstate")
    assert (copier.products.get().is_listed, seller_labels(), queued()) == (True, {copier.pk: False}, set())


def test_two_moderators_do_not_decide_twice(copied, desk):
    stamp = desk.get(page_of("Copier")).context["stamp"]
    decide("Copier", "clear")
    assert (
        "Nothing was changed" in desk.post(page_of("Copier"), {"action": "suspend", "stamp": stamp}, follow=True).text
    )
    assert SellerDecision.objects.get().action == "clear"


def test_staff_who_do_not_moderate_are_refused(copied, client):
    client.force_login(make_customer(is_staff=True))
    assert {client.get(QUEUE).status_code, client.post(page_of("Copier")).status_code} == {403}


def test_the_share_found_fake_leaves_out_other_rejections(copied, desk):
    product = Product.objects.get(seller__name="Copier")
    reviews = [Review.objects.create(product=product, author=make_customer(), stars=5) for _ in range(4)]
    for review, reason in zip(reviews, ["fake", "abusive"], strict=False):
        decide_reviews(stamps={review.pk: review.stamp}, moderator=make_moderator(), action="reject", reason=reason)
    assert "25% found fake" in desk.get(page_of("Copier")).text


def test_without_the_extra_nothing_runs_and_the_page_says_what_to_install(encoded, desk, monkeypatch):
    for module in ("fraud.sellers.checks", "fraud.admin.sellers"):
        monkeypatch.setattr(f"{module}.has_deep", lambda: False)
    offer("Maker", drawing(1))
    offer("Copier", drawing(1))
    assert (queued(), encoded) == (set(), [])
    assert "pip install" in desk.get(QUEUE).text


def test_query_counts_do_not_grow_with_sellers_or_matches(copied, desk):
    def count():
        with CaptureQueriesContext(connection) as queries:
            for address in (QUEUE, f"{QUEUE}?list=log", page_of("Copier")):
                assert desk.get(address).status_code == 200
        return len(queries)

    count()
    before = count()
    offer("Copier", drawing(2))
    offer("Another", drawing(2))
    decide("Maker", "clear")
    assert queued() == {"Copier", "Another"}
    assert count() == before


def test_a_case_goes_when_its_evidence_is_deleted(copied):
    Product.objects.exclude(seller__name="Copier").delete()
    assert queued() == set()
