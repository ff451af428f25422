"""What the commands that read and write files share: progress, options and errors."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from django.core.management import CommandError
from django.core.management.base import OutputWrapper
from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TaskProgressColumn, TimeElapsedColumn

from fraud.core.progress import Advance
from fraud.files.reviews import ReviewFile, read_reviews
from shop.files.dates import DATE_ORDERS
from shop.files.sheets import BadFile


@contextmanager
def step(stream: OutputWrapper, description: str) -> Iterator[Advance]:
    """A line of progress. Call what it yields with (done, total) to fill its bar."""
    columns = SpinnerColumn(), "{task.description:<28}", BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(file=stream._out), refresh_per_second=4) as progress:
        task = progress.add_task(description, total=None)
        yield lambda done, total: progress.update(task, completed=done, total=total)
        progress.update(task, completed=1, total=1)


def add_file_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="reviews as xlsx, as CSV or TSV (gzipped or not), or an App Store feed")
    add_date_order_argument(parser)
    add_map_argument(parser)


def add_date_order_argument(parser: ArgumentParser) -> None:
    parser.add_argument("--date-order", choices=DATE_ORDERS, help="how to read a date such as 01/02/2024")


def add_map_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--map", type=_column_pair, action="append", metavar="NAME=COLUMN", help="read NAME from the file's COLUMN"
    )


def _column_pair(text: str) -> tuple[str, str]:
    name, _, column = (part.strip() for part in text.partition("="))
    if not (name and column):
        raise ArgumentTypeError(f"{text!r} is not of the form NAME=COLUMN")
    return name, column


def reviews_in(
    path: Path,
    stream: OutputWrapper,
    *,
    labels: bool,
    date_order: str | None = None,
    mapping: Mapping[str, str] | Iterable[tuple[str, str]] | None = None,
) -> ReviewFile:
    try:
        with step(stream, "Reading the file"):
            return read_reviews(path, labels=labels, date_order=date_order, mapping=dict(mapping or ()))
    except BadFile as error:
        raise CommandError(f"{path} cannot be read:\n{error}") from error


def check_writable(out: Path, *, source: Path | None = None) -> None:
    """Refuse a bad destination before the long work, not after it."""
    if source and out.resolve() == source.resolve():
        raise CommandError(f"{out} is the file being read; choose another name for the result.")
    if out.is_dir() or not out.parent.is_dir():
        raise CommandError(f"{out} cannot be written: name a file in a folder that exists.")


@contextmanager
def writing(out: Path) -> Iterator[None]:
    """Name the cause of a failure to write, such as a full disk, without a traceback."""
    try:
        yield
    except OSError as error:
        raise CommandError(f"{out} cannot be written: {error.strerror}.") from error
