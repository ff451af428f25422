"""Finds products by their words or SKU, through the indexes that `shop.triggers` sets up."""

import re
import unicodedata

from django.db import connection
from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL
from django.db.models.functions import Length

from shop.models import Product, Variant
from shop.triggers import ALL_TEXT, folded, vector_of

MAX_WORDS = 12
# Chinese, Japanese and Thai put no spaces between words, so neither database's index can find one.
UNSPACED = re.compile("([\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\U00020000-\U000323af]+)")


def matching(products: QuerySet[Product], query: str) -> QuerySet[Product]:
    by_words = Product.objects.filter(_has_words(query, names_only=False)).values("pk")
    return products.filter(pk__in=by_words.union(with_sku(query), all=True))


def by_relevance(products: QuerySet[Product], query: str) -> list[QuerySet[Product]]:
    """Tiers of matches, the best first. The shorter a name, the more of it the query covers."""
    return [
        products.filter(pk__in=with_sku(query)).order_by("-id"),
        products.filter(_has_words(query, names_only=True)).order_by(Length("name"), "-id"),
        products.filter(_has_words(query, names_only=False)).order_by("-id"),
    ]


def with_sku(query: str) -> QuerySet:
    return Variant.objects.filter(sku__in=[query, query.upper(), query.lower()]).order_by().values("product")


def _has_words(query: str, *, names_only: bool) -> Q:
    # Only letters, numbers and their marks reach the index, so nothing typed can act as an operator.
    plain = "".join(c if unicodedata.category(c)[0] in "LNM" else " " for c in query)
    words = [word for word in UNSPACED.sub(r" \1 ", plain).split() if any(map(str.isalnum, word))][:MAX_WORDS]
    if not words:
        return Q(pk__isnull=True)
    conditions = []
    if substrings := [Q(name__contains=word) for word in words if UNSPACED.match(word)]:
        # As a subquery it reads the table in stored order, which is quicker than the order of a list's index.
        conditions.append(Q(pk__in=Product.objects.filter(*substrings).values("pk")))
    if indexed := [word for word in words if not UNSPACED.match(word)]:
        conditions.append(Q(pk__in=_from_index(indexed, names_only=names_only)))
    return Q(*conditions)


def _from_index(prefixes: list[str], *, names_only: bool) -> RawSQL:
    if connection.vendor == "sqlite":
        sql = f"SELECT rowid FROM shop_search WHERE {'name' if names_only else 'shop_search'} MATCH %s"
        return RawSQL(sql, [" ".join(f'"{prefix}"*' for prefix in prefixes)])
    vector = vector_of("name" if names_only else ALL_TEXT)
    # OFFSET 0 keeps the planner from walking the table in sorted order and parsing every product's text.
    sql = f"SELECT id FROM shop_product WHERE {vector} @@ to_tsquery('simple', {folded('%s')}) OFFSET 0"
    return RawSQL(sql, [" & ".join(f"'{prefix}':*" for prefix in prefixes)])
