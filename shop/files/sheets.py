"""A delimited file as named columns of text, however it was saved."""

import csv
import gzip
import io
import re
import zlib
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from charset_normalizer import from_bytes
from numpy.typing import NDArray

Array = NDArray[Any]

MOST_BYTES = 1 << 30  # after unzipping
MOST_ROWS = 3_000_000
HEADER_WITHIN = 30  # lines
SHOWN_PROBLEMS = 50
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "cp1252", "gb18030"]


class BadFile(Exception):
    """The message names the cause and, where there is one, the line and column."""


@dataclass
class Sheet:
    columns: dict[str, Array]
    lines: Array  # where each row starts in the file
    problems: list[tuple[int, str]] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.lines)

    def complain(self, column: str, rows: Array, cause: str) -> None:
        self.problems += [
            (line, f"line {line}, column {column}: {cell[:60]!r} {cause}")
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
            shown = [message for _, message in sorted(self.problems)[:SHOWN_PROBLEMS]]
            hidden = len(self.problems) - len(shown)
            raise BadFile("\n".join(shown + [f"and {hidden:,} more problems"] * bool(hidden)))


def read_sheet(path: Path, known: Collection[str]) -> Sheet:
    """The `known` columns of a CSV or TSV file, which may be gzipped. Other columns are ignored."""
    source = io.StringIO(_text_of(path), newline="")
    csv.field_size_limit(1 << 20)
    skipped, delimiter, header = _find_header(list(islice(source, HEADER_WITHIN)), known)
    if twice := [name for name in known if header.count(name) > 1]:
        raise BadFile(f"line {skipped}: there is more than one column named {twice[0]}")
    source.seek(0)
    reader = csv.reader(islice(source, skipped, None), delimiter=delimiter, skipinitialspace=True, strict=True)
    rows, lines, problems, line = [], [], [], skipped + 1
    try:
        for row in reader:
            if "".join(row).strip():
                if len(row) != len(header) and (len(row) < len(header) or "".join(row[len(header) :]).strip()):
                    problems.append((line, f"line {line}: {len(row)} cells, but the header has {len(header)}"))
                else:
                    rows.append(row)
                    lines.append(line)
            line = skipped + reader.line_num + 1
            if len(rows) > MOST_ROWS:
                raise BadFile(f"the file has more than {MOST_ROWS:,} rows; split it")
    except csv.Error as error:
        raise BadFile(f"line {line}: {error}; look for a stray quotation mark") from error
    columns = {
        name: np.array([row[place].strip() for row in rows], dtype=object)
        for place, name in enumerate(header)
        if name in known
    }
    return Sheet(columns, np.array(lines, dtype=int), problems)


def _text_of(path: Path) -> str:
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


def _find_header(lines: list[str], known: Collection[str]) -> tuple[int, str, list[str]]:
    """The line number, separator and column names of the first line that names the most known columns."""
    candidates = [
        (number, delimiter, [_name(cell) for cell in line.rstrip("\r\n").rstrip(delimiter).split(delimiter)])
        for number, line in enumerate(lines, start=1)
        for delimiter in ",;\t|"
    ]
    best = max(candidates, key=lambda candidate: len(set(known) & set(candidate[2])), default=None)
    if best is None:
        raise BadFile("the file is empty")
    number, delimiter, names = best
    if set(known).isdisjoint(names):
        raise BadFile(f"no header in the first {HEADER_WITHIN} lines names any of: {', '.join(known)}")
    header = next(csv.reader([lines[number - 1].rstrip("\r\n").rstrip(delimiter)], delimiter=delimiter))
    return number, delimiter, [_name(cell) for cell in header]


def _name(cell: str) -> str:
    return re.sub(r"[\W_]+", "_", cell.casefold()).strip("_")
