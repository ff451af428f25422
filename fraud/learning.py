"""The shop's own model: the version in use, its counts from the decisions that stand, and refits."""

import json
import zlib
from dataclasses import asdict, replace
from datetime import datetime
from functools import cache, lru_cache, partial

import numpy as np
from django.db.models import F, Max, OuterRef, Subquery
from django.utils import timezone

from fraud.core import learning
from fraud.core.arrays import Array
from fraud.core.naive_bayes import Labelled, Model
from fraud.core.shipping import dump_model, load_model, shipped_model
from fraud.core.text.taught import Taught, useful_lengths
from fraud.lab.lstm import lstm_evidence, newest_lstm
from fraud.models import LiveModel, ModelVersion, Policy, Verdict
from fraud.scoring.sources import LABEL
from reviews.models import Decision, Queue, Review, Revision
from reviews.models.reviews import whole_text

MOST_LABELS = 20_000  # the newest; this bounds a recount and lets the model forget
VERSIONS_KEPT = 60


def live_model(policy: Policy) -> tuple[Model, str]:
    """The model to score with, and its name for the verdict."""
    live = LiveModel.objects.filter(basis=_basis(policy)).defer("data").first() or recount()
    name = live.basis if policy.version_id else "shipped"
    if live.decisions:
        name += f" + {live.decisions} decisions"
    return _parsed(live.counted_at, policy.version_id), name


def recount() -> LiveModel:
    """Rebuild the counts from scratch, so that no undo or rollback can leave them wrong."""
    LiveModel.objects.update(is_stale=False)  # first, so that a decision made meanwhile marks it again
    policy = Policy.current()
    labelled, _ = standing_labels(policy)
    # The wording model is large and belongs to the version, so it is not written again with every decision.
    model = replace(_version(policy.version_id).counted(labelled), taught=Taught(None, _useful_lengths()))
    live = LiveModel(
        pk=1, basis=_basis(policy), data=dump_model(model), decisions=len(labelled), counted_at=timezone.now()
    )
    fields = ["basis", "data", "decisions", "counted_at"]
    LiveModel.objects.bulk_create([live], update_conflicts=True, unique_fields=["id"], update_fields=fields)
    return live


def awaits_recount() -> bool:
    return LiveModel.objects.filter(is_stale=True).exists()


def _useful_lengths() -> tuple[float, float]:
    helpful = Review.objects.filter(helpful_votes__gt=0).order_by("-pk")
    words = helpful.values_list("assessment__verdict__measurements__words", flat=True)[:2_000]
    return useful_lengths([count for count in words if count])


def standing_labels(policy: Policy) -> tuple[Labelled, list[int]]:
    """People's decisions, with what was measured when they made them, and their ids. A verdict is never a label."""
    # The revision that was judged, so that an author cannot take a lesson back by editing.
    judged = Verdict.objects.filter(review=OuterRef("pk"), revision=OuterRef("decision__revision")).order_by("-pk")
    decided = Review.objects.filter(decision__isnull=False).annotate(
        label=LABEL, measured=Subquery(judged.values("measurements")[:1])
    )
    columns = ("label", "author", "decision__from_queue", "assessment__sampled_at_rate", "decision", "measured")
    newest = decided.filter(label__isnull=False).order_by("-decision").values_list(*columns)[:MOST_LABELS]
    rows = [row for row in newest if row[-1]]
    # Moderators see every held review and only a sample of the rest, so each held one stands for fewer reviews.
    chances = [(rate or policy.spot_check_rate) if queue == Queue.SPOT_CHECK else 1 for _, _, queue, rate, *_ in rows]
    weights = np.minimum(1, policy.spot_check_rate / np.array(chances, dtype=float))
    fake, authors, _, _, decision_ids, measured = ([row[column] for row in rows] for column in range(len(columns)))
    return Labelled.of(measured, fake, weights, authors), decision_ids


def _texts_judged(decision_ids: list[int]) -> Array:
    judged = Revision.objects.filter(
        review__decision__gte=min(decision_ids, default=0), number=F("review__decision__revision")
    )
    texts = {pk: whole_text(title, text) for pk, title, text in judged.values_list("review__decision", "title", "text")}
    return np.array([texts.get(pk) for pk in decision_ids], dtype=object)


def decided_texts() -> tuple[Array, Array, Array]:
    """The text, label and author of each decision that stands, oldest first."""
    labelled, decision_ids = standing_labels(Policy.current())
    return _texts_judged(decision_ids)[::-1], labelled.fake[::-1], labelled.author[::-1]


def refit() -> ModelVersion | None:
    """Fit a new version if there are enough decisions and a new one or a new LSTM, and use it if it does no worse."""
    policy, newest = Policy.current(), Decision.objects.aggregate(id=Max("pk"))["id"]
    if not policy.refits or newest is None:
        return None
    lstm, tried = newest_lstm(), ModelVersion.objects.filter(last_decision=newest)
    if (tried.filter(created_at__gte=lstm.created_at) if lstm else tried).exists():
        return None
    labelled, decision_ids = standing_labels(policy)
    current, texts = _version(policy.version_id), _texts_judged(decision_ids)
    reader = partial(lstm_evidence, lstm.pk) if lstm else None
    result = learning.refit(shipped_model(), current, labelled, texts, policy.threshold, reader)
    if result is None:
        return None
    version = ModelVersion.objects.create(
        data=dump_model(result.model.counted(labelled.where(np.zeros(len(labelled), dtype=bool))))
        | ({"lstm": lstm.pk} if lstm and result.model.taught.lstm else {}),
        decisions=len(labelled),
        last_decision=newest,
        trial={"new": asdict(result.new), "current": asdict(result.current)},
        passed=result.no_worse,
    )
    # Conditional, so that an admin who rolled back during the fit is not overruled.
    if version.passed and Policy.objects.filter(refits=True, version=policy.version_id).update(version=version):
        recount()
    ModelVersion.objects.filter(pk__lte=version.pk - VERSIONS_KEPT, policy=None).delete()
    return version


def _version(version_id: int | None) -> Model:
    if not version_id:
        return shipped_model()
    data = ModelVersion.objects.get(pk=version_id).data
    model, lstm = load_model(data), partial(lstm_evidence, data["lstm"]) if "lstm" in data else None
    return replace(model, taught=replace(model.taught, lstm=lstm))


def _basis(policy: Policy) -> str:
    return f"version {policy.version_id}" if policy.version_id else _shipped_basis()


@cache
def _shipped_basis() -> str:
    """Changes with the shipped table, so that an upgrade recounts."""
    return f"shipped {zlib.crc32(json.dumps(dump_model(shipped_model())).encode()):08x}"


@lru_cache(maxsize=1)
def _parsed(counted_at: datetime, version_id: int | None) -> Model:
    model = load_model(LiveModel.objects.get().data)
    return replace(model, taught=replace(_version(version_id).taught, useful_words=model.taught.useful_words))
