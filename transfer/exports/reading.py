"""Reading a whole table for an export."""

from collections.abc import Iterator
from typing import TypeVar

from django.db.models import Model, QuerySet

from transfer.importing import BATCH, batches

Stored = TypeVar("Stored", bound=Model)
Row = TypeVar("Row")


def by_id(rows: QuerySet[Stored, Row]) -> Iterator[Row]:
    """The ids come first, since PostgreSQL works out the whole of a cursor's result before it gives any of it."""
    rows = rows.order_by("pk")
    for ids in batches(rows.values_list("pk", flat=True).iterator(BATCH)):
        yield from rows.filter(pk__in=ids)
