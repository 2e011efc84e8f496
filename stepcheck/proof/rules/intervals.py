"""Integrals over an interval. The ends have no weight, so the variable lies strictly between them.

∫ x^k and ∫ exp cx by their antiderivatives
∫ x^(a-1) exp(-bx) = Γ(a) / b^a over x > 0       ∫ x^(a-1) (1-x)^(b-1) = Γ(a) Γ(b) / Γ(a + b) over 0 < x < 1
"""

from __future__ import annotations

from stepcheck import terms as t
from stepcheck.proof.core import forms, normal, side_conditions, signs, to_term
from stepcheck.proof.core.context import Context, Form
from stepcheck.proof.core.rational_functions import Ratio
from stepcheck.proof.rules import binders, integrals, monomials, powers


def of_term(ctx: Context, term: t.Integral, is_partial: bool) -> Form | None:
    """None if the integral is better treated as one over any other region."""
    match term.region:
        case t.Between(x, lower, upper) if x == term.variable and x not in t.free_names(lower + upper):
            ends: list[t.Term] = [lower, upper]
        case t.Indicator(t.Relation(x, ">" | ">=", lower)) if x == term.variable and x not in t.free_names(
            lower
        ):
            ends = [lower]
        case _:
            return None
    is_proper = len(ends) == 1 or signs.sign(ctx, normal.scalar(ctx, ends[1] - ends[0])) == signs.POSITIVE
    if is_partial and not is_proper:
        return None
    term = integrals.with_dummy(ctx, term, "inside")
    x = term.variable
    if is_proper:
        for end, side in zip(ends, (signs.POSITIVE, signs.NEGATIVE), strict=False):
            signs.restrict(ctx, normal.scalar(ctx, x - end), side)
    total = []
    for piece in monomials.pieces(ctx, normal.matrix(ctx, term.body), lambda atom: x in atom.names):
        core = to_term.of_form(ctx, piece.core, piece.shape(ctx))
        closed = None if piece.word else _closed_form(ctx, piece.scalar, x, ends)
        if closed is not None:
            value = normal.of(ctx, closed)
        elif not is_partial:
            return None
        elif side_conditions.is_partial(core, x):
            value = binders.atom(
                ctx, "integral", x, piece.core, core.shape, lambda body: t.Integral(body, x, term.region)
            )
        else:
            value = normal.of(ctx, t.Integral(core, x, term.region))
        total.append(piece.around(ctx, value))
    return forms.add(*total)


def _closed_form(ctx: Context, core: Ratio, x: t.Var, ends: list[t.Term]) -> t.Term | None:
    power = int(core.num.total_degree()) + 1
    if len(ends) == 2 and core == normal.scalar(ctx, x) ** (power - 1):
        return (ends[1] ** power - ends[0] ** power) / power
    possible = signs.sign(ctx, core, signs.SHALLOW)
    if possible == signs.NEGATIVE:
        return None if (opposite := _closed_form(ctx, -core, x, ends)) is None else -opposite
    if possible != signs.POSITIVE:
        return None
    logarithm = powers.log(ctx, core)
    found = _coefficients(ctx, logarithm, x, [x])
    if found and signs.is_nonzero(ctx, normal.scalar(ctx, found[0]), 1):
        (rate,) = found
        if len(ends) == 2:
            return (t.Exp(rate * ends[1]) - t.Exp(rate * ends[0])) / rate
        return -t.Exp(rate * ends[0]) / rate if _are_positive(ctx, -rate) else None
    if ends == [t.as_term(0)] and (found := _coefficients(ctx, logarithm, x, [t.Log(x), x])):
        a, b = found[0] + 1, -found[1]
        return t.Special("gamma", a) / b**a if _are_positive(ctx, a, b) else None
    if ends == [t.as_term(0), t.as_term(1)] and (
        found := _coefficients(ctx, logarithm, x, [t.Log(x), t.Log(1 - x)])
    ):
        a, b = found[0] + 1, found[1] + 1
        if _are_positive(ctx, a, b):
            return t.Special("gamma", a) * t.Special("gamma", b) / t.Special("gamma", a + b)
    return None


def _coefficients(ctx: Context, value: Ratio, x: t.Var, basis: list[t.Term]) -> list[t.Term] | None:
    """Constants that make the value a combination of the basis."""
    keys = [normal.scalar(ctx, part) for part in basis]
    found = [ctx.zero] * len(basis)
    for piece in monomials.pieces(ctx, forms.of_scalar(value), lambda atom: x in atom.names):
        if piece.word or piece.scalar not in keys:
            return None
        found[keys.index(piece.scalar)] += piece.constant
    return [to_term.of_scalar(ctx, constant) for constant in found]


def _are_positive(ctx: Context, *values: t.Term) -> bool:
    return all(signs.sign(ctx, normal.scalar(ctx, value)) == signs.POSITIVE for value in values)
