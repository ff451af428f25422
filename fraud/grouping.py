"""The periodic search for rings and bursts, and the groups it keeps."""

from collections import Counter
from typing import Any

from django.db import transaction
from django.db.models import Max

from fraud.core.groups import find_groups
from fraud.core.history import History
from fraud.models import Group, Membership, Policy
from fraud.news import mark_stale
from fraud.slices import columns_of
from reviews.models import Review, Revision

NEWEST = 200_000  # reviews searched


def refresh_groups() -> list[Group]:
    """Bring the stored groups up to date, mark the reviews whose part changed, and return the new groups."""
    # Groups follow from posts and edits alone. Read first, so that one made during the search brings another.
    newest = [table.objects.aggregate(id=Max("pk"))["id"] for table in (Review, Revision)]
    if newest == Policy.current().searched_to:
        return []
    floor = Review.objects.order_by("-pk").values_list("pk", flat=True)[NEWEST : NEWEST + 1].first() or 0
    ids, columns = columns_of(Review.objects.filter(pk__gt=floor))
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
    for kind, evidence, parts in found:
        # A group is the stored one that most of its members were in. After a split the largest part keeps it.
        former = Counter(m.group for review in parts if (m := stored.get((kind, review))) and m.group not in claimed)
        group = former.most_common(1)[0][0] if former else Group(kind=kind)
        if not former:
            new.append(group)
        if group.evidence != evidence:
            group.evidence = evidence
            group.save()
        claimed.add(group)
        for review, part in parts.items():
            old = stored.get((kind, review))
            if old and (old.group_id, old.part) == (group.pk, part):
                del stored[kind, review]
            else:
                changed.append(Membership(group=group, review_id=review, part=part))
    for outdated in _chunks(list(stored.values())):
        Membership.objects.filter(pk__in=[membership.pk for membership in outdated]).delete()
    Membership.objects.bulk_create(changed)
    Group.objects.filter(memberships=None).delete()
    for touched in _chunks([*changed, *stored.values()]):
        mark_stale([membership.review_id for membership in touched])
    return new


def _chunks(memberships: list[Membership]) -> list[list[Membership]]:
    return [memberships[start : start + 5_000] for start in range(0, len(memberships), 5_000)]
