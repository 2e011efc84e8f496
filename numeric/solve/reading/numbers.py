"""Numbers as people write them: one at a time with their printed precision, or a column at once."""

import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias

from stepcheck import toml

DecimalMark: TypeAlias = Literal[".", ","]

MISSING = frozenset(
    {"", "na", "n/a", "n.a.", "nan", "null", "?", ".", "-", "--", "–", "—", "#n/a", "missing"}
)

_PLAIN_SIGNS = str.maketrans("−–’\u00a0\u202f\u2009＋，－．０１２３４５６７８９", "--'   +,-.0123456789")
_ORNAMENTS = re.compile(r"^'|^([-+]?)[$€£¥] ?| ?[$€£¥]$")
_EXPONENT = r"(?:[eE][-+]?\d{1,3})?"


def _grammar(mark: str, grouping: str) -> re.Pattern[str]:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{grouping} ']\d{{2,3}})*[{grouping} ']\d{{3}})"
    return re.compile(rf"[-+]?(?:{whole}(?:[{mark}]\d*)?|[{mark}]\d+){_EXPONENT}(?: ?%)?", re.ASCII)


_GRAMMARS: dict[DecimalMark, re.Pattern[str]] = {".": _grammar(".", ","), ",": _grammar(",", ".")}
_DIGITS: dict[DecimalMark, dict[int, str | None]] = {
    ".": str.maketrans(dict.fromkeys(", '%")),
    ",": str.maketrans({",": "."} | dict.fromkeys(". '%")),
}
_LONGEST = 100


class PrintedNumber(NamedTuple):
    value: Fraction
    half_unit: Fraction
    """Half a unit in its last place: 0 for a quotient of whole numbers."""
    figures: int


def tidied(cell: str) -> str:
    """The cell without a currency sign, and with an ASCII minus, also for (5) in brackets."""
    text = _ORNAMENTS.sub(r"\1", cell.translate(_PLAIN_SIGNS).strip())
    return f"-{tidied(text[1:-1])}" if re.fullmatch(r"\([^-+()]+\)", text) else text


def marks_that_fit(text: str) -> list[DecimalMark]:
    """The decimal marks under which it is a number: both for 12 and for 1,234, one for 1,5."""
    return [mark for mark, grammar in _GRAMMARS.items() if len(text) <= _LONGEST and grammar.fullmatch(text)]


def marks_shown(texts: Iterable[str]) -> set[DecimalMark]:
    """The decimal marks of the numbers that can be read in one way only."""
    shapes = {re.sub("[2-9]", "1", text) for text in texts}
    return {fitting[0] for fitting in map(marks_that_fit, shapes) if len(fitting) == 1}


def is_ambiguous(text: str) -> bool:
    return ("," in text or "." in text) and len(marks_that_fit(text)) == 2


def digits(text: str, mark: DecimalMark) -> str:
    """The number in Python's notation. A percentage loses its sign, and is not divided by 100."""
    return text.translate(_DIGITS[mark])


def printed(text: str, mark: DecimalMark = ".") -> PrintedNumber | None:
    """A decimal, a percentage or a quotient. `mark` settles 1,234, and 1,5 needs no settling."""
    top, slash, bottom = text.partition("/")
    if slash:
        above, below = printed(top, mark), None if "/" in bottom else printed(bottom, mark)
        if above is None or below is None or not below.value:
            return None
        return PrintedNumber(above.value / below.value, Fraction(0), _LONGEST)
    text = tidied(text)
    if not (fitting := marks_that_fit(text)):
        return None
    number = Decimal(digits(text, mark if mark in fitting else fitting[0]))
    _, figures, exponent = number.as_tuple()
    if abs(number.adjusted()) >= _LONGEST:
        return None
    unit = Fraction(1, 100 if text.endswith("%") else 1)
    return PrintedNumber(Fraction(number) * unit, Fraction(10) ** int(exponent) * unit / 2, len(figures))


def read_toml(path: Path) -> dict[str, Any]:
    return toml.read_toml(path, parse_float=lambda text: text.replace("_", ""))


def as_line(value: Any) -> str:
    """A number, a list, a matrix or a table of names, as it would be typed in an option or a cell."""
    if isinstance(value, dict):
        return ", ".join(f"{name}={as_line(entry)}" for name, entry in value.items())
    return ", ".join(map(as_line, value)) if isinstance(value, list) else str(value)
