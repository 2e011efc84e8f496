"""Markov's, Chebyshev's and Jensen's inequalities, stated for the moments that a problem mentions.

The prover takes them on trust, as it does the other axioms.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from stepcheck import terms as t
from stepcheck.proof.core import side_conditions


def markov(parts: list[t.Node]) -> Iterator[t.Statement]:
    """P(U >= a) <= E g(U) / g(a), for g(u) = u, u² or exp cu."""
    for part in parts:
        match part:
            case t.Probability(t.Relation(u, ">" | ">=", a) | t.Relation(a, "<" | "<=", u), given):
                if t.events_in(given) or side_conditions.is_partial(u):
                    continue
                yield t.Implies(t.And((u >= 0, a > 0)), part <= t.Expectation(u / a, given))
                yield t.Implies(t.And((a > 0,)), part <= t.Expectation(u**2 / a**2, given))
                for rate in _rates(parts, u):
                    yield t.Implies(t.And((rate >= 0,)), part <= t.Expectation(t.Exp(rate * (u - a)), given))


def _rates(parts: list[t.Node], u: t.Term) -> Iterator[t.Term]:
    for part in parts:
        match part:
            case t.Exp(t.Mul((rate, other))) if other is u and not side_conditions.is_partial(rate):
                yield rate


def jensen(parts: list[t.Node]) -> Iterator[t.Statement]:
    """f(E U) <= E f(U), where f is convex on the values of U."""
    for part in parts:
        if isinstance(part, t.Expectation) and part.is_scalar and not t.events_in(part.given):
            for factor in part.body.factors if isinstance(part.body, t.Mul) else ():
                yield from _of_function(factor, part.given)
            yield from _of_function(part.body.term if isinstance(part.body, t.Neg) else part.body, part.given)


def _of_function(value: t.Term, given: t.Given) -> Iterator[t.Statement]:
    found = _curvature(value)
    if found is not None and found[0].is_scalar and not side_conditions.is_partial(found[0]):
        u, is_convex, domain = found
        inside, outside = t.Expectation(value, given), t.replace(value, u, t.Expectation(u, given))
        yield t.Implies(t.And(domain), outside <= inside if is_convex else outside >= inside)


def _curvature(value: t.Term) -> tuple[t.Term, bool, tuple[t.Statement, ...]] | None:
    """The argument of a function that is convex or concave, whether it is convex, and where."""
    match value:
        case t.Exp(u) | t.Abs(u) if not isinstance(u, t.Number):
            return u, True, ()
        case t.Log(u) | t.Sqrt(u) if not isinstance(u, t.Number):
            return u, False, (u > 0 if isinstance(value, t.Log) else u >= 0,)
        case t.Div(t.Number(Fraction(numerator=1)), u) if not isinstance(u, t.Number):
            return u, True, (u > 0,)
        case t.Mul((u, t.Log(other))) if u is other and not isinstance(u, t.Number):
            return u, True, (u > 0,)
        case t.Pow(u, exponent) if (power := t.literal(exponent)) and t.literal(u) is None and u.is_scalar:
            is_even = power > 0 and power % 2 == 0
            return u, not 0 < power < 1, () if is_even else (u >= 0 if power > 0 else u > 0,)
    return None
