"""The ids in a review's windows, found by walking indexes outward from it.

This is SQL because the ORM cannot put a LIMIT on each part of a UNION in SQLite.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.db import connection

from fraud.core.text import copies
from fraud.core.view import REACH
from fraud.models import ClientFingerprint, ClientReview, Fingerprint
from reviews.models import Review

COLUMNS = {
    "reviewer": "author_id",
    "product": "product_id",
    "network": "network",
    "device": "device",
    "address": "address",
}


def neighbour_ids(review: Review | ClientReview, columns: dict[str, str] = COLUMNS) -> set[int]:
    walks = [(columns[key], value, n) for key, n in REACH.items() if (value := getattr(review, columns[key]))]
    return _nearest(review._meta.db_table, "created_at", "id", review.created_at, review.pk, walks) if walks else set()


def copy_candidate_ids(fingerprints: Sequence[Fingerprint] | Sequence[ClientFingerprint]) -> set[int]:
    """Given fingerprints of one review."""
    walks = [("key", fingerprint.key, copies.REACH) for fingerprint in fingerprints]
    first = fingerprints[0]
    return _nearest(first._meta.db_table, "written_at", "review_id", first.written_at, first.review_id, walks)


def _nearest(
    table: str, time: str, id_: str, own_time: datetime, own_id: int, walks: list[tuple[str, Any, int]]
) -> set[int]:
    parts, values, stamp = [], [], connection.ops.adapt_datetimefield_value(own_time)
    for column, value, reach in walks:
        for comparison, direction in (("<", "DESC"), (">", "ASC")):
            parts.append(
                f'SELECT {id_} FROM (SELECT {id_} FROM {table} WHERE "{column}" = %s AND ({time}, {id_}) {comparison} '
                f"(%s, %s) ORDER BY {time} {direction}, {id_} {direction} LIMIT {reach}) AS walk"
            )
            values += [value, stamp, own_id]
    with connection.cursor() as cursor:
        cursor.execute(" UNION ALL ".join(parts), values)
        return {row[0] for row in cursor.fetchall()}
