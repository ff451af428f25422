"""What `make bench` asks of a simulated shop. A call gets ready, untimed, and returns the request to time."""

from functools import partial
from uuid import uuid4

from django.contrib import admin
from django.test import Client, override_settings
from django.urls import reverse

from api.models import Token
from api.tokens import issue_token
from fraud.models import Client as ScoringClient
from fraud.models import Group
from reviews.models import Rating, Review
from reviews.views.public import PAGE_SIZE
from shop.carts import add_to_cart
from shop.models import Cart, Product, User, Variant
from tests.benchmarks.shops import ADMIN
from tests.factories import make_paid_order

BIG, MID = "/products/product-1/", "/products/product-2/"
DESK, LOG, API = "/admin/fraud/case/", "/admin/reviews/decision/", "/api/v1"
CARD, REVIEW = "/products/product-", "Customer "
WORDS = {"stars": 4, "title": "Pours well", "text": "We have used it every morning for a month, and it has not leaked."}
ADDRESS = {"recipient": "A Customer", "street": "1 Test Street", "city": "Testville", "country": "GB"}


def browser(user=None, **options):
    client = Client(SERVER_NAME="localhost", **options)
    client.handler.load_middleware()  # a server does this once, and a test client at its first request
    if user:
        client.force_login(user)
    return client


def program(**holder):
    secret = issue_token(token=Token(name="Benchmark", **holder))
    client = browser(headers={"Authorization": f"Bearer {secret}"})
    client.post = partial(client.post, content_type="application/json")
    return client


def buyer(product=2, *, with_cart=False):
    user = User.objects.create(email=f"{uuid4().hex}@example.com", display_name="Buyer", location="GB")
    make_paid_order(user, Product.objects.get(pk=product), currency="USD", payment_method="bank_transfer")
    if with_cart:
        add_to_cart(cart=Cart.objects.create(customer=user), variant=Variant.objects.get(pk=2), quantity=1)
    return user


def storefront():
    """Each page's address, and text that it must contain."""
    middle = Rating.objects.get(pk=1).reviews // PAGE_SIZE // 2
    return {
        "home": ("/", CARD),
        "catalogue": ("/products/", CARD),
        "catalogue, page 20": ("/products/?page=20", CARD),
        "catalogue, best rated": ("/products/?sort=rating", CARD),
        "catalogue, filtered": ("/products/?sort=price&rating=4&in_stock=on&max_price=50", CARD),
        "category": ("/categories/category-1/", CARD),
        "category, best rated": ("/categories/category-1/?sort=rating", CARD),
        "category, best rated, filtered": ("/categories/category-1/?sort=rating&in_stock=on&max_price=50", CARD),
        "search": ("/search/?q=teapot", CARD),
        "search, best rated": ("/search/?q=teapot&sort=rating", CARD),
        "seller": ("/sellers/seller-1/", CARD),
        "product, 50 reviews": (MID, REVIEW),
        "product, most reviews": (BIG, REVIEW),
        "reviews, 50": (f"{MID}reviews/", REVIEW),
        "reviews, most": (f"{BIG}reviews/", REVIEW),
        "reviews, middle page": (f"{BIG}reviews/?page={middle}", REVIEW),
        "reviews, lowest first": (f"{BIG}reviews/?sort=lowest", REVIEW),
    }


