"""What the reviews being scored can see of a history, and the notions that several features share."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from fraud.core.arrays import DAY, Array, Measurements
from fraud.core.history import History, side_of
from fraud.core.progress import Advance, silent_advance
from fraud.core.text.copies import Copies, find_copies
from fraud.core.text.reading import read
from fraud.core.text.taught import Taught
from fraud.core.windows import Window

# How many reviews a window reaches on each side. The task loads exactly these.
REACH = {"reviewer": 50, "product": 100, "network": 40, "device": 20, "address": 20}
FRESH = 2 * DAY  # an account this young has rarely had time to take a delivery


@dataclass(frozen=True)
class View:
    history: History
    rows: Array
    at_posting: bool = False
    taught: Taught = field(default_factory=Taught)
    on_texts_read: Advance = silent_advance

    @classmethod
    def whole(cls, history: History, **options: Any) -> "View":
        return cls(history, np.arange(len(history)), **options)

    def along(self, key: str, rows: Array | None = None) -> Window:
        keys, rows = getattr(self.history, key), self.rows if rows is None else rows
        return Window.along(keys, self.history.at, rows, reach=REACH[key], at_posting=self.at_posting)

    @cached_property
    def author(self) -> Window:
        return self.along("reviewer")

    @cached_property
    def product(self) -> Window:
        return self.along("product")

    @cached_property
    def _texts(self) -> tuple[Measurements, list[Array]]:
        return read(self.history.text, self.rows, self.on_texts_read)

    @property
    def readings(self) -> Measurements:
        return self._texts[0]

    @cached_property
    def copies(self) -> Copies:
        history = self.history
        written_at = history.at if self.at_posting else np.fmax(history.at, history.written_at)
        return find_copies(self._texts[1], history.reviewer, written_at, self.rows, at_posting=self.at_posting)

    def has_happened(self, times: Array) -> Array:
        """For every row of the history: whether an event at this time is in sight."""
        return times <= self.history.at if self.at_posting else np.isfinite(times)

    # The rest describe every row of the history, since a review is compared with its neighbours.

    @cached_property
    def side(self) -> Array:
        return side_of(self.history.stars)

    @cached_property
    def account_age(self) -> Array:
        return elapsed(self.history.opened_at, self.history.at)

    @cached_property
    def newcomer(self) -> Array:
        """1 where this is the only review in sight by its author."""
        others = self.along("reviewer", np.arange(len(self.history))).count()
        return where_known(others, (others == 0) & (self.history.has_other_reviews != 1))

    @cached_property
    def thinness(self) -> Array:
        """How many of these hold: no purchase, a fresh account, no words. Each is cheap for a fraudster."""
        return (self.history.paid == 0) * 1.0 + (self.account_age < FRESH) + (self.history.has_text == 0)


def where_known(source: Array, values: Array) -> Array:
    return np.where(np.isnan(source), np.nan, values)


def is_timed(times: Array) -> Array:
    return times % DAY > 0


def elapsed(start: Array, end: Array) -> Array:
    """Seconds from start to end. Between dates with no time it is never under half a day."""
    by_date = (end // DAY - start // DAY + 0.5) * DAY
    seconds = np.where(is_timed(start) & is_timed(end), end - start, by_date)
    return np.where(seconds >= 0, seconds, np.nan)
