"""A file of reviews in Candor's own layout, as the scorer's history. docs/auditing.md lists the columns."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from fraud.core.arrays import Array
from fraud.core.history import History
from reviews.models.reviews import whole_text
from reviews.networks import network_of
from shop.files.dates import date_order_of, parse_date
from shop.files.sheets import Sheet, read_sheet

ABSENT = frozenset({"n/a", "#n/a", "na", "null", "none", "nan", "-", "unknown"})
YES, NO = ("true", "yes", "y", "t", "1", "1.0"), ("false", "no", "n", "f", "0", "0.0")

# Column in the file: field of History.
AS_THEY_ARE = {
    "reviewer_id": "reviewer",
    "product_id": "product",
    "seller_id": "seller",
    "network": "network",
    "device": "device",
    "address": "address",
}
DATES = {
    "created_at": "at",
    "text_written_at": "written_at",
    "account_created_at": "opened_at",
    "ordered_at": "ordered_at",
    "refunded_at": "refunded_at",
}


def _stars(cell: str) -> float:
    if not (match := re.fullmatch(r"([1-5])(?:[.,]0+)?(?: ?(?:stars?|/ ?5|out of 5))?", cell.casefold())):
        raise ValueError("is not a whole number of stars from 1 to 5")
    return int(match[1])


def _one_of(meanings: dict[str, float], wanted: str) -> Callable[[str], float]:
    def parse(cell: str) -> float:
        if cell.casefold() not in meanings:
            raise ValueError(f"is not {wanted}")
        return meanings[cell.casefold()]

    return parse


def _count(cell: str) -> float:
    if not re.fullmatch(r"\d{1,9}([.,]0)?", cell):
        raise ValueError("is not a whole number")
    return float(cell.replace(",", "."))


def _network(cell: str) -> str:
    try:
        return network_of(cell)
    except ValueError:
        raise ValueError("is not an IP address") from None


def _list(cell: str) -> list[str]:
    return [part.strip() for part in cell.split(";") if part.strip()]


PARSED: dict[str, tuple[str, Callable[[str], Any]]] = {
    "rating": ("stars", _stars),
    "verified_purchase": ("paid", _one_of(dict.fromkeys(YES, 1) | dict.fromkeys(NO, 0), "true or false")),
    "ip": ("network", _network),
    "product_text": ("product_text", str),
    "category": ("category", str.casefold),
    "interests": ("interests", lambda cell: set(_list(cell.casefold()))),
    "category_orders": ("category_orders", _count),
    "location": ("location", str.casefold),
    "delivery_country": ("delivery_country", str.casefold),
    "label": ("label", _one_of({"fake": 1, "genuine": 0}, "fake, genuine or empty")),
}
COLUMNS = ["review_id", "title", "text", *AS_THEY_ARE, *DATES, *PARSED, "email_confirmed_at", "name_changed_at"]


@dataclass(frozen=True)
class ReviewFile:
    ids: Array  # in file order
    history: History
    splits: Array | None  # "train" or "test" for each row of the history, if the file says


def read_reviews(path: Path, *, labels: bool, date_order: str | None = None) -> ReviewFile:
    """Raises BadFile, listing every fault."""
    sheet = read_sheet(path, [*COLUMNS, "split"] if labels else [name for name in COLUMNS if name != "label"])
    cells = sheet.columns
    columns = {field: cells[name] for name, field in AS_THEY_ARE.items() if name in cells}
    for name, (field, parse) in (PARSED | _date_columns(sheet, date_order)).items():
        if name in cells and field not in columns:
            columns[field] = sheet.convert(name, partial(_unless_absent, parse))
    if parts := [cells[name] for name in ("title", "text") if name in cells]:
        columns["text"] = np.array([whole_text(*words) for words in zip(*parts, strict=True)], dtype=object)
    ids = _ids(sheet)
    sheet.refuse_if_faulty()
    history = History.of(len(sheet), columns)
    splits = np.strings.lower(cells["split"][history.source].astype(str)) if "split" in cells else None
    return ReviewFile(ids, history, splits)


def _unless_absent(parse: Callable[[str], Any], cell: str) -> Any:
    return None if cell.casefold() in ABSENT else parse(cell)


def _date_columns(sheet: Sheet, order: str | None) -> dict[str, tuple[str, Callable[[str], Any]]]:
    names = [name for name in sheet.columns if name.endswith("_at")]
    date = partial(parse_date, order=order or date_order_of({cell for name in names for cell in sheet.columns[name]}))

    def never(cell: str) -> bool:
        return cell.casefold() == "never"

    return {name: (field, date) for name, field in DATES.items()} | {
        "email_confirmed_at": ("confirmed_at", lambda cell: math.inf if never(cell) else date(cell)),
        "name_changed_at": ("renamed_at", lambda cell: [] if never(cell) else [date(part) for part in _list(cell)]),
    }


def _ids(sheet: Sheet) -> Array:
    if "review_id" not in sheet.columns:
        return np.arange(1, len(sheet) + 1).astype(str).astype(object)
    ids = sheet.columns["review_id"]
    sheet.complain(
        "review_id", pd.Index(ids, dtype=object).duplicated() & (ids != ""), "is the id of an earlier row too"
    )
    return ids
