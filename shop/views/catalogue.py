from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from shop.browsing import filtered, in_tiers, is_by_relevance, page_of
from shop.forms.browsing import BrowseForm
from shop.listings import CARDS, CATEGORIES, LISTED, categories_with_covers
from shop.models import Category, Seller
from shop.models.carts import MAX_QUANTITY


def home(request: HttpRequest) -> HttpResponse:
    newest = list(CARDS.filter(pk__in=LISTED.values("pk")[:11]))  # or PostgreSQL would first read all stock
    context = {"categories": categories_with_covers(), "products": newest[:8], "featured": newest[-3:]}
    return render(request, "shop/home.html", context)


def products(request: HttpRequest, slug: str = "", *, searching: bool = False) -> HttpResponse:
    """The catalogue, the category `slug`, or the results of a search."""
    categories = {category.slug: category for category in CATEGORIES.all()}
    if slug and slug not in categories:  # an empty one keeps its address
        categories[slug] = get_object_or_404(Category, slug=slug)
    form = BrowseForm(request.GET, categories=list(categories.values()), searching=searching)
    form.is_valid()
    choices = dict(form.cleaned_data)
    query, sort = choices.pop("q", ""), choices.pop("sort", "")
    category = categories.get(choices.pop("category", "") or slug)
    found = filtered(LISTED.filter(category=category) if category else LISTED, **choices)
    tiers = [] if "q" in form.errors else in_tiers(found, sort=sort, query=query)
    context = {"form": form, "categories": categories.values(), "category": category}
    context |= {"searching": searching, "query": query}
    context |= page_of(tiers, request.GET.get("page", ""), overlapping=is_by_relevance(sort, query))
    return render(request, "shop/catalogue.html", context)


def seller(request: HttpRequest, slug: str) -> HttpResponse:
    seller = get_object_or_404(Seller, slug=slug)
    page = page_of([LISTED.filter(seller=seller)], request.GET.get("page", ""))
    return render(request, "shop/seller.html", {"seller": seller} | page)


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
