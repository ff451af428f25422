"""How long work reports its progress to a command or a page."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

Advance = Callable[[int, int], None]  # takes (done, total)
Step = Callable[[str], AbstractContextManager[Advance]]  # opens a named stage


def silent_advance(done: int, total: int) -> None:
    pass


def silent_step(description: str) -> AbstractContextManager[Advance]:
    return nullcontext(silent_advance)
