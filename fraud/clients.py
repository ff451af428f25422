"""What another shop can do: have reviews scored, label them, and have them forgotten."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from fraud.models import Client, ClientReview
from fraud.models.clients import KEYS
from reviews.identity import keyed_hash
from shop.background import ask

PATIENCE = 20  # seconds


def score_for_client(*, client: Client, reviews: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    """A verdict for each review, given as `review_id` and any columns of the scorer's history. Raises NoAnswer.

    An id that was sent before is replaced, keeping its date and label, so a retry never counts twice.
    """
    dates = dict(
        client.reviews.filter(review_id__in=[r["review_id"] for r in reviews]).values_list("review_id", "created_at")
    )
    rows = [_row(client, dict(review), dates.get(review["review_id"])) for review in reviews]
    changed = ["created_at", "text", "facts", *KEYS]
    ClientReview.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["client", "review_id"], update_fields=changed
    )
    return ask("fraud.scoring.clients.score", client.pk, [row.pk for row in rows], timeout=PATIENCE)


def _row(client: Client, facts: dict[str, Any], first_sent_at: datetime | None) -> ClientReview:
    keys = {key: keyed_hash(f"client {client.pk} {key}", facts.pop(key, None) or "") for key in KEYS}
    # An undated review is filed under the time it arrived. The scorer still reads its date as unknown.
    created_at, text = facts.get("at") or first_sent_at or timezone.now(), facts.pop("text", None)
    facts["has_text"] = None if text is None else bool(text)
    review_id = facts.pop("review_id")
    facts = {name: _plain(value) for name, value in facts.items() if value is not None}
    return ClientReview(client=client, review_id=review_id, created_at=created_at, text=text or "", facts=facts, **keys)


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return [*map(_plain, value)]
    return value.timestamp() if isinstance(value, datetime) else value


@transaction.atomic
def label_for_client(*, client: Client, review_id: str, is_fake: bool | None) -> None:
    """None withdraws the label. Raises ClientReview.DoesNotExist."""
    if not client.reviews.filter(review_id=review_id).update(is_fake=is_fake):
        raise ClientReview.DoesNotExist
    note_feedback(client)


@transaction.atomic
def forget_for_client(*, client: Client, review_id: str) -> None:
    client.reviews.get(review_id=review_id).delete()
    note_feedback(client)


def note_feedback(client: Client) -> None:
    """Tell the workers that this client's model needs counting again."""
    Client.objects.filter(pk=client.pk).update(feedback_count=F("feedback_count") + 1)
