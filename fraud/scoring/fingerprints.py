"""The stored MinHash index."""

from collections.abc import Sequence
from datetime import datetime

import numpy as np
from django.db import connection, transaction

from fraud.core.text.copies import SIMILAR, band_keys, jaccard, shingles
from fraud.core.text.words import Text
from fraud.models import Fingerprint
from reviews.models import Review, Revision
from reviews.models.reviews import whole_text
from reviews.states import locked
from shop.files.batches import batched


def keys_of(text: str) -> list[int]:
    """The band keys that a text is filed under; none if it is too short to judge."""
    hashes = shingles(Text(text))
    return band_keys(hashes).tolist() if len(hashes) else []


@transaction.atomic
def index_text(review_id: int) -> None:
    """Make the review's fingerprints those of its present text."""
    review = locked(review_id)
    Fingerprint.objects.filter(review=review).delete()
    if keys := keys_of(review.whole_text):
        written_at = _first_written(review)
        Fingerprint.objects.bulk_create(Fingerprint(review=review, key=key, written_at=written_at) for key in keys)


def index_new_texts(review_ids: Sequence[int]) -> None:
    """For reviews that were never indexed or edited. It is SQL because building 16 models for each costs the most."""
    rows = [
        (review.pk, key, written_at)
        for review in Review.objects.filter(pk__in=review_ids).only("title", "text", "created_at")
        for written_at in [connection.ops.adapt_datetimefield_value(review.created_at)]
        for key in keys_of(review.whole_text)
    ]
    with connection.cursor() as cursor:
        for batch in batched(rows, 300):
            values = ", ".join(["(%s, %s, %s)"] * len(batch))
            cursor.execute(
                f'INSERT INTO {Fingerprint._meta.db_table} (review_id, "key", written_at) VALUES {values}',
                [value for row in batch for value in row],
            )


def _shingles(version: Review | Revision) -> np.ndarray:
    return shingles(Text(whole_text(version.title, version.text)))


def _first_written(review: Review) -> datetime:
    """When this wording first appeared.

    Mending a typo keeps an author ahead of those who copied them, and pasting someone's words into an old
    review does not put the paster ahead.
    """
    if review.edited_at is None:
        return review.created_at
    revisions = list(review.revisions.all())
    sets = [*map(_shingles, revisions), _shingles(review)]
    likeness = jaccard(sets, np.arange(len(revisions)), np.full(len(revisions), len(revisions)))
    alike = (revision.created_at for revision, x in zip(revisions, likeness, strict=True) if x >= SIMILAR)
    return next(alike, review.edited_at)
