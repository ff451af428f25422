"""Marks that new evidence leaves on reviews already scored.

However many events bear on a review, it carries one mark. It is scored again at once after its 1st, 3rd, 7th,
15th… event and otherwise at the next sweep, so a flood of n reviews costs each of them about log n scorings.
"""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import F, Q, QuerySet

from fraud.models import Assessment
from shop.background import enqueue


@transaction.atomic(savepoint=False)
def mark_stale(review_ids: Iterable[int], *, source: bool = False) -> None:
    """`source` says that these reviews changed themselves, as with a refund, and are not just near one that did."""
    # Locked in one order, since two workers often mark overlapping neighbours.
    marked = Assessment.objects.filter(pk__in=review_ids).order_by("pk").select_for_update().values("pk")
    change = {"is_stale": True, "news": F("news") + 1} | ({"is_source": True} if source else {})
    if Assessment.objects.filter(pk__in=marked).update(**change):
        enqueue("fraud.tasks.rescore")


def stale(*, urgent_only: bool) -> QuerySet[Assessment]:
    marked = Assessment.objects.filter(is_stale=True)
    return marked.filter(Q(is_source=True) | Q(news__gt=2 * F("heard"))) if urgent_only else marked


def mark_heard(assessment: Assessment) -> None:
    """Clear the mark as it was when `assessment` was read. Later news keeps it."""
    row = Assessment.objects.filter(pk=assessment.pk)
    if not row.filter(news=assessment.news).update(is_stale=False, is_source=False, heard=assessment.news):
        row.update(heard=assessment.news)
