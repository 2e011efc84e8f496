"""The usual slips of algebra, each undone: a sign, a factor, a transpose, an inverse, an order, a power."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from stepcheck import terms as t
from stepcheck.repair.sites import Site

_MOST_FACTORS = 6
_MOST_NAMES = 8
_PASS_FACTORS_OUT = t.Mul | t.Neg | t.Div | t.Transpose | t.Trace | t.Sum | t.Expectation | t.Gradient
_USUAL_FACTORS = tuple(map(Fraction, (2, 3, 4, 6)))


class Edit(NamedTuple):
    new: t.Node
    wording: str = "write ${new}$ for ${old}$"
    part: t.Term | None = None
    """What is added or removed."""


class Stock(NamedTuple):
    """What the claim itself offers to an edit."""

    sizes: Sequence[t.Term]
    scalars: Sequence[t.Term]
    names: Sequence[t.Term]
    shapes: Sequence[t.Shape]

    @classmethod
    def of(cls, claim: t.Statement) -> Stock:
        parts = [
            part for part in dict.fromkeys(t.walk(claim)) if isinstance(part, t.Term) and not part.misfit
        ]
        names: list[t.Term] = [part for part in parts if isinstance(part, t.Var | t.Member)]
        sizes = [name for name in t.free_names(claim) if isinstance(name, t.Count)][:_MOST_NAMES]
        return cls(
            sizes,
            [name for name in names if name.is_scalar][:_MOST_NAMES],
            [*names[: 2 * _MOST_NAMES], *sizes],
            list(dict.fromkeys(part.shape for part in parts if part.shape.is_square and not part.is_scalar)),
        )


Editor = Callable[[t.Term, Site, Stock], Iterator[Edit]]


def _is_summand(site: Site) -> bool:
    """Whether it is a whole product. A sign or a factor is tried once for a product, not at each factor."""
    is_scaled_outside = isinstance(site.around, _PASS_FACTORS_OUT)
    return not (is_scaled_outside or isinstance(site.node, t.Zero))


def negated(term: t.Term) -> t.Term:
    match term:
        case t.Neg(inside):
            return inside
        case t.Number(value, places) if value < 0:
            return t.Number(-value, places)
        case t.Mul((t.Neg(first), *rest)):
            return t.Mul((first, *rest))
    return t.Neg(term)


def signs(term: t.Term, site: Site, stock: Stock) -> Iterator[Edit]:
    if _is_summand(site) and not _is_inverse(site.around) and not isinstance(site.around, t.Log | t.Sqrt):
        yield Edit(negated(term), "change the sign of ${old}$")


def _product(factors: Sequence[t.Term]) -> t.Term:
    return factors[0] if len(factors) == 1 else t.Mul(tuple(factors))


def _scaled(term: t.Term, factor: t.Term) -> t.Term:
    if isinstance(term, t.Neg):
        return t.Neg(_scaled(term.term, factor))
    return t.Mul((factor, *(term.factors if isinstance(term, t.Mul) else (term,))))


def numbers(term: t.Term, site: Site, stock: Stock) -> Iterator[Edit]:
    """A factor that is written, and is wrong or should not be there."""
    match term:
        case t.Mul(factors):
            for place, factor in enumerate(factors):
                if factor.is_scalar and not factor.misfit and len(factor.children) <= 2:
                    rest = _product(factors[:place] + factors[place + 1 :])
                    yield Edit(rest, "remove the factor ${part}$ from ${old}$", factor)
        case t.Div(numerator) if numerator != t.as_term(1) or not isinstance(site.around, t.Mul):
            yield Edit(numerator)
        case t.Number(value, None) if value and not _is_exponent(site):
            for other in dict.fromkeys((value * 2, value / 2, value + 1, value - 1, *_USUAL_FACTORS)):
                is_needless = other == 0 or (other == 1 and isinstance(site.around, t.Mul))
                is_needless |= isinstance(site.around, t.Div) and t.Number(other) in site.around.children
                if not is_needless and (other.denominator == 1 or value.denominator > 1):
                    yield Edit(t.Number(other))
        case t.Count():
            yield from (Edit(term - 1), Edit(term + 1))


def _has_factor(term: t.Term, factor: t.Term) -> bool:
    if isinstance(term, t.Neg | t.Div):
        return _has_factor(term.fields[0], factor)
    return term == factor or (isinstance(term, t.Mul) and factor in term.factors)


def factors(term: t.Term, site: Site, stock: Stock) -> Iterator[Edit]:
    """A factor that is missing."""
    if not _is_summand(site) or _is_inverse(site.around) or (_is_exponent(site) and not term.children):
        return
    for factor in (t.as_term(2), *stock.sizes, *stock.scalars):
        choices = (factor,) if _has_factor(term, factor) else (factor, t.as_term(1) / factor)
        for each in choices:
            new = each if term == t.as_term(1) else _scaled(term, each)
            yield Edit(new, "a factor is missing: write ${new}$ for ${old}$")
    if term.is_scalar and site.around is not None and site.around.misfit:
        yield from (Edit(_scaled(t.Identity(shape), term)) for shape in stock.shapes)


def transposes(term: t.Term, site: Site, stock: Stock) -> Iterator[Edit]:
    if isinstance(term, t.Transpose):
        yield Edit(term.matrix, "remove the transpose from ${old}$")
    elif not (term.is_scalar or isinstance(site.around, t.Transpose) or isinstance(term, t.Constant | t.Neg)):
        yield Edit(term.T, "transpose ${old}$")


def _is_exponent(site: Site) -> bool:
    if isinstance(site.around, t.Neg) and site.parent:
        return _is_exponent(site.parent)
    return isinstance(site.around, t.Pow) and site.place == 1


def _is_inverse(node: t.Node | None) -> bool:
    return isinstance(node, t.Pow) and node.exponent in (t.as_term(-1), -t.as_term(1))


def _is_set_to_identity(site: Site) -> bool:
    """Inverting one side of QQ' = I would only smuggle in that the inverse exists."""
    return isinstance(site.around, t.Relation) and t.Identity in map(type, site.around.children)


