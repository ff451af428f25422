import re

_FORMULA = re.compile(r"[=+\-@\t\r](?!\d+(\.\d+)?$)")


def as_text(cell: str) -> str:
    """The cell, with an apostrophe in front if a spreadsheet would otherwise run it as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def as_written(cell: str) -> str:
    """The cell without the apostrophe that `as_text` gave it."""
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell, 1) else cell
