"""From a term to its normal form: the list of operators, each with the module that holds its laws.

The term has no definition, gradient or `At` left in it. Every inverse, log and root in it is taken to
exist: `conditions` lists what that presumes, and `prover` sees to it.
"""

from __future__ import annotations

from stepcheck import terms as t
from stepcheck.proof.core import atoms, facts, forms, scalars, to_term
from stepcheck.proof.core.budget import GiveUp
from stepcheck.proof.core.context import Atom, Context, Form, Kind
from stepcheck.proof.core.rational_functions import Ratio
from stepcheck.proof.rules import (
    blocks,
    derivatives,
    determinants,
    expectations,
    functions,
    integrals,
    matrix_powers,
    powers,
    sums,
)
from stepcheck.proof.search import signs


def of(ctx: Context, term: t.Term) -> Form:
    if term not in ctx.forms:
        if term.misfit:
            raise GiveUp("its shapes do not fit once the definitions are put in")
        ctx.budget.spend()
        result = _compute(ctx, term)
        ctx.forms[term] = forms.of_scalar(result) if isinstance(result, Ratio) else result
    return ctx.forms[term]


def scalar(ctx: Context, term: t.Term) -> Ratio:
    return scalars.tidy(ctx, of(ctx, term).get("", ctx.zero))


def matrix(ctx: Context, term: t.Term) -> Form:
    return forms.reduced(ctx, of(ctx, term))


def difference(ctx: Context, left: t.Term, right: t.Term) -> Form:
    return forms.reduced(ctx, forms.subtract(of(ctx, left), of(ctx, right)))


def of_size(ctx: Context, size: t.Dim) -> Ratio:
    return scalar(ctx, t.as_term(size))


def _compute(ctx: Context, term: t.Term) -> Form | Ratio:
    match term:
        case t.Var():
            return atoms.opaque(ctx, term, "name")
        case t.Mul(factors):
            return forms.multiply(ctx, *(of(ctx, factor) for factor in factors))
        case t.Add(summands):
            return forms.add(*(of(ctx, summand) for summand in summands))
        case t.Neg(inner):
            return forms.subtract({}, of(ctx, inner))
        case t.Transpose(inner):
            return forms.transpose(ctx, of(ctx, inner))
        case t.Number(value):
            return ctx.ring.number(value)
        case t.Abbreviation():
            return of(ctx, term.meaning)
        case t.Pow(base, exponent) if base.is_scalar:
            return powers.of_term(ctx, base, scalar(ctx, exponent))
        case t.Pow(base, exponent):
            return matrix_powers.of_term(ctx, base, scalar(ctx, exponent))
        case t.Count() | t.Index() | t.Pi():
            return _constant(ctx, term)
        case t.Identity():
            return ctx.one
        case t.Zero():
            return ctx.zero
        case t.Ones(shape):
            return blocks.ones(ctx, shape)
        case t.Trace(inner):
            return forms.trace(ctx, of(ctx, inner), inner.shape.rows)
        case t.Det(inner):
            return determinants.of_term(ctx, inner)
        case t.Entry():
            return blocks.entry(ctx, term)
        case t.Block():
            return blocks.partitioned(ctx, term)
        case t.Apply(blocks.Selector()):
            return blocks.selector(ctx, term.shape, scalar(ctx, term.arguments[0]))
        case t.Apply(derivatives.Adjugate(), (inner,)) if found := determinants.adjugate(ctx, inner):
            return found
        case t.Member() | t.Apply():
            return _applied(ctx, term)
        case t.Abs(argument):
            return powers.of_absolute(ctx, scalar(ctx, argument), 1)
        case t.Exp(argument):
            return powers.exp(ctx, scalar(ctx, argument))
        case t.Log(argument):
            return powers.log(ctx, scalar(ctx, argument))
        case t.Phi(argument):
            return functions.phi(ctx, scalar(ctx, argument))
        case t.Special(name, argument):
            return functions.special(ctx, name, scalar(ctx, argument))
        case t.Indicator():
            return functions.indicator(ctx, term)
        case t.Sum() | t.Product():
            return sums.of_series(ctx, term)
        case t.Expectation(body):
            return expectations.of_term(ctx, body)
        case t.Integral():
            return integrals.of_term(ctx, term)
    raise GiveUp(f"the prover has no law for ${term}$")


def _constant(ctx: Context, term: t.Count | t.Index | t.Pi) -> Ratio:
    kind: Kind = "pi" if isinstance(term, t.Pi) else "integer"
    is_new = atoms.find(ctx, kind, term) is None
    value = atoms.opaque(ctx, term, kind)[""]
    if is_new and not isinstance(term, t.Index):
        signs.record(ctx, value.num, signs.POSITIVE)
        signs.record(ctx, (value - (3 if kind == "pi" else 1)).num, signs.NONNEGATIVE)
        if kind == "pi":
            signs.record(ctx, (value * 7 - 22).num, signs.NEGATIVE)
    return value


def _applied(ctx: Context, term: t.Member | t.Apply) -> Form:
    """A member of a family, or a function's value: an atom for each choice of arguments."""
    head, *written = term.children
    shapes = tuple(argument.shape for argument in written)
    arguments = tuple(matrix(ctx, argument) for argument in written)
    kind: Kind = "member" if isinstance(term, t.Member) else "value"
    kind = "region" if isinstance(head, t.Region) else kind
    if found := atoms.find(ctx, kind, (head, shapes), arguments):
        return found.form
    spelt = [to_term.of_form(ctx, form, shape) for form, shape in zip(arguments, shapes, strict=True)]
    plain = term.func(head, *spelt)
    atom = atoms.make(ctx, Atom(kind, (head, shapes), arguments, lambda: plain), term.shape)
    if kind == "region":
        functions.state_zero_or_one(ctx, atom.form[""])
    for argument in spelt:
        facts.meet(ctx, argument, head)
    return atom.form