def reads():
    """A name, a client, an address and the text expected, for each."""
    own, other = Review.objects.filter(product=2, state="published").order_by("pk")[:2]
    customer, staff, held = own.author, User.objects.get(email=ADMIN), Review.objects.filter(queue="held").first()
    add_to_cart(cart=Cart.objects.get_or_create(customer=customer)[0], variant=Variant.objects.get(pk=2), quantity=1)
    visitor, shopper, desk = browser(), browser(customer), browser(staff)
    for name, (url, text) in storefront().items():
        yield name, visitor, url, text
    for name in ("catalogue", "product, most reviews", "reviews, most"):
        yield f"{name}, signed in", shopper, *storefront()[name]
    yield "one review", visitor, f"/reviews/{other.pk}/", REVIEW
    yield "sitemap of products", visitor, reverse("sitemap_products", args=[1]), CARD
    for name in "how_we_check account_login account_signup account_reset_password sitemap sitemap_sections".split():
        yield name.replace("_", " "), visitor, reverse(name), "</"
    for name in "cart checkout orders my_reviews addresses profile your_data account_email".split():
        yield name.replace("_", " "), shopper, reverse(name), "</main>"
    for name, pk in {"order": own.order_id, "edit_review": own.pk, "report_review": other.pk}.items():
        yield name.replace("_", " "), shopper, reverse(name, args=[pk]), "</main>"
    yield "review form", browser(buyer()), f"{MID}reviews/new/", "<textarea"

    screens = {
        "index": "/admin/",
        "case": f"{DESK}{held.pk}/",
        "campaign": f"/admin/fraud/group/{Group.objects.first().pk}/",
    }
    for meta in (model._meta for model in admin.site._registry):
        screens[f"{meta.model_name} list"] = reverse(f"admin:{meta.app_label}_{meta.model_name}_changelist")
    for model in ("user", "seller", "category", "product", "order", "shippingmethod"):
        screens[model] = reverse(f"admin:shop_{model}_change", args=[1])
    screens |= {
        "lab corpus": reverse("admin:fraud_lab_corpus"),
        "desk, all": f"{DESK}?queue=all",
        "desk, search of a queue": f"{DESK}?q=sister",
        "desk, search of all, common word": f"{DESK}?queue=all&q=sister",
        "desk, search of all, no match": f"{DESK}?queue=all&q=zebra",
        "desk, search of all, a kind of product": f"{DESK}?queue=all&q=teapot",
        "desk, all, no purchase": f"{DESK}?queue=all&purchase=no",
        "desk, all, riskiest": f"{DESK}?queue=all&risk=99",
        "desk, risky in a queue": f"{DESK}?risk=50",
        "log by action": f"{LOG}?action=undo",
        "log by reason": f"{LOG}?reason=spam",
        "log by moderator": f"{LOG}?moderator={ADMIN}",
        "log by date": f"{LOG}?until=2001-01-01",
        "order search": "/admin/shop/order/?q=zebra",
        "orders by payment method": "/admin/shop/order/?payment_method__exact=card",
        "user search": "/admin/shop/user/?q=customer77@example.com",
        "product search": "/admin/shop/product/?q=teapot",
    }
    for name, url in screens.items():
        yield f"admin: {name}", desk, url, 'id="content"'

    lists = ["products/", "products/?q=teapot", "categories/", "products/product-1/reviews/", "orders/", "my/reviews/"]
    for path in lists:
        yield f"API: {path}", program(user=customer), f"{API}/{path}", '"results":[{'
    single = {
        "products/%s/": "product-1",
        "reviews/%s/": other.pk,
        "orders/%s/": own.order_id,
        "my/reviews/%s/": own.pk,
    }
    for path, key in single.items():
        yield f"API: {path % 'ID'}", program(user=customer), f"{API}/{path % key}", "{"
    yield "API: cart/", program(user=customer), f"{API}/cart/", '"lines":[{'
    for path in ("moderation/reviews/?queue=held", "moderation/decisions/"):
        yield f"API: {path}", program(user=staff), f"{API}/{path}", '"results":[{'
    yield "API: moderation/reviews/ID/", program(user=staff), f"{API}/moderation/reviews/{held.pk}/", '"stamp"'


def add_item(user):
    client = browser(user)
    client.get(MID)
    return partial(client.post, "/cart/add/", {"variant": 2, "quantity": 1})


def post_review(product):
    return partial(browser(buyer(product)).post, f"/products/product-{product}/reviews/new/", WORDS)


def order(through_api):
    user = buyer(with_cart=True)
    api = program(user=user)
    fields = ADDRESS | {"quote": api.post(f"{API}/cart/quote/", {"country": "GB"}).json()["quote"]}
    fields |= {"payment_method": "bank_transfer"}
    if through_api:
        return partial(api.post, f"{API}/orders/", fields | {"idempotency_key": uuid4()})
    return partial(browser(user).post, "/checkout/", fields | {"token": uuid4()})


def decide(through_api):
    staff, review = User.objects.get(email=ADMIN), Review.objects.filter(queue="held").first()
    if through_api:
        decision = {"action": "approve", "reviews": [{"id": review.pk, "stamp": review.stamp}]}
        return partial(program(user=staff).post, f"{API}/moderation/decisions/", decision)
    return partial(browser(staff).post, f"{DESK}{review.pk}/", {"stamp": review.stamp, "approve": ""})


def by_api(path, body, **buying):
    return partial(program(user=buyer(**buying)).post, f"{API}/{path}", body)


def score():
    """The worker's part is done in this process, and so is counted."""
    client = program(client=ScoringClient.objects.get_or_create(name="Benchmark")[0])
    request = partial(client.post, f"{API}/score/", {"rating": 4, "text": WORDS["text"], "reviewer_id": uuid4().hex})
    return override_settings(CELERY_TASK_ALWAYS_EAGER=True)(request)


def writes():
    """A name, a call, and the model that gains a row each time, for each."""
    vote = f"/reviews/{Review.objects.filter(product=1, state='published').first().pk}/vote/"
    return [
        ("add to cart", lambda: add_item(None), "shop.CartLine"),
        ("add to cart, signed in", lambda: add_item(buyer()), "shop.CartLine"),
        ("post a review, 50", lambda: post_review(2), "reviews.Review"),
        ("post a review, most", lambda: post_review(1), "reviews.Review"),
        ("vote", lambda: partial(browser(buyer()).post, vote, {"vote": "helpful"}), "reviews.Vote"),
        ("place an order", lambda: order(False), "shop.Order"),
        ("admin: approve", lambda: decide(False), "reviews.Decision"),
        ("API: POST cart/", lambda: by_api("cart/", {"variant": 2, "quantity": 1}), "shop.CartLine"),
        ("API: POST orders/", lambda: order(True), "shop.Order"),
        ("API: POST my/reviews/", lambda: by_api("my/reviews/", WORDS | {"product": "product-2"}), "reviews.Review"),
        ("API: POST moderation/decisions/", lambda: decide(True), "reviews.Decision"),
        ("API: POST score/", score, "fraud.ClientReview"),
    ]
