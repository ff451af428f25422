"""The periodic search for rings and bursts, and the groups it keeps."""

from collections import Counter
from typing import Any

from django.db import transaction

from fraud.core.groups import find_groups
from fraud.core.history import History
from fraud.models import Group, Membership, Policy
from fraud.news import mark_stale
from fraud.slices import columns_of
from reviews.models import Review

NEWEST = 200_000  # reviews searched


def refresh_groups() -> list[Group]:
    """Bring the stored groups up to date, mark the reviews whose part changed, and return the new groups."""
    floor = Review.objects.order_by("-pk").values_list("pk", flat=True)[NEWEST : NEWEST + 1].first() or 0
    ids, columns = columns_of(Review.objects.filter(pk__gt=floor))
    history = History.of(len(ids), columns)
    found = []
    for group in find_groups(history):
        parts = {
            ids[history.source[row]]: {name: int(values[n]) for name, values in group.columns.items()}
            for n, row in enumerate(group.rows)
        }
        found.append((group.kind, group.evidence, parts))
    return _store(found, floor)


@transaction.atomic
def _store(found: list[tuple[str, list[str], dict[int, Any]]], floor: int) -> list[Group]:
    Policy.objects.select_for_update().get(pk=Policy.current().pk)  # one search writes at a time
    stored = {
        (m.group.kind, m.review_id): m for m in Membership.objects.filter(review__gt=floor).select_related("group")
    }
    new, claimed, changed = [], set(), []
    for kind, evidence, parts in found:
        # A group is the stored one that most of its members were in.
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
