"""How a reader of texts is declared. `reading.py` lists them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from fraud.core.arrays import Array, Measurements
from fraud.core.text.words import Text

SHIPPED = Path(__file__).parent.parent / "shipped"


@dataclass(frozen=True)
class Detector:
    """Something that reads texts by themselves, with no other knowledge of the review."""

    measurements: tuple[str, ...]  # the first is the term that its words are coloured for
    read: Callable[[Sequence[Text]], Measurements]  # NaN where it abstains
    # How much each of the text's words points to fake (positive) or genuine, on any scale.
    explain: Callable[[Text], Array] | None = None
