"""Where reviews are scored, for the first time and again. Safe to repeat."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import timedelta

import numpy as np
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from fraud.core.arrays import Array
from fraud.core.features import measure
from fraud.core.hindsight import bears_on
from fraud.core.progress import Advance
from fraud.core.text.copies import Copies
from fraud.core.text.highlights import highlights
from fraud.core.verdicts import Scores
from fraud.learning import live_model
from fraud.models import Assessment, Policy, Verdict
from fraud.scoring import news
from fraud.scoring.claims import claimed
from fraud.scoring.fingerprints import index_text
from fraud.scoring.outcomes import record
from fraud.scoring.slices import load_slice
from reviews.models import Review, State
from shop.files.batches import batched

logger = logging.getLogger(__name__)
BATCH = 50
TAKEN_AT_ONCE = 10  # new reviews, by one worker
MOST_RESCORED = 1_000  # in one go; the rest keep their marks
RESCORED_AT_ONCE = 5  # which is as long as a new review waits for them
RIGHT_OF_WAY = timedelta(minutes=1)  # it ends, so that a review that cannot be scored holds nothing up
_SCORED = Review.objects.filter(assessment__verdict__revision=F("revision")).exclude(state=State.DELETED)


def score_written(review_id: int) -> None:
    """Score a review that was just written, and with it a few that wait behind it, which costs far less for each."""
    waiting = Review.objects.filter(Q(pk=review_id) | _written_within(RIGHT_OF_WAY), state=State.PENDING)
    revisions = dict(waiting.filter(pk__gte=review_id).order_by("pk").values_list("pk", "revision")[:BATCH])
    if review_id in revisions:
        with claimed(revisions, TAKEN_AT_ONCE) as ids:
            _score_first(ids)
    elif not _SCORED.filter(pk=review_id).exists():  # it was deleted, or a moderator was quicker
        index_text(review_id)


def score_pending(*, older_than: timedelta = timedelta(), advance: Advance | None = None) -> int:
    """Score every review that still waits for a verdict, and return how many got one."""
    waiting = Review.objects.filter(state=State.PENDING)
    return _score_first(_by_product(waiting.exclude(_written_within(older_than)) if older_than else waiting), advance)


def rescore_stale(*, urgent_only: bool = False) -> int:
    """First verdicts come first, because their authors are waiting.

    An urgent round stops for them, since their own tasks are queued behind it. A full round must finish, so it
    scores them as it goes.
    """
    marked = news.stale(urgent_only=urgent_only).exclude(review__state=State.PENDING)
    ids = list(marked.order_by("pk").values_list("pk", flat=True)[:MOST_RESCORED])
    scored, together = 0, set(ids)
    for batch in batched(ids, RESCORED_AT_ONCE):
        if not urgent_only:
            _score_first(_by_product(_newcomers()))
        elif _newcomers().exists():
            break
        scored += _score_what_can_be(batch, together)
    return scored


def _newcomers() -> QuerySet[Review]:
    return Review.objects.filter(_written_within(RIGHT_OF_WAY), state=State.PENDING)


def _written_within(span: timedelta) -> Q:
    lately = (timezone.now() - span, timezone.now())
    return Q(edited_at__range=lately) | Q(edited_at=None, created_at__range=lately)


def _by_product(reviews: QuerySet[Review]) -> list[int]:
    """So that the reviews in a batch share their neighbours."""
    return list(reviews.order_by("product", "created_at").values_list("pk", flat=True))


def _score_first(ids: list[int], advance: Advance | None = None) -> int:
    # All texts are indexed first, so that copies see each other whichever is scored first.
    for review_id in ids:
        index_text(review_id)
    scored, together = 0, set(ids)
    for number, batch in enumerate(batched(ids, BATCH), start=1):
        scored += _score_what_can_be(batch, together)
        if advance:
            advance(min(number * BATCH, len(ids)), len(ids))
    return scored


def _score_what_can_be(ids: list[int], together: Collection[int]) -> int:
    """One review that breaks the scorer must not keep the rest of its batch waiting."""
    try:
        return score_reviews(ids, together=together)
    except Exception:
        if len(ids) > 1:
            return sum(_score_what_can_be([review_id], together) for review_id in ids)
        logger.exception("Review %s could not be scored", ids[0])
        return 0


def score_reviews(ids: Collection[int], *, together: Collection[int] = ()) -> int:
    """Score those of `ids` that are pending or stale. Reviews scored `together` have already seen each other."""
    marks = Assessment.objects.filter(pk__in=ids, is_stale=True).in_bulk()
    reviews = [r for r in Review.objects.filter(pk__in=ids) if r.state == State.PENDING or r.pk in marks]
    if not reviews:
        return 0
    policy = Policy.current()
    (view, slice_ids), (model, name) = load_slice(reviews), live_model(policy)
    view = replace(view, taught=model.taught)
    scores = Scores(model, measure(view))
    for verdict in verdicts_on(reviews, scores, name, view.copies, view.rows, slice_ids):
        record(verdict, model, policy)
    for mark in marks.values():
        news.mark_heard(mark)
    sources = np.array([review.state == State.PENDING or marks[review.pk].is_source for review in reviews])
    touched = {slice_ids[row] for row in bears_on(view, scores.measurements, sources)}
    if others := [review_id for review_id in touched if review_id not in ids and review_id not in together]:
        news.mark_stale(others)
    return len(reviews)


def verdicts_on(
    reviews: Sequence[Review],
    scores: Scores,
    model_name: str,
    copies: Copies,
    rows: Array,
    history_ids: list[int],
    *,
    highlight_from: float = 0,
) -> list[Verdict]:
    """Unsaved. `rows` are the reviews' places in the history, and `history_ids` the review at each place."""
    own = np.isin(copies.row, rows)
    copies = replace(copies, row=copies.row[own], other=copies.other[own], similarity=copies.similarity[own])
    return [
        Verdict(
            review_id=review.pk,
            revision=review.revision,
            model_version=model_name,
            probability=scores.probability[n].item(),
            base=scores.model.base,
            evidence=scores.evidence(n),
            measurements=scores.known(n),
            reasons=reasons,
            flags=flags,
            highlights=highlights(review.whole_text, scores.contributions(n), scores.model.taught)
            if scores.probability[n] >= highlight_from
            else [],
            copies=[(history_ids[other], likeness) for other, likeness in copies.of(rows[n])],
        )
        for n, (review, flags, reasons) in enumerate(zip(reviews, scores.flags(), scores.reasons(), strict=True))
    ]
