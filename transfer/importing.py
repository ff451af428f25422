"""What every importer takes and gives, so that the commands and the admin's upload can run any of them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

from django.db import transaction

from fraud.core.progress import Step, silent_step
from shop.files.batches import batched

BATCH = 900  # rows in one statement

T = TypeVar("T")


@dataclass(frozen=True)
class Options:
    dry_run: bool = False
    date_order: str | None = None
    mapping: dict[str, str] = field(default_factory=dict)  # Candor's name for a column: the file's
    download_pictures: bool = False
    step: Step = silent_step


@dataclass
class Summary:
    layout: str
    counts: Counter[str] = field(default_factory=Counter)  # by singular noun, in the order in which they are said
    notes: list[str] = field(default_factory=list)  # whatever was not taken exactly as it stood
    placeholders: list[str] = field(default_factory=list)  # names of the hidden products made for unknown ones

    def note(self, what: str, names: list[str]) -> None:
        """Say that `what` holds for these, if there are any, and name the first few."""
        if names:
            self.notes.append(f"{what} ({len(names):,}): {', '.join(names[:10])}{', …' * (len(names) > 10)}")

    def __str__(self) -> str:
        return ", ".join(f"{count} {noun}{'s' * (count != 1)}" for noun, count in self.counts.items())


@contextmanager
def all_or_nothing(options: Options) -> Iterator[None]:
    with transaction.atomic():
        yield
        transaction.set_rollback(options.dry_run)


def batches(items: Iterable[T]) -> Iterator[list[T]]:
    return batched(items, BATCH)
