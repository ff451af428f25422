"""Cursor paging. A cursor holds every sort key of a page's last row, so ties and new rows never repeat or skip one.

REST framework's own cursor holds only the first key, and cannot follow the catalogue's tiers.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any

from django.core import signing
from django.db.models import F, QuerySet
from drf_spectacular.utils import inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from api.parsing import query_of


class Paging(serializers.Serializer):
    cursor = serializers.CharField(required=False, max_length=500, help_text="From the `next` of the page before.")
    limit = serializers.IntegerField(min_value=1, max_value=100, default=25)


@cache
def page_shape(row: type[serializers.Serializer]) -> serializers.Serializer:
    return inline_serializer(
        f"{row.__name__}Page", {"next": serializers.URLField(allow_null=True), "results": row(many=True)}
    )


def page(request: Request, row: type[serializers.Serializer], *tiers: QuerySet) -> Response:
    """The tiers follow one another. The last sort key of each must be unique, and no key may be null."""
    wanted = query_of(request, Paging)
    limit = wanted["limit"]
    filters = sorted(item for item in request.query_params.items() if item[0] not in ("cursor", "limit"))
    signer = signing.Signer(salt=ascii([request.path, filters]))
    try:
        first, *last_seen = signer.unsign_object(wanted["cursor"]) if "cursor" in wanted else [0]
    except signing.BadSignature:
        raise serializers.ValidationError({"cursor": ["This cursor is not from this list."]}) from None
    found: list[tuple[int, Any]] = []
    for number, tier in enumerate(tiers[first:], first):
        for run in _runs(tier, last_seen if number == first else []):
            if len(found) <= limit:
                found += [(number, each) for each in run[: limit + 1 - len(found)]]
    following = None
    if len(found) > limit:
        number, last = found[limit - 1]
        keys = [str(getattr(last, f"key_{n}")) for n in range(len(tiers[number].query.order_by))]
        following = replace_query_param(request.build_absolute_uri(), "cursor", signer.sign_object([number, *keys]))
    rows = row([each for _, each in found[:limit]], many=True, context={"request": request})
    return Response({"next": following, "results": rows.data})


def _runs(tier: QuerySet, last_seen: list[Any]) -> Iterator[QuerySet]:
    """What follows a row, as one range of the index for each sort key. Joined with OR, they would be a scan."""
    order: Any = tier.query.order_by
    keys = {f"key_{n}": F(key.lstrip("-")) if isinstance(key, str) else key for n, key in enumerate(order)}
    tier = tier.annotate(**keys)
    if not last_seen:
        yield tier
    for n in reversed(range(len(last_seen))):
        tied = {f"key_{m}__in": [last_seen[m]] for m in range(n)}  # SQLite cannot look "NOT flag" up in an index
        beyond = "lt" if str(order[n]).startswith("-") else "gt"
        yield tier.filter(**tied, **{f"key_{n}__{beyond}": last_seen[n]})
