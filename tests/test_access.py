"""Who can reach every URL. A new one fails here until it has a row."""

from fnmatch import fnmatch

import pytest
from allauth.account.models import EmailAddress
from django.contrib.contenttypes.models import ContentType
from django.core.signing import Signer
from django.test import Client
from django.urls import get_resolver, reverse

from api.models import Token
from fraud.models import Client as ScoringClient
from fraud.models import Group, Membership
from fraud.models.lab import Corpus
from fraud.models.sellers import Photo, SellerCase
from fraud.scoring.reviews import score_pending
from reviews import invitations
from reviews.models import Review
from shop.models import Discount, SavedAddress, ShippingMethod, TaxRate
from tests.factories import make_customer, make_moderator, make_paid_order, make_product, post_review, reject_review
from transfer.models import Upload

ADMIN = {"admin"}
STAFF = {"moderator", *ADMIN}
OWNER = {"customer"}
SIGNED_IN = {"another customer", *OWNER, *STAFF}
ANYONE = {"visitor", *SIGNED_IN}
NOBODY = set()

# The first pattern that matches a URL's name applies.
WHO = {
    "home products product category seller cart add_to_cart update_cart media": ANYONE,
    "product_reviews review how_we_check search robots sitemap* health stop_invitations card_webhook": ANYONE,
    "checkout orders profile your_data download_data delete_account my_reviews": SIGNED_IN,
    "vote_on_review report_review addresses": SIGNED_IN,
    "order write_review edit_review delete_review appeal_review": OWNER,
    "pay_order card_return edit_address remove_address": OWNER,
    "account_email account_*_password account_*reauthenticat*": SIGNED_IN,
    "admin:index admin:password_change* admin:jsi18n admin:view_on_site": STAFF,
    "admin:fraud_case_* admin:fraud_group_* admin:fraud_dashboard_*": STAFF,
    "admin:fraud_lab_train": ADMIN,
    "admin:fraud_lab_* admin:fraud_sellercase_*": STAFF,
    "admin:reviews_decision_add admin:reviews_decision_delete": NOBODY,
    "admin:shop_order_add admin:shop_order_delete admin:shop_user_delete": NOBODY,
    "admin:reviews_decision_*": STAFF,
    "admin:fraud_policy_* admin:transfer_* admin:api_* admin:fraud_client_*": ADMIN,
    "admin:shop_* admin:auth_* admin:account_* admin:app_list admin:autocomplete": ADMIN,
}
# Steps of signing in and out, which send anyone without a valid key back to the form.
SIGNING_IN = "admin:log* account_log* account_signup account_inactive account_reset_* account_confirm_* *_sent *_code"
TESTED_APART = "api:*"  # tests/api has the table for tokens


def matches(name, patterns):
    return any(fnmatch(name, pattern) for pattern in patterns.split())


def named_urls(patterns=None, namespace="", parameters=()):
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        own = (*parameters, *entry.pattern.regex.groupindex)
        if hasattr(entry, "url_patterns"):
            yield from named_urls(entry.url_patterns, f"{entry.namespace}:" if entry.namespace else namespace, own)
        elif entry.name and not matches(namespace + entry.name, f"{SIGNING_IN} {TESTED_APART}"):
            yield namespace + entry.name, own, getattr(entry.callback, "model_admin", None)


@pytest.fixture
def shop(db, settings):
    people = {
        "customer": make_customer(),
        "another customer": make_customer(),
        "moderator": make_moderator(),
        "admin": make_customer(is_staff=True, is_superuser=True),
    }
    product, unreviewed = make_product(), make_product()
    own, published = post_review(product, author=people["customer"]), post_review(product)
    make_paid_order(people["customer"], unreviewed)
    score_pending()
    reject_review(review=Review.objects.get(pk=own.pk), moderator=people["moderator"], reason="fake")
    EmailAddress.objects.create(user=own.author, email=own.author.email)
    group = Membership.objects.create(group=Group.objects.create(kind="ring", evidence=[]), review=own, part={}).group
    settings.STRIPE_WEBHOOK_SECRET = "only-for-tests"
    ShippingMethod.objects.create(name="Post", price=1)
    TaxRate.objects.create(country="GB", percent=20)
    Discount.objects.create(code="TEN", percent=10)
    upload, corpus = Upload.objects.create(kind="reviews", state="discarded"), Corpus.objects.create(is_read=True)
    removed_photo = Photo.objects.create(seller=product.seller, kept_image=b"webp")
    SellerCase.objects.create(seller=product.seller)
    Token.objects.create(name="Test", client=ScoringClient.objects.create(name="Test"))
    settings.MEDIA_ROOT.mkdir(exist_ok=True)
    (settings.MEDIA_ROOT / "picture.webp").touch()
    arguments = {
        "*": {"slug": product.slug, "pk": own.pk, "review_id": own.pk, "group_id": group.pk, "id": own.author_id},
        "media": {"path": "picture.webp"},
        "category": {"slug": product.category.slug},
        "seller": {"slug": product.seller.slug},
        "order pay_order card_return": {"pk": own.order_id},
        "admin:shop_order_step": {"pk": own.order_id, "name": "ship", "step": "ship"},
        "admin:shop_user_erase": {"pk": own.author_id},
        "*_address": {"pk": SavedAddress.objects.create(customer=own.author, country="GB").pk},
        "stop_invitations": {"token": Signer(salt=invitations.SALT).sign(str(own.author_id))},
        "sitemap_products": {"page": product.pk // 5000 + 1},
        "write_review": {"slug": unreviewed.slug},
        "review vote_on_review report_review": {"pk": published.pk},
        "admin:transfer_*": {"pk": upload.pk, "name": "reviews"},
        "admin:fraud_sellercase_*": {"seller_id": product.seller_id, "photo_id": removed_photo.pk},
        "admin:fraud_lab_*": {"corpus_id": corpus.pk, "review_id": own.revisions.get().pk},
        "admin:fraud_lab_set_review": {"review_id": corpus.reviews.create(text="Fine").pk},
        "admin:app_list": {"app_label": "shop"},
        "admin:view_on_site": {
            "content_type_id": ContentType.objects.get_for_model(product).pk,
            "object_id": product.pk,
        },
    }
    return people, arguments


def address(name, parameters, model_admin, arguments):
    known = {"object_id": getattr(model_admin.model.objects.first(), "pk", 0)} if model_admin else {}
    for patterns, values in arguments.items():
        known |= values if matches(name, patterns) else {}
    query = "?app_label=shop&model_name=product&field_name=seller" if name == "admin:autocomplete" else ""
    return reverse(name, kwargs={parameter: known[parameter] for parameter in parameters}) + query


def reaches(client, url):
    response = client.get(url)
    if response.status_code == 405:
        response = client.post(url)
    assert response.status_code != 500, url
    return response.status_code not in (401, 403, 404) and "/login/" not in response.get("Location", "")


def test_each_url_is_reached_by_exactly_those_who_should(shop):
    people, arguments = shop
    clients = {role: Client() for role in ANYONE}
    for role, person in people.items():
        clients[role].force_login(person)
    found, wanted = {}, {}
    for name, parameters, model_admin in named_urls():
        url = address(name, parameters, model_admin, arguments)
        found[name] = {role for role, client in clients.items() if reaches(client, url)}
        wanted[name] = next((who for patterns, who in WHO.items() if matches(name, patterns)), "no row")
    assert [f"{name}: {sorted(who)}" for name, who in found.items() if who != wanted[name]] == []
