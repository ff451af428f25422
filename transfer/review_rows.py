"""A file of reviews, checked and parsed for importing."""

import re
from dataclasses import dataclass, fields
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Any

from django.utils import timezone

from fraud.files.cells import one_of, parse_network, parse_stars, parse_yes_or_no, parsed_column
from fraud.files.layouts import CANDOR, Layout, read_layout
from fraud.files.reviews import COLUMNS as AUDITED
from fraud.files.reviews import PRODUCT_NAMES, UNKNOWN_IF, is_one_stamp
from reviews.identity import keyed_hash
from reviews.models import State
from reviews.models.responses import MAX_MESSAGE
from reviews.models.reviews import MAX_TEXT, MAX_TITLE
from shop.files.dates import date_order_of, parse_date
from shop.files.sheets import Sheet, name_of
from transfer.customers import parse_email
from transfer.importing import Options, Summary
from transfer.matching import Reference

MOST_REVIEWS = 200_000  # as many as one search for campaigns reads
COLUMNS = [
    *PRODUCT_NAMES,
    *"product_id rating title text created_at reviewer_name reviewer_email reviewer_id review_id state".split(),
    *"reply replied_at is_incentivised is_by_staff imported_from ip network device".split(),
    *UNKNOWN_IF,
]
STATES = {
    State.PUBLISHED: "published ok approved 1 true",
    State.HELD: "held pending unpublished not-yet hold escalated 0 false",
    State.REJECTED: "rejected spam hidden trash post-trashed deleted",
}
LONGEST = {"title": MAX_TITLE, "text": MAX_TEXT, "reply": MAX_MESSAGE, "imported_from": 40}


@dataclass(slots=True)
class Row:
    line: int
    product: Reference
    review_id: str
    reviewer_id: str
    name: str
    email: str | None
    stars: int | None
    title: str
    text: str
    created_at: datetime | None
    state: str | None
    reply: str
    replied_at: datetime | None
    is_incentivised: bool | None
    is_by_staff: bool | None
    is_undated: bool | None
    is_anonymous: bool | None
    imported_from: str
    network: str | None
    device: str | None


def read_rows(path: Path, options: Options) -> tuple[list[Row], Summary, bool]:
    """Also says whether one date is stamped on every row. Raises BadFile, listing every fault."""
    layout, sheet = read_layout(path, dict.fromkeys([*COLUMNS, *AUDITED]), options.mapping, most_rows=MOST_REVIEWS)
    summary = Summary(layout.name, notes=sheet.notes)
    if layout is CANDOR:
        _check_columns(sheet, summary, is_mapped=bool(options.mapping))
    columns = _columns(layout, sheet, options.date_order)
    for name in sheet.columns.keys() & {*LONGEST, *PRODUCT_NAMES, "product_id", "reviewer_name"}:
        sheet.convert(name, partial(_check_words, longest=LONGEST.get(name, MAX_TEXT)))
    rows = [*map(Row, *(columns[field.name] for field in fields(Row)))]
    faulty = {line for line, _ in sheet.problems}
    for row in rows:
        if not (row.stars or row.title or row.text or row.line in faulty):
            sheet.problems.append((row.line, f"line {row.line}: there is neither a rating nor any text"))
        if not any(row.product):
            sheet.problems.append((row.line, f"line {row.line}: no product is named"))
    sheet.refuse_if_faulty()
    return rows, summary, is_one_stamp(columns["created_at"])


def _columns(layout: Layout, sheet: Sheet, date_order: str | None) -> dict[str, Any]:
    """The values of each field of Row. Faults are noted on the sheet."""
    cells, parsed = sheet.first_of, partial(parsed_column, sheet)
    date = partial(_date, order=date_order or date_order_of({*cells("created_at"), *cells("replied_at")}))
    state = one_of({word: s for s, words in STATES.items() for word in words.split()}, "published, held or rejected")
    networks = parsed("network", partial(_hashed, "network"))
    from_ips = parsed("ip", lambda cell: keyed_hash("network", parse_network(cell)))
    return {
        "line": sheet.lines.tolist(),
        "product": map(partial(_reference, layout), *map(cells, PRODUCT_NAMES), cells("product_id")),
        **{name: cells(name) for name in ("review_id", "reviewer_id", "title", "text", "reply", "imported_from")},
        "name": cells("reviewer_name"),
        "email": parsed("reviewer_email", parse_email),
        "stars": parsed("rating", parse_stars),
        "created_at": parsed("created_at", date),
        "state": parsed("state", state),
        "replied_at": parsed("replied_at", date),
        **{name: parsed(name, parse_yes_or_no) for name in ("is_incentivised", "is_by_staff", *UNKNOWN_IF)},
        "network": [own or ip for own, ip in zip(networks, from_ips, strict=True)],
        "device": parsed("device", partial(_hashed, "device")),
    }


def _check_columns(sheet: Sheet, summary: Summary, *, is_mapped: bool) -> None:
    """Many layouts share a column or two with Candor's, and taking one for it would lose the rest."""
    have, used = set(sheet.columns), {*sheet.called.values(), "fake_probability", "flags", "reasons", "verdict"}
    unused = [title for title in sheet.titles if name_of(title) not in {*used, "", "model_version"}]
    if have.isdisjoint([*PRODUCT_NAMES, "product_id"]):
        raise sheet.unrecognised("no column names the product: product_handle, product_sku or product_name")
    if have.isdisjoint(["rating", "text"]) or (unused and not is_mapped and not have >= {"rating", "text"}):
        raise sheet.unrecognised("the header fits no known layout: Candor's has rating and text")
    if unused:
        summary.notes.append(f"These columns were not read: {', '.join(unused)}.")


def _reference(layout: Layout, handle: str, sku: str, name: str, number: str) -> Reference:
    """Another system's id means nothing here, so it only ever names a placeholder."""
    if handle or sku or name or not number:
        return Reference(handle, sku, name)
    return Reference(handle=f"{'imported' if layout is CANDOR else layout.name} product {number}")


def _date(cell: str, *, order: str | None) -> datetime:
    moment = datetime.fromtimestamp(parse_date(cell, order), UTC)
    if moment > timezone.now() + timedelta(days=1):
        raise ValueError("is in the future")
    return moment


def _hashed(kind: str, cell: str) -> str:
    """An export holds the hashes themselves."""
    return cell if re.fullmatch(r"[0-9a-f]{32}", cell) else keyed_hash(kind, cell)


def _check_words(cell: str, *, longest: int) -> None:
    if len(cell) > longest:
        raise ValueError(f"is longer than {longest:,} characters")
    if "\0" in cell:
        raise ValueError("has a NUL character in it")
