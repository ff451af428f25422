"""How the cells of a file of reviews are spelled. A parser raises ValueError, saying what its cell is not."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from fraud.core.arrays import Array
from reviews.networks import network_of
from shop.files.sheets import Sheet

ABSENT = frozenset({"n/a", "#n/a", "na", "null", "none", "nan", "-", "unknown"})
YES, NO = ("true", "yes", "y", "t", "1", "1.0"), ("false", "no", "n", "f", "0", "0.0")


def parsed_column(sheet: Sheet, name: str, parse: Callable[[str], Any]) -> Array:
    """None where a cell is empty or stands for nothing, and throughout if the file has no such column."""
    if name not in sheet.columns:
        return np.full(len(sheet), None)
    return sheet.convert(name, lambda cell: None if cell.casefold() in ABSENT else parse(cell))


def parse_stars(cell: str) -> float:
    if not (match := re.fullmatch(r"([1-5])(?:[.,]0+)?(?: ?(?:stars?|/ ?5|out of 5))?", cell.casefold())):
        raise ValueError("is not a whole number of stars from 1 to 5")
    return int(match[1])


def one_of(meanings: dict[str, Any], wanted: str) -> Callable[[str], Any]:
    def parse(cell: str) -> Any:
        if cell.casefold() not in meanings:
            raise ValueError(f"is not {wanted}")
        return meanings[cell.casefold()]

    return parse


def parse_count(cell: str) -> float:
    if not re.fullmatch(r"\d{1,9}([.,]0)?", cell):
        raise ValueError("is not a whole number")
    return float(cell.replace(",", "."))


def parse_network(cell: str) -> str:
    try:
        return network_of(cell)
    except ValueError:
        raise ValueError("is not an IP address") from None


def parse_list(cell: str) -> list[str]:
    return [part.strip() for part in cell.split(";") if part.strip()]


parse_yes_or_no = one_of(dict.fromkeys(YES, 1) | dict.fromkeys(NO, 0), "true or false")
parse_label = one_of({"fake": 1, "genuine": 0}, "fake, genuine or empty")
