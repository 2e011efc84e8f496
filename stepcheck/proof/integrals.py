"""Integrals. They are linear, and a region is a factor that is 0 or 1.

∫ f(x) exp q(x) = (2π)^(p/2) |H|^(-1/2) exp q(m) E f(X), if q has Hessian -H ≺ 0 and peak m, and X ~ N(m, H⁻¹)
"""

from __future__ import annotations

from fractions import Fraction

from stepcheck.proof import (
    binders,
    conditions,
    definiteness,
    derivatives,
    expectations,
    facts,
    forms,
    intervals,
    monomials,
    normal,
    signs,
    spelling,
)
from stepcheck.proof.context import Context, Form
from stepcheck.terms import (
    ONE,
    Det,
    Exp,
    Integral,
    Normal,
    Pi,
    Shape,
    Var,
    as_term,
    free_names,
    substitute,
)


def of_term(ctx: Context, term: Integral) -> Form:
    is_partial = conditions.is_partial(term.body, term.variable)
    if (found := intervals.of_term(ctx, term, is_partial)) is not None:
        return found
    # A divisor is presumed not to be zero within the region only, so such a body gets a dummy of its own.
    term = with_dummy(ctx, term, "own" if is_partial and term.region is not None else None)
    inside = normal.matrix(ctx, term.body if term.region is None else term.region * term.body)
    return binders.note_written(
        ctx, inside, _of_form(ctx, inside, term.variable), term.shape, may_vanish=True
    )


def with_dummy(ctx: Context, term: Integral, purpose: str | None) -> Integral:
    """A dummy that has a purpose belongs to one region."""
    shape = term.variable.shape
    region = None
    if purpose and term.region is not None:
        region = substitute(term.region, {term.variable: Var("#", shape)})
    variable = binders.dummy(ctx, (shape, purpose, region), term, lambda name: Var(name, shape))
    assert isinstance(variable, Var)
    facts.meet(ctx, variable, term)
    return term.func(*(substitute(part, {term.variable: variable}) for part in term.children))


def _of_form(ctx: Context, form: Form, variable: Var) -> Form:
    def of_core(core: Form, shape: Shape) -> Form:
        found = _of_gaussian(ctx, core, shape, variable)
        if found is None:
            return binders.atom(ctx, "integral", variable, core, shape, lambda body: Integral(body, variable))
        return found

    return monomials.linear(ctx, forms.reduced(ctx, form), lambda atom: variable in atom.names, of_core)


def _of_gaussian(ctx: Context, core: Form, shape: Shape, variable: Var) -> Form | None:
    weights = [atom for atom in ctx.atoms_in(core) if atom.kind == "exp"]
    if len(weights) != 1 or variable.shape.cols is not ONE:
        return None
    exponent, weight = spelling.of_scalar(ctx, weights[0].argument), weights[0].form[""]
    if not derivatives.is_polynomial(exponent, variable):
        return None
    slope = derivatives.gradient(exponent, variable)
    curvature = derivatives.gradient(-slope, variable)
    hessian = normal.matrix(ctx, curvature)
    precision, size = spelling.of_form(ctx, hessian, curvature.shape), variable.shape.rows
    if variable in free_names(precision) or definiteness.of_form(ctx, hessian, size) != signs.POSITIVE:
        return None
    peak = precision.inv * substitute(slope, {variable: spelling.zero(variable.shape)})
    rest = forms.scale(core, weight**-1)
    if rest == {"": ctx.one}:
        scale = (as_term(2) * Pi()) ** (as_term(size) / 2) * Det(precision) ** Fraction(-1, 2)
        return normal.of(ctx, scale * Exp(substitute(exponent, {variable: peak})))
    monomial, law = spelling.of_form(ctx, rest, shape), Normal(peak, precision.inv)
    lower = expectations.lowered(
        ctx, monomial, variable, law, lambda part: variable in free_names(part), None
    )
    return None if lower is None else _of_form(ctx, forms.scale(lower, weight), variable)
