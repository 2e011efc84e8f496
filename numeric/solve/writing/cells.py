"""Numbers on the page: rounded, and exact too where the fraction is short."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import ROUND_FLOOR, Context
from fractions import Fraction
from typing import Any

import numpy as np

from numeric.evaluation import Array
from stepcheck.text import Latex, Text, inline, plain
from stepcheck.writing.numbers import number
from stepcheck.writing.page import Table

_LONGEST_FRACTION = 10**5
_MOST_COLUMNS = 7
WIDEST_SHOWN = 21
"""The matrices of more variables than this are left to the JSON output."""


@dataclass(frozen=True)
class CellFormat:
    digits: int

    def latex(self, value: Any) -> Latex:
        """A number that these digits hold exactly is written without trailing zeros."""
        value = float(value) + 0.0
        # A 5 that ends a decimal is rounded up, as by hand, wherever the nearest float lies.
        nudged = value * (1 + 4e-16)
        short = f"{value:.{self.digits}g}"
        is_exact = "e" not in short and abs(float(short) - value) <= 1e-12 * abs(value)
        return short if is_exact else number(nudged, self.digits)

    def rounded(self, values: Any) -> Array:
        """The numbers that a reader sees."""
        printed = [self.latex(value).replace(r" \times 10^{", "e").rstrip("}") for value in np.ravel(values)]
        return np.array(printed, dtype=float).reshape(np.shape(values))

    def rounded_down(self, value: float) -> float:
        digits = max(self.digits, len(f"{abs(value):.0f}"))
        return float(Context(prec=digits, rounding=ROUND_FLOOR).create_decimal(value))

    def near_one(self, value: float) -> Latex:
        """The number, with figures enough to show how it differs from 1."""
        zeros = max(0, -1 - int(np.log10(abs(value - 1)) // 1)) if 1e-12 < abs(value - 1) < 1 else 0
        return CellFormat(min(max(self.digits, zeros + 3), 12)).latex(value)

    def column(self, values: Array, exact: Array | None = None) -> list[Text]:
        return list(map(self, values, _fractions(values, exact)))

    def both(self, value: Any, exact: Any = None) -> Latex:
        if not _is_short(exact):
            return self.latex(value)
        rounded = self.latex(exact)
        if "times" not in rounded and Fraction(rounded) == exact:
            return rounded
        if 10**6 % exact.denominator == 0:
            return f"{float(exact):.6f}".rstrip("0").rstrip(".")
        return rf"{number(exact)} \approx {rounded}"

    def __call__(self, value: Any, exact: Any = None) -> Text:
        return inline(self.both(value, exact))

    def tables(
        self,
        caption: Text,
        columns: Sequence[Text],
        rows: Sequence[str],
        values: Array,
        exact: Array | None = None,
    ) -> Iterator[Table]:
        fractions = _fractions(values, exact)
        body = [list(map(self, *row)) for row in zip(values, fractions, strict=True)]
        return in_blocks(caption, "", columns, rows, body)


def in_blocks(
    caption: Text, corner: Text, columns: Sequence[Text], rows: Sequence[str], body: Sequence[Sequence[Text]]
) -> Iterator[Table]:
    """A table of numbers with named rows, cut into blocks of columns that fit a page."""
    for block in np.array_split(np.arange(len(columns)), -(-len(columns) // _MOST_COLUMNS)):
        cut = slice(block[0], block[-1] + 1)
        lines = [[plain(name), *row[cut]] for name, row in zip(rows, body, strict=True)]
        yield Table([corner, *columns[cut]], lines, "l" + "r" * len(block), "" if block[0] else caption)


def _is_short(exact: Any) -> bool:
    return isinstance(exact, Fraction) and max(abs(exact.numerator), exact.denominator) < _LONGEST_FRACTION


def _fractions(values: Array, exact: Array | None) -> Array:
    """The exact values if all are short, and otherwise None for each entry."""
    return exact if exact is not None and all(map(_is_short, exact.flat)) else np.full(values.shape, None)
