"""The geometry of the charts in reports and on the dashboard. Plain Python, so web pages may use it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

WIDTH, HEIGHT = 440, 330
LEFT, RIGHT, TOP, BOTTOM = 56, 420, 12, 282  # the plot's edges
MOST_STEPS = 5
COLOURS = 9  # the classes series-0 to series-8

Points = Sequence[tuple[float, float]]


@dataclass(frozen=True)
class Axis:
    title: str
    low: float = 0.0
    high: float = 1.0
    style: str = ".0%"  # a format specification for the ticks

    def ticks(self) -> list[float]:
        """Round values, at even steps, that cover low to high."""
        span = self.high - self.low or 1
        unit = 10 ** math.floor(math.log10(span / MOST_STEPS))
        step = next(unit * size for size in (1, 2, 5, 10) if span / (unit * size) <= MOST_STEPS + 1e-9)
        first, last = math.floor(self.low / step + 1e-9), math.ceil((self.low + span) / step - 1e-9)
        return [index * step for index in range(first, last + 1)]

    def place(self, value: float, start: int, end: int) -> float:
        first, *_, last = self.ticks()
        return round(start + (value - first) / (last - first) * (end - start), 1)


@dataclass(frozen=True)
class Line:
    name: str
    points: Points
    guide: bool = False  # a dashed reference, such as chance


def line_chart(title: str, *, x: Axis, y: Axis, lines: Sequence[Line], dots: bool = False) -> dict[str, Any]:
    """A line with no points is left out but keeps its colour, so that charts of the same series agree."""
    drawn = []
    for index, line in enumerate(lines):
        points = [(x.place(across, LEFT, RIGHT), y.place(up, BOTTOM, TOP)) for across, up in line.points]
        if points:
            drawn.append(
                {
                    "name": line.name,
                    "style": "guide" if line.guide else f"series-{index % COLOURS}",
                    "path": " ".join(f"{across},{up}" for across, up in points),
                    "dots": points if dots and not line.guide else [],
                }
            )
    return {
        "title": title,
        "frame": {"width": WIDTH, "height": HEIGHT, "left": LEFT, "right": RIGHT, "top": TOP, "bottom": BOTTOM},
        "x": _marks(x, LEFT, RIGHT),
        "y": _marks(y, BOTTOM, TOP),
        "lines": drawn,
    }


def _marks(axis: Axis, start: int, end: int) -> dict[str, Any]:
    ticks = [(axis.place(tick, start, end), format(tick, axis.style)) for tick in axis.ticks()]
    return {"title": axis.title, "middle": (start + end) // 2, "ticks": ticks}


def daily_columns(counts: Mapping[date, int]) -> dict[str, Any]:
    """A column for each day, for templates/fraud/daily_columns.html."""
    y, floor = Axis("", high=max(MOST_STEPS, *counts.values()), style=",.0f"), 150
    step = (RIGHT - LEFT) // len(counts)
    columns = []
    for index, (day, count) in enumerate(counts.items()):
        top, is_labelled = y.place(count, floor, TOP), (len(counts) - 1 - index) % 7 == 0
        box = {"x": LEFT + index * step, "y": top, "width": step - 2, "height": round(floor - top, 1)}
        columns.append({"day": day, "count": count, "is_labelled": is_labelled} | box)
    frame = {"width": WIDTH, "height": floor + 24, "left": LEFT, "right": RIGHT, "bottom": floor}
    return {"frame": frame, "y": _marks(y, floor, TOP), "columns": columns, "total": sum(counts.values())}
