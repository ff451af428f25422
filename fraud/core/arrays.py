"""The types and the units of time, in seconds, that the whole core uses."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
Measurements = dict[str, Array]  # a number for each review, NaN where it is unknown

MINUTE, HOUR, DAY = 60, 3_600, 86_400
