"""A sheet read a row at a time, under Candor's names for its columns. Faults are gathered, not raised."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import TypeVar

from shop.files.dates import date_order_of, parse_date
from shop.files.sheets import BadFile, name_of, read_sheet
from shop.spreadsheets import as_written
from transfer.importing import Options
from transfer.numbers import decimal_mark_of, parse_amount, parse_count

T = TypeVar("T")
MOST_ROWS = 500_000
FLAGS = dict.fromkeys(["true", "yes", "1", "active", "visible", "catalog", "search", "backorder"], True)
FLAGS |= dict.fromkeys(["false", "no", "0", "-1", "2", "draft", "archived", "unlisted", "hidden", "private"], False)


class Table:
    def __init__(
        self, path: Path, options: Options, columns: Mapping[str, str], *, numbers: list[str], dates: list[str]
    ) -> None:
        """`columns` gives, for each of Candor's names, the other names that files use, with spaces between."""
        spellings = {name: [*others.split(), name] for name, others in columns.items()}
        known = dict.fromkeys(chain(spellings, *spellings.values()))
        self.sheet = sheet = read_sheet(path, known, options.mapping, most_rows=MOST_ROWS)
        titles = dict(zip(sheet.header, sheet.titles, strict=True))
        self.cells: dict[str, list[str]] = {}
        self.titles: dict[str, str] = {}
        mapped = set(map(name_of, options.mapping))
        for name, others in spellings.items():
            if present := [other for other in others if other in sheet.columns]:
                source = max(present, key=mapped.__contains__)
                self.cells[name] = sheet.columns[source].tolist()
                self.titles[name] = titles[sheet.called.get(source, source)]
        mark = decimal_mark_of(chain(*(self.cells.get(name, ()) for name in numbers)))
        order = options.date_order or date_order_of(chain(*(self.cells.get(name, ()) for name in dates)))
        self.parse_amount = cache(partial(parse_amount, mark=mark))
        self.parse_count = cache(partial(parse_count, mark=mark))
        self.parse_date = cache(lambda cell: datetime.fromtimestamp(parse_date(cell, order), UTC))

    def require(self, *names: str) -> None:
        if missing := [name for name in names if name not in self.cells]:
            raise self.sheet.unrecognised(f"there is no column for {', '.join(missing)}")
        if not len(self.sheet) and not self.sheet.problems:
            raise BadFile("the file has a header and no rows")

    def __iter__(self) -> Iterator["Row"]:
        return (Row(self, place) for place in range(len(self.sheet)))


@dataclass(slots=True)
class Row:
    table: Table
    place: int

    def __getitem__(self, name: str) -> str:
        cells = self.table.cells.get(name)
        return as_written(cells[self.place]) if cells else ""

    def complain(self, name: str, cause: str) -> None:
        line, cell = int(self.table.sheet.lines[self.place]), self[name][:60]
        said = f"{cell!r} {cause}" if cell else cause
        self.table.sheet.problems.append((line, f"line {line}, column {self.table.titles.get(name, name)}: {said}"))

    def require(self, *names: str) -> None:
        for name in names:
            if not self[name]:
                self.complain(name, "is empty")

    def text(self, name: str, longest: int) -> str:
        if len(cell := self[name]) > longest:
            self.complain(name, f"is longer than {longest:,} characters")
        if "\0" in cell:
            self.complain(name, "holds a null character")
        return cell

    def parsed(self, name: str, parse: Callable[[str], T]) -> T | None:
        try:
            return parse(cell) if (cell := self[name]) else None
        except ValueError as error:
            self.complain(name, str(error))
            return None

    def choice(self, name: str, choices: Mapping[str, T]) -> T | None:
        cell = self[name].casefold().replace(" ", "_")
        if cell and cell not in choices:
            self.complain(name, f"is not one of: {', '.join(choices)}")
        return choices.get(cell)

    def flag(self, name: str) -> bool | None:
        return self.choice(name, FLAGS)

    def amount(self, name: str) -> Decimal | None:
        return self.parsed(name, self.table.parse_amount)

    def count(self, name: str) -> int | None:
        return self.parsed(name, self.table.parse_count)

    def date(self, name: str) -> datetime | None:
        return self.parsed(name, self.table.parse_date)
