"""The stored MinHash index."""

from datetime import datetime

import numpy as np
from django.db import transaction

from fraud.core.text.copies import SIMILAR, band_keys, jaccard, shingles
from fraud.core.text.words import Text
from fraud.models import Fingerprint
from reviews.models import Review, Revision
from reviews.models.reviews import whole_text
from reviews.states import locked


@transaction.atomic
def index_text(review_id: int) -> None:
    """Make the review's fingerprints those of its present text."""
    review = locked(review_id)
    Fingerprint.objects.filter(review=review).delete()
    hashes = _shingles(review)
    if len(hashes):
        written_at = _first_written(review)
        Fingerprint.objects.bulk_create(
            Fingerprint(review=review, key=key, written_at=written_at) for key in band_keys(hashes).tolist()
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
