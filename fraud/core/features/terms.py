"""How a feature is declared."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from fraud.core.arrays import DAY, HOUR, MINUTE, Measurements
from fraud.core.view import View

Shares = Sequence[float | Sequence[float]]


@dataclass(frozen=True)
class Judgement:
    """A table set by reasoning, where no public data covers a measurement.

    `genuine` and `fake` are the percentages of each class expected in the bins that `edges` divide. A term
    that is given another measurement has a row of them for each bin that `given_edges` divide.
    """

    edges: Sequence[float]
    genuine: Shares
    fake: Shares
    given_edges: Sequence[float] = ()


@dataclass(frozen=True)
class Term:
    """One measurement's say in the verdict.

    With no judgement its shipped table comes from public data, or stays silent until a shop's labels fill it.
    """

    name: str
    says: Callable[[float], str]
    judgement: Judgement | None = None
    given: tuple[str, ...] = ()
    others_can_move: bool = False  # strangers can change it later, so it never takes a published review down
    often_missing: bool = False


@dataclass(frozen=True)
class Feature:
    name: str
    measure: Callable[[View], Measurements]
    terms: Sequence[Term]
    # Each flag is raised when the measurement reaches the value.
    flags: dict[str, tuple[str, float]] = field(default_factory=dict)


def some(count: float, noun: str) -> str:
    return f"{count:.0f} {noun}{'' if round(count) == 1 else 's'}" if round(count) else f"no {noun}s"


def span(days: float) -> str:
    for unit, seconds in (("year", 365 * DAY), ("month", 30 * DAY), ("day", DAY), ("hour", HOUR), ("minute", MINUTE)):
        if days * DAY >= seconds * (1.5 if seconds > DAY else 0.99):
            return some(days * DAY / seconds, unit)
    return "under a minute"
