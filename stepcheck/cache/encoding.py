"""Terms and results as JSON data. Reading it builds only stepcheck's own records, and runs nothing.

A value is a list of rows, each a kind and its parts. A part is a JSON scalar, or `[n]` for the value of
row n, so a term that is shared is written once. The last row holds the value itself.

>>> x = t.scalar("x")
>>> decoded(encoded((x * x, Fraction(1, 2)))) == (x * x, Fraction(1, 2))
True
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass
from enum import Enum
from fractions import Fraction
from functools import cache, lru_cache
from hashlib import blake2b
from typing import Any

from stepcheck import terms as t
from stepcheck.results.document import FileResult, Given, Step, Suggestion
from stepcheck.results.judgement import Counterexample, Judgement, Verdict
from stepcheck.span import Span

Rows = list[list[Any]]

_SCALARS = (str, int, bool, type(None))
_RESULTS = (FileResult, Given, Step, Suggestion, Counterexample, Judgement, Verdict, Span)
_OTHERS: dict[str, Callable[..., Any]] = {
    "tuple": lambda *parts: parts,
    "fraction": lambda top, bottom: Fraction(int(top, 16), int(bottom, 16)),
    "size": t.Dim.sum_of,
}


class NotData(Exception):
    """The value has a part that cannot be written, or could not be told from another."""


def encoded(value: object) -> Rows:
    rows: Rows = []
    numbers: dict[t.Node, int] = {}

    def part(each: object) -> object:
        if type(each) in _SCALARS:
            return each
        if isinstance(each, t.Node) and each in numbers:
            return [numbers[each]]
        kind, *parts = _taken_apart(each)
        if kind not in _builders():
            raise NotData(kind)
        rows.append([kind, *map(part, parts)])
        if isinstance(each, t.Node):
            numbers[each] = len(rows) - 1
        return [len(rows) - 1]

    part((value,))
    return rows


def decoded(rows: Rows) -> Any:
    values: list[Any] = []
    for kind, *parts in rows:
        values.append(_builders()[kind](*[values[each[0]] if type(each) is list else each for each in parts]))
    return values[-1][0]


def digest(value: object) -> str:
    """The same for equal values in any run, and different for any others."""
    return _node_digest(value) if isinstance(value, t.Node) else _digest(value)


def _digest(value: object) -> str:
    parts = [each if type(each) in _SCALARS else [digest(each)] for each in _taken_apart(value)]
    return blake2b(ascii(parts).encode(), digest_size=16).hexdigest()


_node_digest = lru_cache(maxsize=65536)(_digest)


def _taken_apart(value: Any) -> tuple[Any, ...]:
    """Its kind and its parts."""
    kind = type(value)
    if isinstance(value, t.Node):
        return _name(kind), *value.fields
    if isinstance(value, tuple):
        return "tuple" if kind is tuple else _name(kind), *value
    if isinstance(value, Enum):
        return _name(kind), value.value
    if is_dataclass(value):
        return _name(kind), *[getattr(value, each.name) for each in fields(value)]
    if kind is Fraction:  # in base 16, which has no limit on its digits
        return "fraction", hex(value.numerator), hex(value.denominator)
    if isinstance(value, t.Dim):
        return "size", value.monomials
    raise NotData(kind.__name__)


def _name(kind: type) -> str:
    return f"{kind.__module__.removeprefix('stepcheck.')}.{kind.__name__}"


@cache
def _builders() -> dict[str, Callable[..., Any]]:
    exported = [each for each in vars(t).values() if isinstance(each, type)]
    records = [kind for kind in exported if is_dataclass(kind) or issubclass(kind, tuple | Enum)]
    return {_name(kind): kind for kind in (*_RESULTS, *records, *_kinds_of(t.Node))} | _OTHERS


def _kinds_of(kind: type) -> Iterator[type]:
    subclasses: list[type] = kind.__subclasses__()
    for each in subclasses:
        yield each
        yield from _kinds_of(each)
