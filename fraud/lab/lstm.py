"""The shop's LSTM: keeping it and reading with it. For workers and commands only."""

from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from fraud.core.arrays import Array
from fraud.deep import has_deep
from fraud.models import ModelVersion
from fraud.models.lstm import Lstm

if TYPE_CHECKING:
    from fraud.core.lstm.network import Network


def keep_lstm(*, weights: bytes, source: str, report: dict[str, Any]) -> Lstm:
    """Older ones go, unless a version of the model reads with them."""
    lstm = Lstm.objects.create(weights=weights, source=source, report=report)
    in_use = [pk for pk in ModelVersion.objects.values_list("data__lstm", flat=True) if pk]
    # The one before stays too, because a refit may be trying it now.
    Lstm.objects.filter(pk__lt=lstm.pk - 1).exclude(pk__in=in_use).defer("weights").delete()
    return lstm


def newest_lstm() -> Lstm | None:
    return Lstm.objects.defer("weights").order_by("pk").last()


def lstm_evidence(lstm_id: int, texts: Array) -> Array:
    """Log-odds for the verdict. A worker without the extra leaves them unknown."""
    if not has_deep():
        return np.full(len(texts), np.nan)
    from fraud.core.lstm.reading import evidence_of

    return evidence_of(_network(lstm_id), texts)


def lstm_reading(text: str) -> dict[str, Any] | None:
    """The newest LSTM's `probability` and `highlights`. None without one, without the extra, or for too few words."""
    newest = newest_lstm()
    if newest is None or not has_deep():
        return None
    from fraud.core.lstm.reading import reading

    return reading(_network(newest.pk), text)


@lru_cache(maxsize=2)
def _network(lstm_id: int) -> "Network":
    from fraud.core.lstm.network import Network

    return Network.load(bytes(Lstm.objects.get(pk=lstm_id).weights))
