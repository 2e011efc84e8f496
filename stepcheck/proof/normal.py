"""From a term to its normal form: the list of operators, each with the module that holds its laws.

The term has no definition, gradient or `At` left in it. Every inverse, log and root in it is taken to
exist: `conditions` lists what that presumes, and `prover` sees to it.
"""

from __future__ import annotations

from stepcheck.proof import (
    atoms,
    blocks,
    derivatives,
    determinants,
    expectations,
    facts,
    forms,
    functions,
    integrals,
    matrix_powers,
    powers,
    scalars,
    signs,
    spelling,
    sums,
)
from stepcheck.proof.context import Atom, Context, Form, Kind
from stepcheck.proof.ratio import Ratio
from stepcheck.proof.stops import GiveUp
from stepcheck.terms import (
    Abbreviation,
    Abs,
    Add,
    Apply,
    Block,
    Count,
    Det,
    Dim,
    Entry,
    Exp,
    Expectation,
    Identity,
    Index,
    Indicator,
    Integral,
    Log,
    Member,
    Mul,
    Neg,
    Number,
    Ones,
    Phi,
    Pi,
    Pow,
    Product,
    Region,
    Special,
    Sum,
    Term,
    Trace,
    Transpose,
    Var,
    Zero,
    as_term,
)


def of(ctx: Context, term: Term) -> Form:
    if term not in ctx.forms:
        if term.misfit:
            raise GiveUp("its shapes do not fit once the definitions are put in")
        ctx.budget.spend()
        result = _compute(ctx, term)
        ctx.forms[term] = forms.of_scalar(result) if isinstance(result, Ratio) else result
    return ctx.forms[term]


def scalar(ctx: Context, term: Term) -> Ratio:
    return scalars.tidy(ctx, of(ctx, term).get("", ctx.zero))


def matrix(ctx: Context, term: Term) -> Form:
    return forms.reduced(ctx, of(ctx, term))


def difference(ctx: Context, left: Term, right: Term) -> Form:
    return forms.reduced(ctx, forms.subtract(of(ctx, left), of(ctx, right)))


def of_size(ctx: Context, size: Dim) -> Ratio:
    return scalar(ctx, as_term(size))


def _compute(ctx: Context, term: Term) -> Form | Ratio:
    match term:
        case Var():
            return atoms.opaque(ctx, term, "name")
        case Mul(factors):
            return forms.multiply(ctx, *(of(ctx, factor) for factor in factors))
        case Add(summands):
            return forms.add(*(of(ctx, summand) for summand in summands))
        case Neg(inner):
            return forms.subtract({}, of(ctx, inner))
        case Transpose(inner):
            return forms.transpose(ctx, of(ctx, inner))
        case Number(value):
            return ctx.ring.number(value)
        case Abbreviation():
            return of(ctx, term.meaning)
        case Pow(base, exponent) if base.is_scalar:
            return powers.of_term(ctx, base, scalar(ctx, exponent))
        case Pow(base, exponent):
            return matrix_powers.of_term(ctx, base, scalar(ctx, exponent))
        case Count() | Index() | Pi():
            return _constant(ctx, term)
        case Identity():
            return ctx.one
        case Zero():
            return ctx.zero
        case Ones(shape):
            return blocks.ones(ctx, shape)
        case Trace(inner):
            return forms.trace(ctx, of(ctx, inner), inner.shape.rows)
        case Det(inner):
            return determinants.of_term(ctx, inner)
        case Entry():
            return blocks.entry(ctx, term)
        case Block():
            return blocks.partitioned(ctx, term)
        case Apply(blocks.Selector()):
            return blocks.selector(ctx, term.shape, scalar(ctx, term.arguments[0]))
        case Apply(derivatives.Adjugate(), (inner,)) if found := determinants.adjugate(ctx, inner):
            return found
        case Member() | Apply():
            return _applied(ctx, term)
        case Abs(argument):
            return powers.of_absolute(ctx, scalar(ctx, argument), 1)
        case Exp(argument):
            return powers.exp(ctx, scalar(ctx, argument))
        case Log(argument):
            return powers.log(ctx, scalar(ctx, argument))
        case Phi(argument):
            return functions.phi(ctx, scalar(ctx, argument))
        case Special(name, argument):
            return functions.special(ctx, name, scalar(ctx, argument))
        case Indicator():
            return functions.indicator(ctx, term)
        case Sum() | Product():
            return sums.of_series(ctx, term)
        case Expectation(body):
            return expectations.of_term(ctx, body)
        case Integral():
            return integrals.of_term(ctx, term)
    raise GiveUp(f"the prover has no law for ${term}$")


def _constant(ctx: Context, term: Count | Index | Pi) -> Ratio:
    kind: Kind = "pi" if isinstance(term, Pi) else "integer"
    is_new = atoms.find(ctx, kind, term) is None
    value = atoms.opaque(ctx, term, kind)[""]
    if is_new and not isinstance(term, Index):
        signs.record(ctx, value.num, signs.POSITIVE)
        signs.record(ctx, (value - (3 if kind == "pi" else 1)).num, signs.NONNEGATIVE)
        if kind == "pi":
            signs.record(ctx, (value * 7 - 22).num, signs.NEGATIVE)
    return value


def _applied(ctx: Context, term: Member | Apply) -> Form:
    """A member of a family, or a function's value: an atom for each choice of arguments."""
    head, *written = term.children
    shapes = tuple(argument.shape for argument in written)
    arguments = tuple(matrix(ctx, argument) for argument in written)
    kind: Kind = "member" if isinstance(term, Member) else "value"
    kind = "region" if isinstance(head, Region) else kind
    if found := atoms.find(ctx, kind, (head, shapes), arguments):
        return found.form
    spelt = [spelling.of_form(ctx, form, shape) for form, shape in zip(arguments, shapes, strict=True)]
    plain = term.func(head, *spelt)
    atom = atoms.make(ctx, Atom(kind, (head, shapes), arguments, lambda: plain), term.shape)
    if kind == "region":
        functions.state_zero_or_one(ctx, atom.form[""])
    for argument in spelt:
        facts.meet(ctx, argument, head)
    return atom.form
