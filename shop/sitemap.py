"""What crawlers read. A page of products is a range of ids, so none needs a count or an offset."""

from collections.abc import Iterable, Iterator
from xml.sax.saxutils import escape

from django.conf import settings
from django.db.models import Exists, OuterRef
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_safe

from shop.listings import CATEGORIES, LISTED
from shop.models import Seller

PAGE_SIZE = 5000
CLOSED_TO_CRAWLERS = ("/accounts/", "/admin/", "/api/", "/cart/", "/checkout/", "/orders/", "/search/")


@require_safe
def robots(request: HttpRequest) -> HttpResponse:
    rules = [f"Disallow: {path}" for path in CLOSED_TO_CRAWLERS]
    lines = ["User-agent: *", *rules, "", f"Sitemap: {settings.SITE_URL}{reverse('sitemap')}", ""]
    return HttpResponse("\n".join(lines), content_type="text/plain")


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    pages = [reverse("sitemap_products", args=[page]) for page in _pages_with_products()]
    return _xml("sitemapindex", "sitemap", [reverse("sitemap_sections"), *pages])


@require_safe
def sections(request: HttpRequest) -> HttpResponse:
    categories = CATEGORIES.only("slug")
    sellers = Seller.objects.filter(Exists(LISTED.filter(seller=OuterRef("pk")))).only("slug")
    paths = [section.get_absolute_url() for section in categories] + [seller.get_absolute_url() for seller in sellers]
    return _xml("urlset", "url", [reverse("home"), reverse("products"), *paths])


@require_safe
def products(request: HttpRequest, page: int) -> HttpResponse:
    on_page = LISTED.filter(pk__gte=(page - 1) * PAGE_SIZE, pk__lt=page * PAGE_SIZE).order_by("pk")
    if not (slugs := on_page.values_list("slug", flat=True)):
        raise Http404
    before, after = reverse("product", args=["SLUG"]).split("SLUG")  # once, since it would be most of the cost
    return _xml("urlset", "url", (f"{before}{slug}{after}" for slug in slugs))


def _pages_with_products() -> Iterator[int]:
    page = 0
    while first := LISTED.filter(pk__gte=page * PAGE_SIZE).order_by("pk").values_list("pk", flat=True).first():
        page = first // PAGE_SIZE + 1
        yield page


def _xml(root: str, entry: str, paths: Iterable[str]) -> HttpResponse:
    entries = "".join(f"<{entry}><loc>{escape(settings.SITE_URL + path)}</loc></{entry}>\n" for path in paths)
    head = f'<?xml version="1.0" encoding="UTF-8"?>\n<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n'
    return HttpResponse(f"{head}{entries}</{root}>\n", content_type="application/xml")
