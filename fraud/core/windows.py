"""A review's neighbours: the reviews nearest to it in time that share its author, product, network and so on.

Every measurement looks through one of these windows and no window is wider than its reach. That is why
the task, which loads only the windows, gets the same score as an audit of the whole history.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from fraud.core.arrays import Array

_ERA = 2**36  # seconds: more than any span of dates, so that a key and a time pack into one integer
_BLOCK = 20_000  # rows compared with their neighbours at once, which bounds memory


@dataclass(frozen=True)
class Window:
    """For each of `rows`, the run `order[low:high]` of its neighbours, itself among them at `place`."""

    rows: Array
    known: Array  # false where the row has no key, or no date to measure a span from
    order: Array
    stamps: Array
    dated: Array
    place: Array
    low: Array
    high: Array

    @classmethod
    def along(cls, keys: Array, at: Array, rows: Array, *, reach: int, at_posting: bool = False) -> "Window":
        """`keys` (-1 is unknown) and `at` describe a history in time order, undated rows last."""
        order = np.argsort(keys, kind="stable")
        place = np.empty_like(order)
        place[order] = np.arange(len(order))
        place, known = place[rows], keys[rows] >= 0
        sizes = np.bincount(keys + 1)
        end = np.cumsum(sizes)[keys[rows] + 1]
        low = np.maximum(end - sizes[keys[rows] + 1], place - reach)
        high = place + 1 if at_posting else np.minimum(end, place + reach + 1)
        seconds = np.where(np.isnan(at), _ERA - 1, np.floor(at) + _ERA // 4).astype(np.int64)
        stamps = (keys * _ERA + seconds)[order]
        low, high = np.where(known, low, place), np.where(known, high, place + 1)
        return cls(rows, known, order, stamps, ~np.isnan(at[rows]), place, low, high)

    def within(self, seconds: int) -> "Window":
        # Searched for in the stamps' own order, which is several times faster than in the rows'.
        low = np.maximum(self.low, np.searchsorted(self.stamps, self.stamps - seconds, "left")[self.place])
        high = np.minimum(self.high, np.searchsorted(self.stamps, self.stamps + seconds, "right")[self.place])
        return replace(self, low=low, high=high, known=self.known & self.dated)

    def nearest(self, count: int) -> "Window":
        low, high = np.maximum(self.low, self.place - count), np.minimum(self.high, self.place + count + 1)
        return replace(self, low=low, high=high)

    @property
    def before(self) -> "Window":
        return replace(self, high=self.place + 1)

    @property
    def after(self) -> "Window":
        return replace(self, low=self.place)

    def count(self) -> Array:
        """How many other reviews are in the window."""
        return self._where_known(self.high - self.low - 1)

    def sum(self, values: Array) -> Array:
        """The total over the other reviews. Whole numbers keep it exact, whatever else the history holds."""
        values = np.where(np.isnan(values), 0.0, values)
        running = np.concatenate([[0], np.cumsum(values[self.order])])
        return self._where_known(running[self.high] - running[self.low] - values[self.rows])

    def sum_alike(self, kinds: Array, values: Array) -> Array:
        """The total over the other reviews of the row's own kind, such as those with its number of stars."""
        own, totals = kinds[self.rows], np.full(len(self.rows), np.nan)
        for kind in np.unique(own[~np.isnan(own)]):
            totals = np.where(own == kind, self.sum(values * (kinds == kind)), totals)
        return totals

    def mean(self, values: Array, *, at_least: int = 1) -> Array:
        """The mean of the known values of the other reviews, if there are enough of them."""
        count = self.sum(~np.isnan(values))
        return self.sum(values) / np.where(count >= at_least, count, np.nan)

    def first(self, values: Array) -> Array:
        return self._where_known(values[self.order[self.low]])

    def last(self, values: Array) -> Array:
        return self._where_known(values[self.order[self.high - 1]])

    def distinct(self, keys: Array, where: Callable[[Array, Array], Array] | None = None) -> Array:
        """How many keys besides the row's own its neighbours have, counting those `where(row, neighbour)`."""
        totals = np.zeros(len(self.rows))
        crowded = np.flatnonzero(self.known & (self.high - self.low > 1))
        for start in range(0, len(crowded), _BLOCK):
            block = crowded[start : start + _BLOCK]
            low, high, own = self.low[block, None], self.high[block, None], self.rows[block, None]
            others = self.order[np.minimum(low + np.arange((high - low).max()), high - 1)]
            counted = (keys[others] != keys[own]) & (where(own, others) if where else True)
            found = np.sort(np.where(counted, keys[others], -1), axis=1)
            totals[block] = (np.diff(found, axis=1, prepend=-1) > 0).sum(axis=1)
        return self._where_known(totals)

    def pairs(self) -> tuple[Array, Array]:
        """Every (row, neighbour), as two arrays."""
        sizes = self.high - self.low
        others = self.order[np.arange(sizes.sum()) + np.repeat(self.low - (np.cumsum(sizes) - sizes), sizes)]
        rows = np.repeat(self.rows, sizes)
        return rows[rows != others], others[rows != others]

    def _where_known(self, values: Array) -> Array:
        return np.where(self.known, values, np.nan)
