from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from typing import Any

from babel import Locale
from babel.numbers import format_currency
from django import template
from django.conf import settings
from django.core.paginator import Page
from django.http import HttpRequest
from django.templatetags.static import static

from shop.descriptions import description_html, description_text
from shop.pictures import LONGEST_SIDE, THUMBNAIL_WIDTHS, media_url, thumbnail_name
from shop.request_carts import lines_of, may_have_cart

register = template.Library()
register.filter(description_html)
register.filter(description_text)

ENGLISH = Locale("en")


@register.simple_tag
def shop_settings() -> dict[str, Any]:
    """A tag and not a context processor, because the 500 page is rendered without those."""
    return {"name": settings.SHOP_NAME, "test_payments": settings.TEST_PAYMENTS}


@register.filter
def cart_size(request: HttpRequest) -> int:
    return sum(lines_of(request).values_list("quantity", flat=True)) if may_have_cart(request) else 0


@register.filter
def money(amount: Decimal, currency: str = "") -> str:
    return _formatted(amount, currency or settings.CURRENCY)


@lru_cache(maxsize=10_000)  # Babel takes a tenth of a list page's time, and prices repeat
def _formatted(amount: Decimal, currency: str) -> str:
    return format_currency(amount, currency, locale=ENGLISH)


@register.filter
def picture_url(name: str | None, width: int = 400) -> str:
    return media_url(thumbnail_name(name, width)) if name else static("shop/no-picture.svg")


@register.filter
def picture_srcset(name: str) -> str:
    thumbnails = [f"{picture_url(name, width)} {width}w" for width in THUMBNAIL_WIDTHS]
    return ", ".join([*thumbnails, f"{media_url(name)} {LONGEST_SIDE}w"])


@register.filter
def nearby_pages(page: Page) -> Iterable[int | str]:
    return page.paginator.get_elided_page_range(page.number, on_each_side=1, on_ends=1)
