"""The periodic search for rings and bursts, and the groups it keeps."""

from collections import Counter
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Count, Max, Q
from django.utils import timezone

from fraud.core.groups import find_groups
from fraud.core.groups.bursts import SMALLEST
from fraud.core.history import History
from fraud.models import Group, Membership, Policy
from fraud.scoring.news import mark_stale
from fraud.scoring.slices import columns_of
from reviews.models import Review, Revision
from shop.files.batches import batched
from shop.files.collector import seldom_collecting

NEWEST = 200_000  # reviews searched
AT_ONCE = 5_000  # rows in a statement
RUSH = timedelta(hours=1)


def rush_awaits_search() -> bool:
    """Whether a product with a review that the search has not seen has lately had enough of them to be a burst."""
    searched_to = next(iter(Policy.current().searched_to), None) or 0
    products = set(Review.objects.filter(pk__gt=searched_to).order_by("-pk").values_list("product", flat=True)[:500])
    lately = Review.objects.filter(product__in=products, created_at__gte=timezone.now() - RUSH)
    return lately.values("product").annotate(reviews=Count("pk")).filter(reviews__gte=SMALLEST).exists()


@seldom_collecting()
def refresh_groups() -> list[Group]:
    """Bring the stored groups up to date, mark the reviews whose part changed, and return the new groups."""
    # Groups follow from posts and edits alone. Read first, so that one made during the search brings another.
    newest = [table.objects.aggregate(id=Max("pk"))["id"] for table in (Review, Revision)]
    if newest == Policy.current().searched_to:
        return []
    floor = Review.objects.order_by("-pk").values_list("pk", flat=True)[NEWEST : NEWEST + 1].first() or 0
    ids, columns = columns_of(Q(pk__gt=floor))
    history = History.of(len(ids), columns)
    found = []
    for group in sorted(find_groups(history), key=lambda group: -len(group.rows)):
        parts = {
            ids[history.source[row]]: {name: int(values[n]) for name, values in group.columns.items()}
            for n, row in enumerate(group.rows)
        }
        found.append((group.kind, group.evidence, parts))
    return _store(found, floor, newest)


@transaction.atomic
def _store(found: list[tuple[str, list[str], dict[int, Any]]], floor: int, newest: list[int | None]) -> list[Group]:
    Policy.objects.update(searched_to=newest)  # its lock also lets one search write at a time
    stored = {
        (m.group.kind, m.review_id): m for m in Membership.objects.filter(review__gt=floor).select_related("group")
    }
    new, claimed, changed = [], set(), []
    first_found: dict[int, Group] = {}  # for each review, and so its largest group
    for kind, evidence, parts in found:
        # A group is the stored one that most of its members were in. After a split the largest part keeps it.
        former = Counter(m.group for review in parts if (m := stored.get((kind, review))) and m.group not in claimed)
        group = former.most_common(1)[0][0] if former else Group(kind=kind)
        if not former:
            new.append(group)
        outer = {first_found.get(review) for review in parts}
        within = only.pk if len(outer) == 1 and (only := outer.pop()) else None
        if (group.evidence, group.within_id) != (evidence, within):
            group.evidence, group.within_id = evidence, within
            group.save(update_fields=["evidence", "within"] if former else None)
        claimed.add(group)
        for review, part in parts.items():
            first_found.setdefault(review, group)
            old = stored.get((kind, review))
            if old and (old.group_id, old.part) == (group.pk, part):
                del stored[kind, review]
            else:
                changed.append(Membership(group=group, review_id=review, part=part))
    for outdated in batched(list(stored.values()), AT_ONCE):
        Membership.objects.filter(pk__in=[membership.pk for membership in outdated]).delete()
    Membership.objects.bulk_create(changed)
    Group.objects.filter(memberships=None).delete()
    for grown in {membership.group_id for membership in changed}:
        latest = Review.objects.filter(memberships__group=grown).aggregate(at=Max("created_at"))["at"]
        Group.objects.filter(pk=grown).update(last_review_at=latest)
    for touched in batched([*changed, *stored.values()], AT_ONCE):
        mark_stale([membership.review_id for membership in touched])
    return new
