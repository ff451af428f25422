from axe_playwright_python.sync_playwright import Axe

from reviews.models import Review, State
from reviews.moderation import reply_to_review
from reviews.responding import vote_on_review
from tests.factories import make_customer, make_moderator, make_product
from tests.journeys.steps import sign_in
from tests.reviews.test_pages import FORM, review_in


def serious_violations(page, urls):
    axe, found = Axe(), []
    for url in urls:
        assert page.goto(url).ok or url == "/nowhere/"
        assert page.url.endswith(url)
        for violation in axe.run(page).response["violations"]:
            if violation["impact"] in ("serious", "critical"):
                found.append((url, violation["id"], [node["target"] for node in violation["nodes"]]))
    return found


def test_axe_finds_no_serious_violation_in_the_storefront(page):
    product, unreviewed, customer = make_product(), make_product(), make_customer()
    review = review_in(State.PUBLISHED, product, is_incentivised=True, **FORM)
    review_in(State.PUBLISHED, product, stars=5, text="Quiet and quick.")
    own = review_in(State.HELD, product, author=customer, **FORM)
    Review.objects.filter(pk=review.pk).update(imported_from="Old shop")
    reply_to_review(review=review, moderator=make_moderator(), text="We will send a new lid.")
    vote_on_review(review=review, voter=customer, helpful=True)
    own.order.lines.create(
        product=unreviewed,
        variant=unreviewed.variants.get(),
        seller=product.seller,
        unit_price=1,
        quantity=1,
        product_name=unreviewed.name,
    )
    url = product.get_absolute_url()

    public = ["/", "/products/", product.category.get_absolute_url(), product.seller.get_absolute_url(), "/nowhere/"]
    public += [f"{url}reviews/?stars=2", f"/reviews/{review.pk}/", "/reviews/how-we-check/"]
    public += [f"/accounts/{name}/" for name in ("login", "signup", "password/reset")]
    assert serious_violations(page, public) == []

    sign_in(page, email=customer.email)
    page.goto(url)
    with page.expect_navigation():
        page.get_by_role("button", name="Add to cart").click()
    private = [url, "/cart/", "/checkout/", "/orders/", f"/orders/{own.order_id}/", "/reviews/"]
    private += [f"/accounts/{name}/" for name in ("profile", "email", "password/change", "data")]
    private += [f"/reviews/{own.pk}/{action}" for action in ("", "edit/", "delete/", "appeal/")]
    private += [f"/reviews/{review.pk}/report/", f"{unreviewed.get_absolute_url()}reviews/new/"]
    assert serious_violations(page, private) == []
