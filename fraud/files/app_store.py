"""A saved App Store feed of customer reviews, as a sheet in Candor's layout. An entry's number stands for its line."""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np

from shop.files.sheets import BadFile, Sheet, text_of

# The store lets no two people share a nickname, so one identifies its author.
PLACES = {
    "review_id": ["id"],
    "title": ["title"],
    "text": ["content"],
    "rating": ["im:rating"],
    "created_at": ["updated"],
    "reviewer_name": ["author", "name"],
    "reviewer_id": ["author", "name"],
}


def read_feed(path: Path, *, most_rows: int | None = None) -> Sheet:
    try:
        feed = _under(json.loads(text_of(path)), "feed")
    except (ValueError, RecursionError) as error:
        raise BadFile(f"it is not valid JSON: {error}") from error
    if not isinstance(feed, dict):
        raise BadFile('it is not an App Store feed of customer reviews, which has an object named "feed"')
    entries = feed.get("entry") or []
    entries = entries if isinstance(entries, list) else [entries]
    if most_rows and len(entries) > most_rows:
        raise BadFile(f"the feed has more than {most_rows:,} entries; split it")
    if not all(isinstance(entry, dict) for entry in entries):
        raise BadFile("an entry of the feed is not an object")
    reviews = {number: entry for number, entry in enumerate(entries, start=1) if "im:rating" in entry}
    columns = {name: [_label(entry, *keys) for entry in reviews.values()] for name, keys in PLACES.items()}
    columns["product_name"] = [_app_name(feed, entries)] * len(reviews)
    cells = {name: np.array(values, dtype=object) for name, values in columns.items()}
    return Sheet(cells, np.array(list(reviews), dtype=int), called={name: keys[0] for name, keys in PLACES.items()})


def _app_name(feed: dict[str, Any], entries: list[Any]) -> str:
    number = re.search(r"id=(\d+)", _label(feed, "id"))
    names = filter(None, (_label(entry, "im:name") for entry in entries))
    return next(names, f"App {number[1]}" if number else "App")


def _under(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _label(value: Any, *keys: str) -> str:
    label = _under(value, *keys, "label")
    # JSON can spell half of a surrogate pair, which no database stores.
    return "" if label is None else str(label).encode(errors="replace").decode().strip()
