"""A file of reviews in any known layout, as the scorer's history. docs/auditing.md lists the columns."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from fraud.core.arrays import Array
from fraud.core.history import History
from fraud.files.cells import (
    parse_count,
    parse_label,
    parse_list,
    parse_network,
    parse_stars,
    parse_yes_or_no,
    parsed_column,
)
from fraud.files.layouts import read_layout
from reviews.models.reviews import whole_text
from shop.files.dates import date_order_of, parse_date
from shop.files.sheets import Sheet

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
# Column in an export: the field of History whose cell it marks as a stand-in.
UNKNOWN_IF = {"is_undated": "at", "is_anonymous": "reviewer"}

PARSED: dict[str, tuple[str, Callable[[str], Any]]] = {
    "rating": ("stars", parse_stars),
    "verified_purchase": ("paid", parse_yes_or_no),
    "ip": ("network", parse_network),
    "product_text": ("product_text", str),
    "category": ("category", str.casefold),
    "interests": ("interests", lambda cell: set(parse_list(cell.casefold()))),
    "category_orders": ("category_orders", parse_count),
    "location": ("location", str.casefold),
    "delivery_country": ("delivery_country", str.casefold),
    "label": ("label", parse_label),
}
COLUMNS = ["review_id", "title", "text", *AS_THEY_ARE, *DATES, *PARSED, "email_confirmed_at", "name_changed_at"]
PRODUCT_NAMES = ["product_handle", "product_sku", "product_name"]
COLUMNS += [*PRODUCT_NAMES, "reviewer_email", *UNKNOWN_IF]


@dataclass(frozen=True)
class ReviewFile:
    ids: Array  # in file order
    history: History
    product_names: Array  # for each row of the history
    splits: Array | None  # "train" or "test" for each row of the history, if the file says


def read_reviews(
    path: Path, *, labels: bool, date_order: str | None = None, mapping: Mapping[str, str] | None = None
) -> ReviewFile:
    """Raises BadFile, listing every fault."""
    names = [*COLUMNS, "split"] if labels else [name for name in COLUMNS if name != "label"]
    _, sheet = read_layout(path, names, mapping)
    cells = sheet.columns
    if "reviewer_email" in cells:
        cells["reviewer_email"] = np.array([email.lower() for email in cells["reviewer_email"]], dtype=object)
    cells["reviewer_id"] = sheet.first_of("reviewer_id", "reviewer_email")
    cells["product_id"] = sheet.first_of("product_id", *PRODUCT_NAMES)
    columns = {field: cells[name] for name, field in AS_THEY_ARE.items() if name in cells}
    for name, (field, parse) in (PARSED | _date_columns(sheet, date_order)).items():
        if name in cells and field not in columns:
            columns[field] = parsed_column(sheet, name, parse)
    if parts := [cells[name] for name in ("title", "text") if name in cells]:
        columns["text"] = np.array([whole_text(*words) for words in zip(*parts, strict=True)], dtype=object)
    for name, field in UNKNOWN_IF.items():
        if name in cells and field in columns:
            columns[field] = np.where(parsed_column(sheet, name, parse_yes_or_no) == 1, np.array(None), columns[field])
    if "at" in columns and is_one_stamp(columns["at"]):
        del columns["at"]
    ids = _ids(sheet)
    sheet.refuse_if_faulty()
    history = History.of(len(sheet), columns)
    splits = np.strings.lower(cells["split"][history.source].astype(str)) if "split" in cells else None
    # One string for each product, so that the file's own cells can be freed.
    which, product_names = pd.factorize(sheet.first_of("product_name", "product_handle", "product_sku", "product_id"))
    return ReviewFile(ids, history, product_names[which[history.source]], splits)


def is_one_stamp(times: Array) -> bool:
    """Whether several reviews all have the very same date, which is then when a program moved them."""
    known = [time for time in times if time is not None]
    return len(known) > 1 and len(set(known)) == 1


def _date_columns(sheet: Sheet, order: str | None) -> dict[str, tuple[str, Callable[[str], Any]]]:
    names = [name for name in sheet.columns if name.endswith("_at")]
    date = partial(parse_date, order=order or date_order_of({cell for name in names for cell in sheet.columns[name]}))

    def never(cell: str) -> bool:
        return cell.casefold() == "never"

    return {name: (field, date) for name, field in DATES.items()} | {
        "email_confirmed_at": ("confirmed_at", lambda cell: math.inf if never(cell) else date(cell)),
        "name_changed_at": (
            "renamed_at",
            lambda cell: [] if never(cell) else [date(part) for part in parse_list(cell)],
        ),
    }


def _ids(sheet: Sheet) -> Array:
    if "review_id" not in sheet.columns:
        return np.arange(1, len(sheet) + 1).astype(str).astype(object)
    ids = sheet.columns["review_id"]
    sheet.complain(
        "review_id", pd.Index(ids, dtype=object).duplicated() & (ids != ""), "is the id of an earlier row too"
    )
    return ids
