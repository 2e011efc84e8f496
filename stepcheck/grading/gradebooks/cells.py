"""Cells of a spreadsheet: text that must stay text, and numbers as people type them."""

import csv
import io
import re
from collections.abc import Iterable
from fractions import Fraction

_NUMBER = re.compile(r"[-+]?(\d{1,12}([.,]\d{0,20})?|[.,]\d{1,20})([eE][-+]?\d\d?)?")


def number_in(cell: str) -> Fraction | None:
    """Read a number with a decimal point or comma. Marks are too small to have thousands separators."""
    text = cell.strip()
    return Fraction(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula, unless an apostrophe comes first."""
    bare = cell.strip()
    is_formula = bare.startswith(("=", "+", "-", "@")) and bare != "-" and number_in(bare) is None
    return f"'{cell}" if is_formula else cell


def from_text(cell: str) -> str:
    """The cell without the apostrophe that `as_text` adds."""
    return cell[1:] if as_text(cell[1:]) == cell else cell


def as_csv(rows: Iterable[Iterable[object]], separator: str = ",") -> str:
    """The rows as CSV that a spreadsheet cannot run. None is an empty cell."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator)
    writer.writerows([as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return text.getvalue()
