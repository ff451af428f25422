"""The layouts that files of reviews come in. Each is read as a sheet with Candor's names for its columns."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from fraud.files.app_store import read_feed
from shop.files.sheets import Sheet, check_mapping, name_of, read_sheet
from shop.spreadsheets import as_written

THE_SHOP = "Reviews of the shop"  # the product name for reviews that are of no product


@dataclass(frozen=True)
class Layout:
    name: str
    marks: Collection[str] = ()  # the columns that tell it
    # Candor's name: the layout's, or several, of which the first with something in it counts.
    columns: Mapping[str, str] = field(default_factory=dict)
    tidy: Callable[[Sheet], None] = lambda sheet: None


def _tidy_candor(sheet: Sheet) -> None:
    """Take off the apostrophes that made an export safe in a spreadsheet."""
    for cells in sheet.columns.values():
        for row in [row for row, cell in enumerate(cells) if cell[:1] == "'"]:
            cells[row] = as_written(cells[row])


def _tidy_judge_me(sheet: Sheet) -> None:
    if not {"product_handle", "product_id"}.isdisjoint(sheet.columns):
        unnamed = sheet.first_of("product_handle", "product_id") == ""
        sheet.columns["product_name"] = np.where(unnamed, THE_SHOP, sheet.first_of("product_name"))


def _tidy_yotpo(sheet: Sheet) -> None:
    of_shop = sheet.first_of("product_id") == "yotpo_site_reviews"
    for name in ("product_handle", "product_sku", "product_name"):
        sheet.columns[name] = np.where(of_shop, THE_SHOP * (name == "product_name"), sheet.first_of(name))
    kinds = sheet.first_of("verified_purchase")
    if sheet.called.get("verified_purchase") == "reviewer_type":
        sheet.columns["verified_purchase"] = np.array(["1" * (name_of(k) == "verified_buyer") for k in kinds], object)


def _tidy_woocommerce(sheet: Sheet) -> None:
    """An answer to a review is a row of its own, which names the review as its parent."""
    ids, parents = sheet.first_of("review_id"), sheet.first_of("parent_id")
    answers = (parents != "") & (parents != "0") & np.isin(sheet.first_of("rating"), ["", "0"])
    reviews, replies = set(ids[~answers]), defaultdict(list)
    states = sheet.first_of("state")
    words = sheet.first_of("text" if "text" in sheet.columns else "title")  # a mapping may have made them titles
    for row in np.flatnonzero(answers):
        if parents[row] in reviews and states[row] in ("", "1"):
            replies[parents[row]].append(words[row])
        else:
            sheet.notes.append(f"Line {sheet.lines[row]} was left out: it is not an approved answer to a review here.")
    if replies:
        sheet.columns["reply"] = np.array(["\n\n".join(replies.get(id_, [])) for id_ in ids], dtype=object)
    sheet.columns["rating"] = np.where(sheet.first_of("rating") == "0", "", sheet.first_of("rating"))  # no stars
    sheet.columns, sheet.lines = {name: cells[~answers] for name, cells in sheet.columns.items()}, sheet.lines[~answers]


def _same(names: str) -> dict[str, str]:
    return {name: name for name in names.split()}


CANDOR = Layout("Candor", tidy=_tidy_candor)
APP_STORE = Layout("the App Store")
LAYOUTS = [
    Layout(
        "Judge.me",
        ["body", "rating", "review_date"],
        _same("title rating reviewer_name reviewer_email product_id product_handle reply")
        | {"text": "body", "created_at": "review_date", "state": "curated", "replied_at": "reply_date"}
        | {"ip": "ip_address"},
        _tidy_judge_me,
    ),
    Layout(
        "Shopify Product Reviews",
        ["product_handle", "body", "rating", "author"],
        _same("product_handle state rating title reply created_at replied_at")
        | {"text": "body", "reviewer_name": "author", "reviewer_email": "email"},
    ),
    Layout(
        "Yotpo",
        ["review_score", "review_content"],
        _same("review_id reviewer_email product_id product_handle product_sku")
        | {"created_at": "review_creation_date", "state": "review_status", "rating": "review_score"}
        | {"title": "review_title", "text": "review_content", "reply": "comment_content", "replied_at": "comment_date"}
        | {"reviewer_name": "reviewer_display_name", "verified_purchase": "reviewer_type"}
        | {"product_name": "product_title"},
        _tidy_yotpo,
    ),
    Layout(
        "WooCommerce",
        ["comment_content"],
        _same("product_sku rating title")
        | {"review_id": "comment_id", "product_id": "comment_post_id", "product_name": "product_title"}
        | {"reviewer_name": "comment_author", "reviewer_email": "comment_author_email", "ip": "comment_author_ip"}
        | {"created_at": "comment_date_gmt comment_date", "text": "comment_content", "state": "comment_approved"}
        | {"parent_id": "comment_parent", "verified_purchase": "verified"},
        _tidy_woocommerce,
    ),
]


def read_layout(
    path: Path, names: Collection[str], mapping: Mapping[str, str] | None = None, *, most_rows: int | None = None
) -> tuple[Layout, Sheet]:
    """`names` are the columns wanted from a file in Candor's layout. `mapping` overrules any layout."""
    if ".json" in path.name.lower()[-8:]:
        return APP_STORE, read_feed(path, most_rows=most_rows)
    check_mapping(mapping or (), names)
    foreign = [source for layout in LAYOUTS for sources in layout.columns.values() for source in sources.split()]
    sheet = read_sheet(path, dict.fromkeys([*names, *foreign]), mapping, most_rows=most_rows)
    layout = next((layout for layout in LAYOUTS if set(layout.marks) <= set(sheet.header)), CANDOR)
    columns = {name: sheet.columns[name] for name in sheet.called}
    for name, sources in (layout.columns or {name: name for name in names}).items():
        if name not in columns and (present := [source for source in sources.split() if source in sheet.columns]):
            columns[name], sheet.called[name] = sheet.first_of(*present), present[0]
    if not columns:
        raise sheet.unrecognised("the header fits no known layout")
    sheet.columns = columns
    layout.tidy(sheet)
    return layout, sheet
