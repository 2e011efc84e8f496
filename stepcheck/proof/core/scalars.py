"""Equations between scalars: learning them, and reducing by them.

From f = 0, the factors of f that are known not to be 0 are dropped. What is left is solved for the highest
power of one generator, if its coefficient is not 0, and is otherwise kept as a polynomial to divide by.
"""

from __future__ import annotations

from math import prod

from stepcheck.proof.core import signs, to_term
from stepcheck.proof.core.budget import Contradiction
from stepcheck.proof.core.context import Context
from stepcheck.proof.core.rational_functions import Poly, Ratio, coefficients, generators
from stepcheck.terms import conditions_of, equal


def tidy(ctx: Context, value: Ratio) -> Ratio:
    """The same value, with solved generators put in and with exponentials and roots merged."""
    if not (ctx.solved or ctx.merging or ctx.vanishing) or value.tidied_at == ctx.version or value.is_number:
        return value
    version = ctx.version
    value = _settled(ctx, value)
    if ctx.merging and not value.den.is_one() and (unit := ctx.clearing_unit(value.den)):
        top, bottom = (_settled(ctx, Ratio(part) * unit) for part in (value.num, value.den))
        return _quotient(top, bottom)
    value.tidied_at = version
    return value


def is_zero(ctx: Context, value: Ratio) -> bool:
    return tidy(ctx, value).is_zero


def _settled(ctx: Context, value: Ratio) -> Ratio:
    while True:
        top, bottom = _step(ctx, value.num), _step(ctx, value.den)
        if top is None and bottom is None:
            return value
        ctx.budget.spend(2 + len(value.num) + len(value.num) * len(value.den) // 32)
        value = _quotient(top or Ratio(value.num), bottom or Ratio(value.den))


def _quotient(top: Ratio, bottom: Ratio) -> Ratio:
    if bottom.is_zero:
        raise Contradiction
    return top / bottom


def _step(ctx: Context, poly: Poly) -> Ratio | None:
    if poly.is_constant():
        return None
    ctx.budget.spend(len(poly) // 8)
    degrees = poly.degrees()
    for index, (degree, value) in ctx.solved.items():
        if degrees[index] >= degree:
            lower, total = ctx.ring.generator(index), ctx.zero
            for k, coefficient in enumerate(coefficients(poly, index)):
                if not coefficient.is_zero():
                    total += Ratio(coefficient) * value ** (k // degree) * lower ** (k % degree)
            return total
    if sum([degrees[index] for index in ctx.merging]) > 1 and (merged := ctx.merged(poly)):
        return merged
    for zero in ctx.vanishing:
        quotient, remainder = divmod(poly, zero)
        if not quotient.is_zero():
            return Ratio(remainder)
    return None


def equate(ctx: Context, value: Ratio) -> None:
    """Learn that the value is zero."""
    poly = tidy(ctx, value).num
    if poly.is_zero():
        return
    ctx.budget.spend(10)
    factors = [f for f, _ in ctx.ring.factors(poly) if not signs.is_nonzero(ctx, Ratio(f))]
    if not factors:
        raise Contradiction
    ctx.learn()
    if len(factors) > 1:
        ctx.doubts.append(tuple(equal(to_term.of_scalar(ctx, Ratio(f)), 0) for f in factors))
    poly = prod(factors[1:], start=factors[0])
    for index in sorted(generators(poly), key=lambda index: _reluctance(ctx, poly, index)):
        *lower, top = coefficients(poly, index)
        if (
            _may_solve(ctx, index, len(lower))
            and not _is_nested(ctx, index, poly)
            and signs.is_nonzero(ctx, Ratio(top))
        ):
            highest = ctx.ring.generator(index) ** len(lower)
            _solve(ctx, index, len(lower), highest - Ratio(poly) / Ratio(top))
            return
    ctx.vanishing.append(poly)
    ctx.version += 1


def _reluctance(ctx: Context, poly: Poly, index: int) -> tuple[object, ...]:
    """Only a preference: what varies is solved for in terms of what is fixed, and new in terms of old."""
    atom = ctx.generators[index]
    varies = bool(ctx.dummies) and not atom.names.isdisjoint(ctx.dummies.values())
    return (
        poly.degrees()[index] > 1,
        not varies,
        bool(ctx.random) and not ctx.is_random(atom.term),
        not conditions_of(atom.term) if atom.kind == "expectation" else True,
        atom.kind in ("integer", "log", "pi"),
        not poly.derivative(index).is_constant(),
        index,
    )


def _may_solve(ctx: Context, index: int, degree: int) -> bool:
    """Rules for higher powers must not lead in a circle."""
    if index in ctx.merging or ctx.generators[index].kind == "pi":
        return False
    others = (value for other, (k, value) in ctx.solved.items() if k > 1 and other != index)
    return degree == 1 or not any(index in value.generators for value in others)


def _is_nested(ctx: Context, index: int, poly: Poly) -> bool:
    """Whether the generator stands in an exponential, a root or a logarithm, which would bring it back."""
    pending = [i for i in generators(poly) if i in ctx.merging or ctx.generators[i].kind == "log"]
    seen: set[int] = set()
    while pending:
        current = pending.pop()
        inside = [value for form in ctx.generators[current].arguments for value in form.values()]
        if current in ctx.solved:
            inside.append(ctx.solved[current][1])
        new = {other for value in inside for other in value.generators} - seen
        seen |= new
        pending += new
    return index in seen


def _solve(ctx: Context, index: int, degree: int, value: Ratio) -> None:
    power = ctx.ring.generator(index) ** degree
    known = [(power, signs.sign(ctx, power, signs.SHALLOW))]
    known += [(Ratio(poly), possible) for poly, possible, among in ctx.signs.values() if index in among]
    outdated = [
        ctx.ring.generator(other) ** k - ctx.solved.pop(other)[1]
        for other, (k, old) in list(ctx.solved.items())
        if k > 1 and (other == index or index in old.generators)
    ]
    outdated += [Ratio(poly) for poly in ctx.vanishing if poly.degrees()[index]]
    ctx.vanishing = [poly for poly in ctx.vanishing if not poly.degrees()[index]]
    ctx.solved[index] = degree, value
    ctx.version += 1
    for old, possible in known:
        signs.restrict(ctx, old, possible)
    for zero in outdated:
        equate(ctx, zero)


def state_square(ctx: Context, generator: Ratio, square: Ratio) -> None:
    """A law of a new generator: what its square is."""
    ctx.solved[generator.generators[0]] = 2, square
    ctx.version += 1


def state_vanishing(ctx: Context, value: Ratio) -> None:
    """A law of indicators: a product that is 0, though neither factor need be."""
    if not (value := tidy(ctx, value)).is_zero:
        ctx.vanishing.append(value.num)
        ctx.version += 1


def is_integer(ctx: Context, value: Ratio) -> bool:
    return (
        value.den.is_one()
        and all(coefficient.q == 1 for coefficient in value.num.coeffs())
        and all(ctx.generators[index].kind == "integer" for index in value.generators)
    )
