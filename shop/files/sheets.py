"""A spreadsheet as named columns of text, however it was saved."""

import csv
import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from charset_normalizer import from_bytes
from django.utils.text import slugify
from numpy.typing import NDArray
from python_calamine import CalamineError, CalamineWorkbook

from shop.files.collector import seldom_collecting

Array = NDArray[Any]
Rows = Iterator[tuple[int, list[str]]]  # each with the line on which it starts

MOST_BYTES = 1 << 30  # after unzipping
MOST_ROWS = 3_000_000
HEADER_WITHIN = 30  # lines
SHOWN_PROBLEMS = 50
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "cp1252", "gb18030"]


class BadFile(Exception):
    """The message names the cause and, where there is one, the line and column."""

    def __init__(self, message: str, *, header: Sequence[str] = (), problems: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.header = list(header)  # the file's own column names, when a mapping of them could mend it
        self.problems = list(problems) or [message]  # all of them; the message holds only the first few


@dataclass
class Sheet:
    columns: dict[str, Array]
    lines: Array  # where each row starts in the file
    problems: list[tuple[int, str]] = field(default_factory=list)
    header: list[str] = field(default_factory=list)  # every column, known or not, as `name_of` spells it
    titles: list[str] = field(default_factory=list)  # the same, as the file spells them
    called: dict[str, str] = field(default_factory=dict)  # the file's name for a column, where it has another
    notes: list[str] = field(default_factory=list)  # whatever was not taken exactly as it stood

    def __len__(self) -> int:
        return len(self.lines)

    def first_of(self, *names: str) -> Array:
        """Each row's first cell with something in it, among those of these columns that the file has."""
        cells = np.full(len(self), "", dtype=object)
        for name in names:
            cells = np.where(cells == "", self.columns.get(name, ""), cells)
        return cells

    def complain(self, column: str, rows: Array, cause: str) -> None:
        self.problems += [
            (line, f"line {line}, column {self.called.get(column, column)}: {cell[:60]!r} {cause}")
            for line, cell in zip(self.lines[rows].tolist(), self.columns[column][rows], strict=True)
        ]

    def convert(self, column: str, parse: Callable[[str], Any]) -> Array:
        """Parse each distinct cell once. Empty cells give None, and a ValueError is noted against its rows."""
        which, cells = pd.factorize(self.columns[column])
        values, causes = np.full(len(cells), None), np.full(len(cells), "", dtype=object)
        for place, cell in enumerate(cells):
            try:
                values[place] = parse(cell) if cell else None
            except ValueError as error:
                causes[place] = str(error)
        for cause in set(causes) - {""}:
            self.complain(column, (causes == cause)[which], cause)
        return values[which]

    def refuse_if_faulty(self) -> None:
        if self.problems:
            problems = [message for _, message in sorted(self.problems)]
            shown, hidden = problems[:SHOWN_PROBLEMS], len(problems[SHOWN_PROBLEMS:])
            raise BadFile("\n".join(shown + [f"and {hidden:,} more problems"] * bool(hidden)), problems=problems)

    def unrecognised(self, cause: str) -> BadFile:
        """The error to raise when no layout fits the header."""
        return _unrecognised(cause, self.titles)


def name_of(title: str) -> str:
    """A column's name, whatever its case and punctuation: "Body (HTML)" is body_html."""
    return re.sub(r"[\W_]+", "_", title.casefold()).strip("_")


def ending_of(file_name: str) -> str:
    """As much of an uploaded file's name as tells its format, such as ".csv.gz", made safe to put in a path."""
    return "".join(f".{slugify(ending)[:8]}" for ending in Path(file_name).suffixes[-2:])


def check_mapping(mapping: Iterable[str], known: Collection[str]) -> None:
    if strangers := [name for name in mapping if name_of(name) not in known]:
        raise BadFile(f"no column can be mapped to {strangers[0]}; choose from: {', '.join(known)}")


@seldom_collecting()
def read_sheet(
    path: Path, known: Collection[str], mapping: Mapping[str, str] | None = None, *, most_rows: int | None = None
) -> Sheet:
    """The `known` columns of an xlsx file, or of a CSV or TSV file, which may be gzipped. Others are ignored.

    `mapping` gives the file's column for a known name.
    """
    mapped = {name_of(name): name_of(title) for name, title in (mapping or {}).items() if title}
    check_mapping(mapped, known)
    sources = {name: name for name in known if name not in mapped.values()} | mapped
    read = _workbook if path.suffix.lower() == ".xlsx" else _delimited
    rows, most_rows = read(path, set(sources.values())), most_rows or MOST_ROWS
    header_line, titles = next(rows)
    header = [name_of(title) for title in titles]
    if missing := [source for source in mapped.values() if source not in header]:
        raise _unrecognised(f"there is no column named {missing[0]}", titles)
    if set(header).isdisjoint(sources.values()):
        raise _unrecognised(f"no header in the first {HEADER_WITHIN} lines names a known column", titles)
    if twice := [source for source in sources.values() if header.count(source) > 1]:
        raise BadFile(f"line {header_line}: there is more than one column named {twice[0]}")
    filled = list(islice(((line, row) for line, row in rows if "".join(row).strip()), most_rows + 1))
    if len(filled) > most_rows:
        raise BadFile(f"the file has more than {most_rows:,} rows; split it")
    kept, lines, problems = [], [], []
    # Empty cells beyond the header are padding when every row has as many. Otherwise some rows have slipped.
    padded = len({len(row) for _, row in filled}) == 1
    for line, row in filled:
        if len(row) == len(header) or (padded and len(row) > len(header) and not "".join(row[len(header) :]).strip()):
            kept.append(row)
            lines.append(line)
        else:
            problems.append((line, f"line {line}: {len(row)} cells, but the header has {len(header)}"))
    places = {name: header.index(source) for name, source in sources.items() if source in header}
    columns = {name: np.array([row[place].strip() for row in kept], dtype=object) for name, place in places.items()}
    return Sheet(columns, np.array(lines, dtype=int), problems, header, titles, mapped)


def _unrecognised(cause: str, titles: list[str]) -> BadFile:
    names = ", ".join(title[:40] for title in titles[:60])
    return BadFile(f"{cause}. Say which column is which with --map. The file has: {names}", header=titles)


def _delimited(path: Path, known: set[str]) -> Rows:
    source = io.StringIO(text_of(path), newline="")
    csv.field_size_limit(1 << 20)
    top = [line.rstrip("\r\n") for line in islice(source, HEADER_WITHIN)]
    splits = [(number, delimiter) for number in range(len(top)) for delimiter in ",;\t|"]
    number, delimiter = splits[_header_among([top[n].split(mark) for n, mark in splits], known)]
    source.seek(0)
    reader = csv.reader(islice(source, number + 1, None), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = number + 1
    try:
        yield line, _titles(next(csv.reader([top[number]], delimiter=delimiter, skipinitialspace=True)))
        line += 1
        for row in reader:
            yield line, row
            line = number + reader.line_num + 2
    except csv.Error as error:
        raise BadFile(f"line {line}: {error}; look for a stray quotation mark") from error


def _workbook(path: Path, known: set[str]) -> Rows:
    """The rows of whichever worksheet has the best header."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > MOST_BYTES:
                raise BadFile(f"the file is larger than {MOST_BYTES >> 20:,} MB unzipped; split it")
        book = CalamineWorkbook.from_path(path)
        pages = [book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names]
    except (OSError, zipfile.BadZipFile, CalamineError) as error:
        raise BadFile(getattr(error, "strerror", None) or f"it is not an Excel workbook ({error})") from error
    tops = [
        (page, number, [*map(_typed_text, row)])
        for page in pages
        if page.height
        for number, row in enumerate(islice(page.iter_rows(), HEADER_WITHIN))
    ]
    page, number, cells = tops[_header_among([cells for *_, cells in tops], known)]
    rest = ([*map(_typed_text, row)] for row in islice(page.iter_rows(), number + 1, None))
    return enumerate(chain([_titles(cells)], rest), start=number + 1)


def _typed_text(cell: object) -> str:
    """A workbook keeps every number as a float, an id among them."""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _header_among(rows: list[list[str]], known: set[str]) -> int:
    """The first row that names the most known columns or, where none names any, the first of the widest."""
    names = [{name_of(cell) for cell in row} - {""} for row in rows]
    if not any(names):
        raise BadFile("the file is empty")
    scores = [len(known & row) for row in names]
    if not any(scores):
        # Prose is cut at its commas too, but it has digits or long runs of words, as titles seldom do.
        scores = [sum(len(name) < 40 and not name[0].isdigit() for name in row) for row in names]
    return scores.index(max(scores))


def _titles(cells: list[str]) -> list[str]:
    titles = [cell.strip() for cell in cells]
    while titles and not titles[-1]:
        titles.pop()
    return titles


def text_of(path: Path) -> str:
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as file:
            content = b"" if (too_big := path.stat().st_size > MOST_BYTES) else file.read(MOST_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise BadFile(getattr(error, "strerror", None) or f"it cannot be unzipped ({error})") from error
    if too_big or len(content) > MOST_BYTES:
        raise BadFile(f"the file is larger than {MOST_BYTES >> 20:,} MB; split it")
    # Reviews are full of emoji and odd symbols, so no amount of them may rule an encoding out.
    match = from_bytes(content, cp_isolation=ENCODINGS, threshold=10, preemptive_behaviour=False).best()
    if match is None:
        raise BadFile("it is not a text file; save it as CSV in UTF-8")
    return str(match)
