"""Lets workers share a backlog. A claim only saves work: scoring a review twice does no harm."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

# The revision is part of the key, so that an edit is not left to a worker that has read the old words.
CLAIM = """SELECT id FROM unnest(%s::bigint[], %s::bigint[]) AS review (id, revision)
    WHERE pg_try_advisory_lock(id * 1024 + mod(revision, 1024)) LIMIT %s"""


@contextmanager
def claimed(revisions: dict[int, int], most: int) -> Iterator[list[int]]:
    """The first few of these reviews that no other worker is scoring. A claim ends with the block, or its process."""
    if connection.vendor != "postgresql":  # SQLite has one writer at a time, so a second worker would not help
        yield list(revisions)[:most]
        return
    with connection.cursor() as cursor:
        cursor.execute(CLAIM, [list(revisions), list(revisions.values()), most])
        try:
            yield [review_id for (review_id,) in cursor.fetchall()]
        finally:
            cursor.execute("SELECT pg_advisory_unlock_all()")
