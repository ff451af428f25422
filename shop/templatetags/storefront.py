from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from django import template
from django.conf import settings
from django.core.files.storage import default_storage
from django.core.paginator import Page
from django.http import HttpRequest
from django.templatetags.static import static

from shop.request_carts import lines_of

register = template.Library()

SYMBOLS = {"EUR": "€", "GBP": "£", "INR": "₹", "USD": "$"}


@register.simple_tag
def shop_settings() -> dict[str, Any]:
    """A tag and not a context processor, because the 500 page is rendered without those."""
    return {"name": settings.SHOP_NAME, "test_payments": settings.TEST_PAYMENTS}


@register.filter
def cart_size(request: HttpRequest) -> int:
    return sum(lines_of(request).values_list("quantity", flat=True))


@register.filter
def money(amount: Decimal, currency: str = "") -> str:
    currency = currency or settings.CURRENCY
    symbol = SYMBOLS.get(currency, currency + "\N{NO-BREAK SPACE}")
    return f"{symbol}{amount:,.2f}"


@register.filter
def picture_url(name: str | None) -> str:
    return default_storage.url(name) if name else static("shop/no-picture.svg")


@register.filter
def nearby_pages(page: Page) -> Iterable[int | str]:
    return page.paginator.get_elided_page_range(page.number, on_each_side=1, on_ends=1)
