"""The table of events that the scorer reads: a row for each review."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import pandas as pd

from fraud.core.arrays import Array

KEYS = ("reviewer", "product", "seller", "network", "device", "address")
WORDS = ("text", "product_text", "category", "interests", "location", "delivery_country", "renamed_at")


@dataclass(frozen=True)
class History:
    """Reviews in time order; equal times keep their given order and undated reviews come last.

    Unknown is -1 in a key, None in words and NaN in a number. Times are seconds since 1970, and one that
    falls exactly on midnight UTC is a date with no time.
    """

    source: Array  # each row's position in the columns it was made from

    reviewer: Array
    product: Array
    seller: Array
    network: Array
    device: Array
    address: Array

    text: Array  # the title and the body, on separate lines
    product_text: Array  # its name and description
    category: Array
    interests: Array  # a set of categories
    location: Array
    delivery_country: Array
    renamed_at: Array  # a list of times

    at: Array
    written_at: Array  # when the present wording appeared, if an edit brought it
    stars: Array
    has_text: Array
    paid: Array
    ordered_at: Array
    refunded_at: Array
    category_orders: Array  # earlier orders from the product's category
    opened_at: Array
    confirmed_at: Array  # infinite if the email address was never confirmed
    has_other_reviews: Array  # lets a slice speak of reviews that it does not hold
    label: Array  # 1 is fake, 0 is genuine

    # What the search for groups found.
    ring_accounts: Array
    ring_products: Array
    ring_joined: Array
    burst_accounts: Array

    @classmethod
    def of(cls, size: int, columns: Mapping[str, Any]) -> "History":
        """From any of the columns above, in any row order. A key may be any value; None and "" are unknown."""
        typed = {field.name: _typed(field.name, columns.get(field.name), size) for field in fields(cls)[1:]}
        if "has_text" not in columns and "text" in columns:
            typed["has_text"] = np.array([np.nan if text is None else bool(text.strip()) for text in typed["text"]])
        order = np.argsort(typed["at"], kind="stable")
        return cls(order, **{name: column[order] for name, column in typed.items()})

    def __len__(self) -> int:
        return len(self.source)


def side_of(stars: Array) -> Array:
    """-1 for a complaint, 0 for three stars, 1 for praise."""
    return np.sign(stars - 3)


def _typed(name: str, values: Any, size: int) -> Array:
    if name not in KEYS + WORDS:
        return np.full(size, np.nan) if values is None else np.asarray(values, dtype=float)
    if values is None:
        return np.full(size, -1 if name in KEYS else None)
    column = np.fromiter(values, dtype=object, count=size)
    if name in WORDS:
        return column
    column[column == ""] = None
    return pd.factorize(column)[0]
