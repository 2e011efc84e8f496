"""Expectations. They are linear, pass inside sums, and are taken over one independent source at a time.

E[(X - μ)·∇f] = E[tr Σ∇²f] for normal X (Stein), and for any law if f has degree 2 at most
E exp Y = exp(EY + Var Y / 2) and P(Y > 0) = Φ(EY / √Var Y) for normal Y
E X^k = n(n + 2)...(n + 2k - 2) for a chi-square with n degrees of freedom
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from math import prod

from stepcheck import terms as t
from stepcheck.proof.core import forms, normal, registry, signs, to_term
from stepcheck.proof.core.context import Context, Form
from stepcheck.proof.core.rational_functions import Ratio
from stepcheck.proof.rules import binders, distributions, functions, monomials, powers, probability


@registry.normal_form(t.Expectation, law="the linearity of expectation")
def _of_term(ctx: Context, term: t.Expectation) -> Form:
    body = term.body
    inside = normal.matrix(ctx, body)
    return binders.note_written(ctx, inside, of_form(ctx, inside), body.shape, may_vanish=False)


def of_form(ctx: Context, form: Form) -> Form:
    return monomials.linear(
        ctx,
        forms.reduced(ctx, form),
        lambda atom: bool(probability.sources(ctx, atom.term)),
        lambda core, shape: _of_core(ctx, core, shape),
    )


def _of_core(ctx: Context, core: Form, shape: t.Shape) -> Form:
    term = to_term.of_form(ctx, core, shape)
    if term not in ctx.means:
        found = _computed(ctx, core, term)
        ctx.means[term] = (
            binders.atom(ctx, "expectation", None, core, shape, t.Expectation) if found is None else found
        )
    return ctx.means[term]


def _computed(ctx: Context, core: Form, term: t.Term) -> Form | None:
    sources = probability.sources(ctx, term)
    if not sources:
        return core

    def is_random_sum(part: t.Term) -> bool:
        return (
            isinstance(part, t.Sum)
            and bool(probability.sources(ctx, part.body))
            and not probability.sources(ctx, part.first + part.last)
        )

    for series, put in binders.openings(term, is_random_sum):
        assert isinstance(series, t.Sum)
        index = t.Index(ctx.budget.new_name())
        body = put(t.substitute(series.body, {series.index: index}))
        return normal.of(ctx, t.Sum(t.Expectation(body), index, series.first, series.last))
    if len(sources) == 1 or probability.are_independent(ctx, sources):
        for source in sources:
            if (found := _over(ctx, core, term, source, [s for s in sources if s != source])) is not None:
                return found
    return _of_normal_function(ctx, core)


def _over(ctx: Context, core: Form, term: t.Term, source: t.Node, others: list[t.Node]) -> Form | None:
    """Average over one source. Another member of its family is either the same one or independent of it."""
    siblings = [other for other in others if probability.name_of(other) == probability.name_of(source)]
    if siblings and any(isinstance(member, t.Family) for member in (source, *siblings)):
        return None
    apart = _over_independent(ctx, core, term, source, bool(others))
    if apart is None:
        return None
    for sibling in siblings:
        assert isinstance(source, t.Member) and isinstance(sibling, t.Member)
        if len(source.indices) != len(sibling.indices):
            return None
        pairs = zip(source.indices, sibling.indices, strict=True)
        same = normal.scalar(ctx, t.Indicator(t.And(tuple(t.equal(i, j) for i, j in pairs))))
        if not same.is_zero:
            together = normal.of(ctx, t.Expectation(t.replace(term, sibling, source)))
            apart = forms.add(forms.scale(together, same), forms.scale(apart, ctx.one - same))
    return apart


def _over_independent(
    ctx: Context, core: Form, term: t.Term, source: t.Node, has_company: bool
) -> Form | None:
    def depends(part: t.Term) -> bool:
        return source in probability.sources(ctx, part)

    law = probability.law_of(ctx, source)
    if isinstance(law, t.Moments) and isinstance(source, t.Term):
        highest = None if isinstance(law, t.Normal) else 2
        if (lower := lowered(ctx, term, source, law, depends, highest)) is not None:
            return of_form(ctx, lower)
    if not has_company:
        return _of_chi_square(ctx, core, source, law) if isinstance(law, t.ChiSquare) else None
    pieces = monomials.pieces(ctx, core, lambda atom: depends(atom.term))
    inner = [to_term.of_form(ctx, piece.core, piece.shape(ctx)) for piece in pieces]
    if any(probability.sources(ctx, part) != [source] for part in inner):
        return None
    averaged = [
        piece.around(ctx, normal.of(ctx, t.Expectation(part)))
        for piece, part in zip(pieces, inner, strict=True)
    ]
    return of_form(ctx, forms.add(*averaged))


def lowered(
    ctx: Context,
    monomial: t.Term,
    variable: t.Term,
    law: t.Moments,
    depends: Callable[[t.Term], bool],
    highest: int | None,
) -> Form | None:
    """A polynomial of lower degree with the same mean.

    With f(X + Z) = f(X) + f₁(Z) + f₂(Z, Z) + ... and f of degree n in X, Euler's and Stein's identities give
    n E f = E f₁(μ) + 2 E f₂(Z, Z), with Σ put for ZZ'.
    """
    probe = ctx.probes.setdefault(variable.shape, t.Var(ctx.budget.new_name(), variable.shape))
    if (found := _moved(monomial, variable, variable + probe, depends)) is None:
        return None
    moved, degree = found
    if not degree or (highest is not None and degree > highest):
        return None
    values = [
        (probe, law.mean),
        (probe * probe.T, law.covariance * 2),
        (probe.T * probe, t.Trace(law.covariance) * 2),
        (probe.T, law.mean.T),
    ]
    known = {forms.key(normal.of(ctx, core)): normal.of(ctx, value) for core, value in values}
    parts = monomials.linear(
        ctx,
        normal.of(ctx, moved),
        lambda atom: probe in atom.names,
        lambda core, _: known.get(forms.key(core), {}),
    )
    return forms.scale(parts, ctx.ring.number(Fraction(1, degree)))


def _moved(
    term: t.Term, old: t.Term, new: t.Term, depends: Callable[[t.Term], bool]
) -> tuple[t.Term, int] | None:
    """The monomial with `new` for `old`, and its degree in it. None if it is no polynomial in it."""
    if term == old or not depends(term):
        return (new, 1) if term == old else (term, 0)
    match term:
        case t.Pow(_, t.Number(value)) if value.denominator == 1 and value > 0:
            power = int(value)
        case t.Div(_, denominator) if not depends(denominator):
            power = 1
        case t.Mul() | t.Trace() | t.Transpose() | t.Neg():
            power = 1
        case _:
            return None
    children = [_moved(child, old, new, depends) for child in term.children if isinstance(child, t.Term)]
    parts = [child for child in children if child is not None]
    if len(parts) < len(children):
        return None
    return term.func(*(part for part, _ in parts)), power * sum(degree for _, degree in parts)


def _of_chi_square(ctx: Context, core: Form, source: t.Node, law: t.ChiSquare) -> Form | None:
    assert isinstance(source, t.Term)
    scalar = core.get("", ctx.zero)
    degree = int(scalar.num.total_degree())
    if degree < 1 or scalar != normal.scalar(ctx, source) ** degree:
        return None
    return forms.of_scalar(
        prod((normal.scalar(ctx, law.degrees) + 2 * k for k in range(degree)), start=ctx.one)
    )


def _of_normal_function(ctx: Context, core: Form) -> Form | None:
    scalar = core.get("", ctx.zero)
    atom = ctx.atom_of(scalar.num) if scalar.den.is_one() else None
    if atom is None or atom.kind not in ("exp", "is positive", "is zero"):
        return None
    inside = to_term.of_scalar(ctx, atom.argument)
    if not distributions.is_normal(ctx, inside):
        return None
    mean, variance = normal.scalar(ctx, t.Expectation(inside)), normal.scalar(ctx, t.Variance(inside))
    if atom.kind == "exp":
        return {"": powers.exp(ctx, mean + variance * Fraction(1, 2))}
    if not signs.is_nonzero(ctx, variance, signs.DEEP):
        return None
    standard: Ratio = mean * powers.of_absolute(ctx, variance, Fraction(-1, 2))
    return {} if atom.kind == "is zero" else forms.of_scalar(functions.phi(ctx, standard))