def _is_outer_product(term: t.Term) -> bool:
    factors = term.factors if isinstance(term, t.Mul) and not term.is_scalar else ()
    return any(t.ONE in factor.shape and not factor.is_scalar for factor in factors)


def inverses(term: t.Term, site: Site, stock: Stock) -> Iterator[Edit]:
    if isinstance(term, t.Pow) and _is_inverse(term):
        yield Edit(term.base, "remove the inverse from ${old}$")
    elif isinstance(term, t.Div) and term.is_scalar:
        is_reciprocal = term.numerator == t.as_term(1)
        yield Edit(term.denominator if is_reciprocal else term.denominator / term.numerator)
    elif term.shape.is_square and not isinstance(term, t.Constant | t.Neg | t.Number):
        is_pointless = _is_inverse(site.around) or _is_exponent(site) or _is_outer_product(term)
        if not is_pointless and not _is_set_to_identity(site):
            yield Edit(term.inv, "invert ${old}$")


def orders(term: t.Term, site: Site, stock: Stock) -> Iterator[Edit]:
    if isinstance(term, t.Mul):
        places = [place for place, factor in enumerate(term.factors) if not factor.is_scalar]
        moves = [{a: b, b: a} for a, b in combinations(places[:_MOST_FACTORS], 2)]
        rotations = [places[1:] + places[:1], places[-1:] + places[:-1]]
        for move in (
            *moves,
            *(dict(zip(places, order, strict=True)) for order in (places[::-1], *rotations)),
        ):
            moved = tuple(term.factors[move.get(place, place)] for place in range(len(term.factors)))
            yield Edit(t.Mul(moved), "change the order: write ${new}$ for ${old}$")
    elif isinstance(term, t.Covariance):
        yield Edit(t.Covariance(term.right, term.left), "change the order: write ${new}$ for ${old}$")


def powers(term: t.Term, site: Site, stock: Stock) -> Iterator[Edit]:
    match term:
        case t.Pow(base) if not _is_inverse(term):
            yield Edit(base)
        case t.Sqrt(argument):
            yield Edit(argument)
        case t.Number(value) if _is_exponent(site):
            yield from (Edit(t.Number(other)) for other in (value + 1, value - 1) if other not in (0, 1))
        case t.Number() | t.Neg():
            pass
        case _ if term.is_scalar and not _is_exponent(site) and not isinstance(site.around, t.Pow):
            yield from (Edit(term**exponent) for exponent in (2, *stock.sizes))
            yield Edit(t.Sqrt(term))


def names(term: t.Term, site: Site, stock: Stock) -> Iterator[Edit]:
    """One letter for another, as μ₁ for μ₂."""
    if isinstance(term, t.Var | t.Member | t.Count):
        beside = site.parent if isinstance(site.around, t.Neg | t.Transpose) else site
        cancelling = set(t.walk(beside.around)) if beside and isinstance(beside.around, t.Add) else set()
        alike = (name for name in stock.names if type(name) is type(term) and name.shape == term.shape)
        yield from (Edit(name) for name in alike if name not in cancelling)


def extra_terms(term: t.Term, site: Site, stock: Stock) -> Iterator[Edit]:
    if isinstance(term, t.Add):
        for place, extra in enumerate(term.terms):
            rest = term.terms[:place] + term.terms[place + 1 :]
            yield Edit(rest[0] if len(rest) == 1 else t.Add(rest), "remove the term ${part}$", extra)


def operators(term: t.Term, site: Site, stock: Stock) -> Iterator[Edit]:
    """A trace or an absolute value that was left out, or an inverse and a transpose taken for each other."""
    match term:
        case t.Transpose(matrix):
            yield Edit(matrix.inv)
        case t.Pow(base) if _is_inverse(term):
            yield Edit(base.T)
        case t.Neg() | t.Number():
            pass
        case _ if _is_summand(site):
            yield Edit(t.Abs(term) if term.is_scalar else t.Trace(term))


SLIPS: tuple[tuple[str, Editor], ...] = (
    ("sign", signs),
    ("transpose", transposes),
    ("order", orders),
    ("factor", numbers),
    ("inverse", inverses),
    ("power", powers),
    ("factor", factors),
)
"""Edits that no unsaid fact would explain: one that works is a sign of a slip. The likeliest are first."""

EXTRA_TERMS: tuple[tuple[str, Editor], ...] = (("term", extra_terms),)
OTHER_EDITS: tuple[tuple[str, Editor], ...] = (("name", names), ("operator", operators), *EXTRA_TERMS)
"""The author may know that two names are equal, that a term vanishes, or that a matrix is orthogonal."""
