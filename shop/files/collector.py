"""Keeps Python's garbage collector out of the way of large files."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

OBJECTS = 5_000_000  # made between two searches for garbage; Python's default is some hundreds


@contextmanager
def seldom_collecting() -> Iterator[None]:
    """For work that keeps a list for each row of a file. Searching those for cycles would take half of its time."""
    before = gc.get_threshold()
    gc.set_threshold(OBJECTS)
    try:
        yield
    finally:
        gc.set_threshold(*before)
