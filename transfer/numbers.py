"""Amounts and counts as spreadsheets spell them. What could be read two ways is refused."""

import re
from collections.abc import Iterable
from decimal import Decimal

MOST_AMOUNT = 10**10  # what the database stores
MOST_COUNT = 10**9
_ORNAMENTS = re.compile(r"^(?:[A-Z]{0,2}\$|[€£¥₹]|[A-Z]{3})\s*|\s*(?:[$€£¥₹]|[A-Z]{3})$")
_SPELLINGS = {
    mark: re.compile(rf"-?(?:\d*|[1-9]\d{{0,2}}(?:(?:[{group}\s'’]\d{{3}})+|(?:,\d\d)+,\d{{3}}))(?:[{mark}]\d+)?")
    for mark, group in (".,", ",.")
}


def decimal_mark_of(cells: Iterable[str]) -> str | None:
    """The mark that cells such as 12.50 settle for the whole file, if they agree on one."""
    marks = {mark for cell in set(cells) if len(readings := _readings(cell)) == 1 for mark in readings}
    return marks.pop() if len(marks) == 1 else None


def parse_amount(cell: str, mark: str | None) -> Decimal:
    amount = _chosen(_readings(cell), cell, mark)
    if not 0 <= amount < MOST_AMOUNT:
        raise ValueError("is negative" if amount < 0 else "is too large")
    if amount != round(amount, 2):
        raise ValueError("has more than two decimal places")
    return round(amount, 2)


def parse_count(cell: str, mark: str | None) -> int:
    readings = _readings(cell)
    whole = {mark: number for mark, number in readings.items() if number == number.to_integral_value()}
    if readings and not whole:
        raise ValueError("is not a whole number")
    if abs(count := _chosen(whole, cell, mark)) >= MOST_COUNT:
        raise ValueError("is too large")
    return int(count)


def _readings(cell: str) -> dict[str, Decimal]:
    """The number that the cell is under each decimal mark."""
    bare = _ORNAMENTS.sub("", cell).replace("−", "-") if len(cell) < 40 else ""
    return {
        mark: Decimal(re.sub(rf"[^-\d{mark}]", "", bare).replace(",", "."))
        for mark, spelling in _SPELLINGS.items()
        if bare.strip("-") and spelling.fullmatch(bare)
    }


def _chosen(readings: dict[str, Decimal], cell: str, mark: str | None) -> Decimal:
    if not readings:
        raise ValueError("is not a number such as 1800.50")
    if len(set(readings.values())) == 1:
        return next(iter(readings.values()))
    # Money is not written to three places, so the file's own decimal mark before three digits is doubtful too.
    if mark and mark not in cell:
        return readings[mark]
    raise ValueError(f"could be {min(readings.values()).normalize():f} or {max(readings.values())}; write it that way")
