from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")


def batched(things: Iterable[T], size: int) -> Iterator[list[T]]:
    """As in itertools from Python 3.12."""
    remaining = iter(things)
    while batch := list(islice(remaining, size)):
        yield batch
