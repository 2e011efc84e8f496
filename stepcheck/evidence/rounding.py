"""Whether an equation of numbers that fails exactly is right to the decimals that were printed."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product

from stepcheck import terms as t
from stepcheck.evidence.arithmetic import numbers
from stepcheck.evidence.arithmetic.numbers import Scalar
from stepcheck.evidence.evaluate import ValueScope
from stepcheck.evidence.failures import NoValue
from stepcheck.terms import Node, Term

_MOST_DECIMALS = 6


def is_rounded(scope: ValueScope) -> bool:
    """Whether the claim has no free name, and one side is the other with its decimals rounded.

    Decimals that a side computes with are exact, unless the other side has none: 0.1 + 0.2 is not 0.4.
    """
    problem = scope.world.problem
    claim = problem.claim
    if not isinstance(claim, t.Relation) or claim.operator != "=":
        return False
    if problem.premises or problem.names_in(claim):
        return False
    for exact, rounded in ((claim.left, claim.right), (claim.right, claim.left)):
        is_result = all(isinstance(node, t.Number | t.Neg | t.Block) for node in t.walk(rounded))
        if decimals_in(rounded) and (is_result or not decimals_in(exact)):
            try:
                values = numbers.entries(scope.value(exact, {}))
                corners = [
                    numbers.entries(scope.value(corner, {})) for corner in _corners(rounded, is_result)
                ]
            except NoValue:
                continue
            if corners and all(map(_is_spanned, values, zip(*corners, strict=True))):
                return True
    return False


def decimals_in(term: Term) -> list[t.Number]:
    return list(dict.fromkeys(node for node in t.walk(term) if isinstance(node, t.Number) and node.places))


def _corners(term: Term, is_result: bool) -> Iterator[Term]:
    """The term with each decimal moved up or down by half of its last place."""
    decimals = decimals_in(term)
    if is_result:
        ways = [(-1,) * len(decimals), (1,) * len(decimals)]
    else:
        ways = list(product((-1, 1), repeat=len(decimals))) if len(decimals) <= _MOST_DECIMALS else []
    for way in ways:
        moved: dict[Node, Term] = {
            number: t.Number(number.value + Fraction(sign, 2 * 10 ** (number.places or 0)))
            for number, sign in zip(decimals, way, strict=True)
        }
        yield term.xreplace(moved)


def _is_spanned(value: Scalar, ends: tuple[Scalar, ...]) -> bool:
    return not all(value < end for end in ends) and not all(value > end for end in ends)
