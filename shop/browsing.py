"""Filters, sorts and pages the catalogue in two queries: one for a bounded run of ids, one for a page of cards."""

from decimal import Decimal
from typing import Any

from django.core.paginator import Paginator
from django.db import connection
from django.db.models import F, QuerySet
from django.db.models.lookups import GreaterThanOrEqual

from shop.listings import CARDS, IN_STOCK
from shop.models import Product
from shop.search import by_relevance, matching

PAGE_SIZE = 24
COUNTED = 240  # products, on the first pages; the count reaches further as the visitor does
MAX_PAGES = 400


def filtered(
    products: QuerySet[Product],
    *,
    min_price: Decimal | None = None,
    max_price: Decimal | None = None,
    rating: int | None = None,
    in_stock: bool = False,
) -> QuerySet[Product]:
    if min_price is not None:
        products = products.filter(lowest_price__gte=min_price)
    if max_price is not None:
        products = products.filter(lowest_price__lte=max_price)
    if rating:
        surplus = sum(F(f"rating__stars_{stars}") * (stars - rating) for stars in range(1, 6))
        products = products.filter(GreaterThanOrEqual(surplus, 0), rating__score__gt=0)
    return products.filter(IN_STOCK) if in_stock else products


def is_by_relevance(sort: str, query: str) -> bool:
    return bool(query) and sort in ("", "relevance")


def in_tiers(products: QuerySet[Product], *, sort: str = "", query: str = "") -> list[QuerySet[Product]]:
    """Lists to show one after another. Each can follow an index, as one list with its blanks last could not."""
    if is_by_relevance(sort, query):
        return by_relevance(products, query)
    if query:
        products = matching(products, query)
    if sort == "rating":
        rated = products.filter(rating__score__gt=0).order_by("-rating__score", "-rating__product_id")
        return [rated, products.exclude(rating__score__gt=0)]
    if sort in ("price", "-price"):
        order = ("lowest_price", "id") if sort == "price" else ("-lowest_price", "-id")
        return [products.filter(lowest_price__isnull=False).order_by(*order), products.filter(lowest_price=None)]
    return [products]


def page_of(tiers: list[QuerySet[Product]], number: str, *, overlapping: bool = False) -> dict[str, Any]:
    """The `page` of cards, and whether there are `more` products than its paginator counts."""
    wanted = Paginator(range(MAX_PAGES), 1).get_page(number).number
    reach = max(COUNTED, min(wanted + 2, MAX_PAGES) * PAGE_SIZE)
    ids = _first_ids(tiers, (reach + 1) * (len(tiers) if overlapping else 1))  # enough even if each is in every tier
    page = Paginator[Any](ids[:reach], PAGE_SIZE).get_page(wanted)
    cards = {card.pk: card for card in CARDS.filter(pk__in=page.object_list).order_by()}
    page.object_list = [cards[pk] for pk in page.object_list if pk in cards]
    return {"page": page, "more": len(ids) > reach}


def _first_ids(tiers: list[QuerySet[Product]], rows: int) -> list[int]:
    if not tiers:
        return []
    # Written out because the ORM cannot join sliced queries on SQLite. A tier runs only if those before it fall short.
    parts = [tier.values("pk")[:rows].query.sql_with_params() for tier in tiers]
    union = " UNION ALL ".join(f"SELECT * FROM ({sql}) AS tier" for sql, _ in parts)
    with connection.cursor() as cursor:
        cursor.execute(f"{union} LIMIT {rows}", [param for _, params in parts for param in params])
        return list(dict.fromkeys(pk for (pk,) in cursor.fetchall()))
