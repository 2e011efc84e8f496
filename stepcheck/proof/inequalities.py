"""The search for a reason why a polynomial is not negative.

Each argument writes f = q + r, where q is known not to be negative, and asks the same of r. The remainder
is computed by the normal form, so a poor guess costs work and never gives a wrong sign.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce

from stepcheck.proof import binders, monotone, scalars, signs, squares
from stepcheck.proof.context import Context
from stepcheck.proof.ratio import Poly, Ratio, generators, monomials

_STEPS_A_SEARCH = 60


def search(ctx: Context, value: Ratio, depth: int) -> int:
    """The signs that a polynomial can have, after a search from each side."""
    key = str(value.num), depth
    if key in ctx.found_signs or key in ctx.asking:
        return ctx.found_signs.get(key, signs.ANY)
    is_outermost = ctx.sign_effort is None
    ctx.asking.add(key)
    try:
        if is_outermost:
            binders.draw_signs(ctx)
        possible = signs.ANY
        for reach, side in [(reach, side) for reach in sorted({1, depth}) for side in (1, -1)]:
            if is_outermost:
                ctx.sign_effort = _STEPS_A_SEARCH
            found = lower(ctx, value * side, reach)
            possible &= found if side > 0 else signs.flipped(found)
            if signs.is_settled(possible) or (signs.side(possible) and not ctx.is_thorough):
                break
    finally:
        ctx.asking.discard(key)
        if is_outermost:
            ctx.sign_effort = None
    if is_outermost:
        ctx.found_signs[key] = possible
    return possible


def refutes(ctx: Context, value: Ratio, allowed: int) -> bool:
    """Whether a search shows that the value has none of these signs, even if the table says that it has."""
    value = signs.core(ctx, scalars.tidy(ctx, value))
    if value.number is not None:
        return not signs.sign(ctx, value) & allowed
    binders.draw_signs(ctx)
    for side, wanted in ((1, allowed), (-1, signs.flipped(allowed))):
        if not wanted & signs.POSITIVE:
            ctx.sign_effort = _STEPS_A_SEARCH
            found = [*_arguments(ctx, (value * side).num, signs.DEEP)]
            ctx.sign_effort = None
            if any(not possible & wanted for possible in found):
                return True
    return False


def lower(ctx: Context, value: Ratio, depth: int) -> int:
    """The signs that the value can have, after a search for a lower bound."""
    possible = signs.sign(ctx, value, signs.SHALLOW)
    if ctx.sign_effort is None:
        return signs.sign(ctx, value, depth)
    if signs.is_settled(possible) or depth <= 0 or ctx.sign_effort <= 0:
        return possible
    ctx.sign_effort -= 1
    ctx.budget.spend(10)
    for found in _arguments(ctx, signs.core(ctx, scalars.tidy(ctx, value)).num, depth):
        possible &= found
        if signs.is_settled(possible) or not possible or ctx.sign_effort <= 0:
            break
    return possible or signs.ZERO


def _arguments(ctx: Context, poly: Poly, depth: int) -> Iterator[int]:
    factors = ctx.ring.factors(poly)
    if len(factors) > 1 or any(k > 1 for _, k in factors):
        each = [signs.raised(signs.sign(ctx, Ratio(factor), depth), k) for factor, k in factors]
        yield reduce(signs.times, each, signs.POSITIVE if poly.leading_coefficient() > 0 else signs.NEGATIVE)
    yield from squares.of_scalar(ctx, poly, depth)
    for variant in monotone.with_same_sign(ctx, Ratio(poly)):
        yield lower(ctx, variant, depth if len(variant.generators) < len(generators(poly)) else depth - 1)
    for bound in monotone.lower_bounds(ctx, poly):
        yield signs.plus(lower(ctx, bound, depth), signs.NONNEGATIVE)
    yield from binders.pointwise_signs(ctx, Ratio(poly), depth)
    yield from _by_known_inequalities(ctx, poly, depth)


def _by_known_inequalities(ctx: Context, poly: Poly, depth: int) -> Iterator[int]:
    mentioned = set(generators(poly))
    known = [
        (fact * side, possible if side > 0 else signs.flipped(possible))
        for fact, possible in list(ctx.signs.values())
        if (side := signs.side(possible)) and fact.total_degree() * len(fact) > 1
        and not mentioned.isdisjoint(generators(fact))
    ]  # fmt: skip
    known.sort(key=lambda pair: (len(set(generators(pair[0])) - mentioned), -len(pair[0])))
    guesses = [(fact, possible, m) for fact, possible in known for m in _multipliers(ctx, poly, fact)]
    for reach in sorted({0, depth - 1}):
        for fact, possible, multiplier in guesses:
            scale = lower(ctx, Ratio(multiplier), reach)
            if not scale & signs.NEGATIVE:
                rest = lower(ctx, Ratio(poly - multiplier * fact), reach)
                yield signs.plus(signs.times(scale, possible), rest)


def _multipliers(ctx: Context, poly: Poly, fact: Poly) -> list[Poly]:
    """Guesses: the quotient, and whatever cancels one term of the fact."""
    found = [poly // fact]
    for coefficient, powers in monomials(fact):
        if powers:
            quotient = poly // ctx.ring.monomial(coefficient, powers).num
            found.append(quotient)
            if 1 < len(quotient) <= 3:
                found += [ctx.ring.monomial(*term).num for term in monomials(quotient)]
    return [guess for at, guess in enumerate(found) if not guess.is_zero() and guess not in found[:at]]
