"""Everything that can be exported, as streams of text. Web processes run these, so they use no model library."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from shop.spreadsheets import as_text
from transfer.exports import google, orders, products, reviews


@dataclass(frozen=True)
class Export:
    file_name: str
    about: str
    text: Callable[[], Iterator[str]]
    content_type: str = "text/csv"


def as_csv(rows: Iterable[Iterable[str]]) -> Iterator[str]:
    yield "\ufeff"  # or Excel would not read it as UTF-8
    for row in rows:
        line = io.StringIO()
        csv.writer(line).writerow(map(as_text, row))
        yield line.getvalue()


EXPORTS = {
    "products": Export("products.csv", "Every product and its variants.", lambda: as_csv(products.rows())),
    "orders": Export("orders.csv", "Every order and its lines.", lambda: as_csv(orders.rows())),
    "reviews": Export("reviews.csv", "Reviews, with their verdicts.", lambda: as_csv(reviews.rows())),
    "google-feed": Export(
        "google-reviews.xml", "Published reviews, for Google Merchant Center.", google.feed, "application/xml"
    ),
}
