from uuid import uuid4

from django.db import connection
from django.test.utils import CaptureQueriesContext

from fraud.scoring.reviews import score_pending
from reviews.identity import network_hash
from reviews.models import Rating, Review
from shop.models import Variant
from shop.operations import limits
from tests.factories import ago, approve_review, make_paid_order, make_product, post_review


def test_cursors_pass_every_product_once_in_every_order(shop):
    for slug, name, price in [("a", "Tall kettle", "5"), ("b", "Pot", "5"), ("c", "Kettle lid", "30")]:
        make_product(slug=slug, name=name, price=price, description="Goes with a kettle.")
    make_product(is_listed=False)
    Rating.objects.create(product=make_product(slug="d", name="Mug", price="5", stock=0), stars_5=9, score=4.5)
    for query, slugs in {
        "": "d c b a kettle",
        "sort=price": "a b d kettle c",
        "sort=-price": "c kettle d b a",
        "sort=rating": "d kettle c b a",
        "q=kettle": "kettle c a b",
        "max_price=5&in_stock=true": "b a",
    }.items():
        assert [row["slug"] for row in shop.visitor.every(f"products/?limit=1&{query}")] == slugs.split(), query


def test_a_new_review_does_not_shift_the_next_page(shop):
    older = [post_review(shop.product).pk for _ in range(3)]
    Review.objects.filter(pk__in=older).update(state="published", created_at=ago(days=1), is_low_information=True)
    Review.objects.filter(pk=shop.published.pk).update(is_low_information=False)
    first = shop.visitor("GET", "products/kettle/reviews/?limit=1").json()
    Review.objects.filter(pk=post_review(shop.product).pk).update(state="published")
    assert [row["id"] for row in first["results"] + shop.visitor.every(first["next"])] == [
        shop.published.pk,
        *reversed(older),
    ]


def test_lists_take_no_more_queries_as_they_grow(shop):
    paths = "products/ products/kettle/reviews/ cart/ orders/ my/reviews/ moderation/decisions/".split()

    def grow_and_count():
        product = make_product()
        post_review(product, author=shop.moderator.user)
        approve_review(review=post_review(shop.product), moderator=shop.moderator.user)
        shop.moderator("POST", "cart/", {"variant": product.variants.get().pk, "quantity": 1})
        score_pending()
        with CaptureQueriesContext(connection) as queries:
            for path in [*paths, "moderation/reviews/?queue=all"]:
                assert shop.moderator("GET", path).status_code == 200
        return len(queries)

    assert grow_and_count() == grow_and_count()


def test_checkout_needs_the_current_price_and_happens_once(shop):
    def order():
        quote = shop.other("POST", "cart/quote/", {"country": "GB"}).json()["quote"]
        address = {"recipient": "Test", "street": "1 Test Street", "city": "Testville", "country": "GB"}
        return address | {"quote": quote, "idempotency_key": str(uuid4()), "payment_method": "bank_transfer"}

    shop.other("POST", "cart/", {"variant": shop.variant.pk, "quantity": 2})
    stale = order()
    Variant.objects.update(price=25)
    assert shop.other("POST", "orders/", stale).status_code == 409
    fresh = order()
    first, again = (shop.other("POST", "orders/", fresh).json() for _ in range(2))
    assert (first["total"], again, Variant.objects.get().stock) == ("50.00", first, 98)


def test_customers_see_neither_scores_nor_other_peoples_unpublished_reviews(shop):
    assert [row["id"] for row in shop.customer.every("products/kettle/reviews/")] == [shop.published.pk]
    for hidden in (shop.held, shop.own):
        assert shop.other("GET", f"reviews/{hidden.pk}/").status_code == 404
        assert shop.other("PUT", f"reviews/{hidden.pk}/vote/", {"helpful": True}).status_code == 404
    (own,) = shop.customer.every("my/reviews/")
    assert (own["state"], own["rejected_for"]) == ("rejected", "fake")
    assert not {"score", "queue", "reasons", "flags", "fake_probability"} & own.keys()


def test_only_a_buyer_can_review_and_their_network_is_noted(shop):
    review = {"product": "kettle", "stars": 2, "text": "The lid rattles."}
    assert shop.other("POST", "my/reviews/", review).status_code == 403
    make_paid_order(shop.other.user, shop.product)
    shop.other.browser.defaults["REMOTE_ADDR"] = "203.0.113.9"
    pk = shop.other("POST", "my/reviews/", review).json()["id"]
    assert Review.objects.get(pk=pk).network == network_hash("203.0.113.9")
    assert shop.other("PUT", f"my/reviews/{pk}/", {"stars": 3}).json()["stars"] == 3
    assert shop.other("DELETE", f"my/reviews/{pk}/").status_code == 204
    assert shop.other.every("my/reviews/") == []


def test_votes_are_counted_and_reports_share_the_pages_limit(shop):
    path = f"reviews/{shop.published.pk}/"
    shop.customer("PUT", f"{path}vote/", {"helpful": True})
    counted = shop.other("PUT", f"{path}vote/", {"helpful": False}).json()
    assert (counted["helpful_votes"], counted["unhelpful_votes"]) == (1, 1)
    for _ in range(limits.REPORTS.times - 1):
        limits.REPORTS.spend(shop.other.user.pk)
    assert [shop.other("POST", f"{path}report/", {"reason": "spam"}).status_code for _ in range(2)] == [204, 429]
    assert [row["id"] for row in shop.moderator.every("moderation/reviews/?queue=reported")] == [shop.published.pk]


def test_an_appeal_makes_an_earlier_stamp_conflict_and_a_decision_can_be_undone(shop):
    def approve(case):
        return shop.moderator("POST", "moderation/decisions/", {"action": "approve", "reviews": [case]})

    stale = shop.moderator("GET", f"moderation/reviews/{shop.own.pk}/").json()
    shop.customer("POST", f"my/reviews/{shop.own.pk}/appeal/", {"message": "I do own it."})
    assert approve(stale).status_code == 409
    (case,) = shop.moderator.every("moderation/reviews/?queue=appealed")
    assert (case["appeal"], 0 < case["score"]["fake_probability"] < 1) == ("I do own it.", True)
    undo = f"moderation/decisions/{approve(case).json()['batch']}/undo/"
    assert shop.visitor("GET", f"reviews/{shop.own.pk}/").status_code == 200
    assert [shop.moderator("POST", undo).status_code for _ in range(2)] == [201, 409]
    assert shop.visitor("GET", f"reviews/{shop.own.pk}/").status_code == 404


def test_a_queue_is_paged_longest_waiting_first(shop):
    Review.objects.filter(pk=shop.published.pk).update(queue="held", queued_at=ago(days=-1))
    assert [row["id"] for row in shop.moderator.every("moderation/reviews/?limit=1")] == [
        shop.held.pk,
        shop.published.pk,
    ]
