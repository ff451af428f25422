from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from shop.listings import CARDS, LISTED, categories_with_covers
from shop.models import Category, Seller
from shop.models.carts import MAX_QUANTITY

PAGE_SIZE = 24


def home(request: HttpRequest) -> HttpResponse:
    newest = list(CARDS[:11])
    context = {"categories": categories_with_covers(), "products": newest[:8], "featured": newest[-3:]}
    return render(request, "shop/home.html", context)


def products(request: HttpRequest) -> HttpResponse:
    return render(request, "shop/catalogue.html", {"categories": Category.objects.all()} | _page(request))


def category(request: HttpRequest, slug: str) -> HttpResponse:
    categories = list(Category.objects.all())
    chosen = next((category for category in categories if category.slug == slug), None)
    if chosen is None:
        raise Http404
    context = {"categories": categories, "category": chosen}
    return render(request, "shop/catalogue.html", context | _page(request, category=chosen))


def seller(request: HttpRequest, slug: str) -> HttpResponse:
    seller = get_object_or_404(Seller, slug=slug)
    return render(request, "shop/seller.html", {"seller": seller} | _page(request, seller=seller))


def product(request: HttpRequest, slug: str) -> HttpResponse:
    product = get_object_or_404(LISTED.select_related("seller", "category", "rating"), slug=slug)
    variants = list(product.variants.all())
    context = {
        "product": product,
        "pictures": list(product.pictures.all()),
        "variants": variants,
        "prices": sorted({variant.price for variant in variants}),
        "first_in_stock": next((variant for variant in variants if variant.stock), None),
        "max_quantity": min(MAX_QUANTITY, max((variant.stock for variant in variants), default=0)),
    }
    return render(request, "shop/product.html", context)


def _page(request: HttpRequest, **filters: Any) -> dict[str, Any]:
    paginator = Paginator(CARDS.filter(**filters), PAGE_SIZE)
    paginator.count = LISTED.filter(**filters).count()  # without the cards' subqueries
    return {"page": paginator.get_page(request.GET.get("page"))}
