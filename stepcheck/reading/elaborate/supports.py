"""The intervals on which the text gives a function its formula, as in f(x) = 2x for 0 < x < 1.

Outside them the formula says nothing, so a value or an integral that reaches there is not read.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import inf

from stepcheck.reading.elaborate.names import is_symbol
from stepcheck.reading.latex.syntax import tree

Interval = tuple[float, float]
Supports = Mapping[tree.Expr, Sequence[Interval]]
_LINE = (-inf, inf)
_RISING, _FALLING = {"<", r"\le"}, {">", r"\ge"}


def supports_in(clauses: Sequence[tree.Clause]) -> Supports:
    """For the f of each f(x) = …, the interval that is written right after each of its formulas."""
    found = defaultdict(list)
    for clause, following in zip(clauses, [*clauses[1:], None], strict=False):
        match clause.chain:
            case tree.Chain((tree.Product((head, tree.Group("(", (tree.Name() as x,)))), *_), (first, *_)):
                if first.sign in ("=", ":=") and _number(clause.chain.sides[1]) != 0:  # "0 otherwise"
                    found[head].append(_interval(following.chain, x) if following else _LINE)
    return found


def _interval(chain: tree.Chain, x: tree.Name) -> Interval:
    signs = {each.sign for each in chain.relations}
    sides = chain.sides[::-1] if signs <= _FALLING else chain.sides
    match sides:
        case (tree.Group("(" | "[", (lower, upper)),):
            pass
        case _ if x in sides and (signs <= _RISING or signs <= _FALLING):
            lower, upper = sides[0], sides[-1]
        case _:
            return _LINE
    first, last = _number(lower), _number(upper)
    return -inf if first is None else first, inf if last is None else last


def _number(node: tree.Expr | None) -> float | None:
    match node:
        case tree.Number(text) if text.replace(".", "", 1).isdecimal():
            return float(text)
        case tree.Sum(("+" | "-" as sign,), (size,)) if (value := _number(size)) is not None:
            return value if sign == "+" else -value
    return inf if node and is_symbol(node, r"\infty") else None


def is_outside(supports: Supports, function: tree.Expr, *points: tree.Expr | None) -> bool:
    """Whether no formula of the function holds at all of those points that are numbers."""
    values = [value for value in map(_number, points) if value is not None]
    intervals = supports.get(function, [_LINE])
    return not any(all(lower <= value <= upper for value in values) for lower, upper in intervals)
