"""The shop's LSTM: training it, keeping it and reading with it. For workers and commands only."""

from functools import lru_cache
from typing import TYPE_CHECKING, Any

from fraud.deep import has_deep
from fraud.models.lstm import Lstm

if TYPE_CHECKING:
    from fraud.core.lstm.network import Network


def lstm_reading(text: str) -> dict[str, Any] | None:
    """The newest LSTM's `probability` and `highlights`. None without one, without the extra, or for too few words."""
    newest = Lstm.objects.order_by("pk").values_list("pk", flat=True).last()
    if newest is None or not has_deep():
        return None
    from fraud.core.lstm.reading import reading

    return reading(_network(newest), text)


@lru_cache(maxsize=2)
def _network(lstm_id: int) -> "Network":
    from fraud.core.lstm.network import Network

    return Network.load(bytes(Lstm.objects.get(pk=lstm_id).weights))
