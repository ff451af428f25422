"""Reviews that anyone can read."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache

from reviews.listing import SORTS, Listing
from reviews.reading import SHOWN, as_seen_by, rating_of, reviews_by
from shop.listings import LISTED

PAGE_SIZE = 20
STARS = {str(stars): stars for stars in range(1, 6)}


def product_reviews(request: HttpRequest, slug: str) -> HttpResponse:
    product = get_object_or_404(LISTED.select_related("rating"), slug=slug)
    sort, stars = request.GET.get("sort", ""), STARS.get(request.GET.get("stars", ""))
    listing = Listing(product, request.user, sort=sort if sort in SORTS else "helpful", stars=stars)
    page = Paginator(listing, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"product": product, "rating": rating_of(product), "listing": listing, "page": page, "sorts": SORTS}
    return render(request, "reviews/list.html", context)


@never_cache
def permalink(request: HttpRequest, pk: int) -> HttpResponse:
    user = request.user
    own = reviews_by(user).filter(pk=pk).first() if user.is_authenticated else None
    review = own or get_object_or_404(as_seen_by(user, SHOWN), pk=pk, product__is_listed=True)
    context = {"review": review, "reviews": [review], "own": own, "product": review.product}
    return render(request, "reviews/permalink.html", context)
