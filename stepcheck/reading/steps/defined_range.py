"""The range on which a formula defines a function, as in f(x) = 2x for 0 < x < 1, and steps that leave it."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import inf
from typing import NamedTuple

from stepcheck.reading.elaborate.names import factors_of, is_symbol, operator_of
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.steps.links import INEQUALITIES, Link


class DefinedRange(NamedTuple):
    function: tree.Expr
    low: float
    high: float

    def is_left_by(self, sides: Iterable[tree.Expr]) -> bool:
        """Whether the function is taken at a number outside it, or integrated past one of its ends."""
        products = (part for side in sides for part in tree.walk(side) if isinstance(part, tree.Product))
        for factors in (product.factors for product in products):
            signs = (
                each for each in factors if isinstance(each, tree.Scripted) and operator_of(each) == "int"
            )
            points = [end for sign in signs for end in (sign.sub, sign.sup)]
            calls = [group for head, group in pairwise(factors) if head == self.function]
            points += [item for group in calls for item in getattr(group, "items", ())]
            numbers = (number for number in map(_number, points) if number is not None)
            if calls and not all(self.low <= number <= self.high for number in numbers):
                return True
        return False


def defined_range(call: tree.Expr, conditions: Sequence[Link]) -> DefinedRange | None:
    """What the conditions that trail a definition of `call` say of its one argument."""
    function, *groups = factors_of(call)
    low, high = -inf, inf
    for link in (each for each in conditions if each.sign in INEQUALITIES):
        less, more = (link.left, link.right) if link.sign in ("<", r"\le") else (link.right, link.left)
        arguments = [getattr(group, "items", ()) for group in groups]
        if arguments == [(more,)] and (number := _number(less)) is not None:
            low = number
        elif arguments == [(less,)] and (number := _number(more)) is not None:
            high = number
    return None if (low, high) == (-inf, inf) else DefinedRange(function, low, high)


def _number(node: tree.Expr | None) -> float | None:
    match node:
        case tree.Number(text):
            return float(text)
        case tree.Sum(("-",), (size,)) if (number := _number(size)) is not None:
            return -number
    return inf if node and is_symbol(node, r"\infty") else None
