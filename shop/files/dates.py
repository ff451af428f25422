"""Dates as people and spreadsheets spell them, read as seconds since 1970. A time with no zone is UTC."""

import re
import warnings
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime

from dateutil import parser

DAY = 86_400
DATE_ORDERS = ("day-first", "month-first")
_NUMERIC = re.compile(r"(?<![\d:./-])(\d{1,2})[./-] ?(\d{1,2})[./-] ?(?:\d{4}|\d{2})(?!\d)")
_SPREADSHEET_EPOCH = 25_569  # the serial number of 1 January 1970
_EARLIEST, _LATEST = 0, datetime(2100, 1, 1, tzinfo=UTC).timestamp()


def date_order_of(cells: Iterable[str]) -> str | None:
    """The order that dates such as 25/03/2024 settle for the whole file, if they agree on one."""
    orders = set()
    for cell in cells:
        if cell[4:5] != "-" and (match := _NUMERIC.search(cell)):
            orders |= {order for order, part in zip(DATE_ORDERS, match.groups(), strict=True) if int(part) > 12}
    return orders.pop() if len(orders) == 1 else None


def parse_date(cell: str, order: str | None) -> float:
    seconds = _seconds(cell, order)
    if not _EARLIEST <= seconds < _LATEST:
        raise ValueError("is not between 1970 and 2100")
    return seconds


def _seconds(cell: str, order: str | None) -> float:
    with suppress(ValueError):
        return _stamp(datetime.fromisoformat(cell))
    if re.fullmatch(r"\d{5}([.,]\d+)?", cell):
        return round((float(cell.replace(",", ".")) - _SPREADSHEET_EPOCH) * DAY)
    if re.fullmatch(r"\d{9,10}(\.\d+)?|\d{13}", cell):
        return float(cell) / (1000 if cell.isdigit() and len(cell) == 13 else 1)
    numeric = _NUMERIC.search(cell)
    if numeric and order is None and int(numeric[1]) != int(numeric[2]):
        raise ValueError("could be day first or month first; say which with --date-order")
    if numeric and int(numeric[2 if order == "day-first" else 1]) > 12:
        raise ValueError(f"is not a {order} date")
    spelled, day_first = re.sub("[年月]", "-", cell).replace("日", " "), bool(numeric) and order == "day-first"
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error", parser.UnknownTimezoneWarning)
            # The parser fills gaps from a default, so only a whole date reads the same against two.
            (moment,) = {parser.parse(spelled, dayfirst=day_first, default=datetime(2000 + n, n, n)) for n in (1, 3)}
    except parser.UnknownTimezoneWarning:
        raise ValueError("has an ambiguous time zone; give an offset such as -05:00") from None
    except (ValueError, OverflowError):
        raise ValueError("is not a date such as 2024-03-25 or 2024-03-25T14:30Z") from None
    return _stamp(moment)


def _stamp(moment: datetime) -> float:
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
