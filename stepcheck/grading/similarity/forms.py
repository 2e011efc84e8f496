"""The form of a line: how it is written, apart from what a marker would overlook.

All the lines of a chain have one value, so only their forms show how far a student has come. Brackets are
never multiplied out and like terms are never collected. Lines of one form do have one value.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from math import prod
from typing import NamedTuple

from stepcheck import terms as t
from stepcheck.terms.operands import is_inverse


class Form(NamedTuple):
    head: str
    parts: tuple[Form, ...] = ()

    def walk(self) -> Iterator[Form]:
        yield self
        for part in self.parts:
            yield from part.walk()


class ScaledForm(NamedTuple):
    form: Form
    coefficient: Fraction


class _Factor(NamedTuple):
    term: t.Term
    transposed: bool

    @property
    def is_row(self) -> bool:
        return (self.term.shape.cols if self.transposed else self.term.shape.rows) is t.ONE

    @property
    def is_column(self) -> bool:
        return (self.term.shape.rows if self.transposed else self.term.shape.cols) is t.ONE


SUM, PRODUCT, CHAIN, TIMES, NAME, TRANSPOSE, POWER = "+", "*", "@", "times ", "name ", "'", "^"
INVERSE = Form(f"{TIMES}-1", (Form(PRODUCT),))
"""The exponent -1."""
_UNIT = Fraction(1)
_MIRRORED = {">": "<", ">=": "<="}
_SPELLED_POWERS = (2, 3, 4)


class Forms:
    """Exact forms overlook the order of terms and of scalar factors, and how a number is written.

    Loose forms also overlook where a transpose, a sign or a numerical factor stands, which way round a scalar
    product or a trace is written, zeros and identities, and on which side of a relation a term is.
    """

    def __init__(self, *, loose: bool, symmetric: Iterable[t.Node] = ()) -> None:
        self._loose = loose
        self._symmetric = frozenset(symmetric)
        self._known = lru_cache(maxsize=16384)(self._summands)

    def of(self, node: t.Node, transposed: bool = False) -> Form:
        if isinstance(node, t.Term):
            return as_sum(self.summands(node, transposed))
        if isinstance(node, t.Relation):
            return self._relation(node)
        if isinstance(node, t.Proportional):
            return Form("propto", tuple(sorted((self.of(node.left), self.of(node.right)))))
        return self._by_fields(node)

    def summands(self, term: t.Term, transposed: bool = False) -> list[ScaledForm]:
        return self._known(term, transposed and not term.is_scalar)

    def _summands(self, term: t.Term, transposed: bool) -> list[ScaledForm]:
        number, factors = self._factors(term, transposed)
        if self._loose and (number == 0 or any(isinstance(factor.term, t.Zero) for factor in factors)):
            return []
        if self._loose:
            factors = [factor for factor in factors if not isinstance(factor.term, t.Identity)] or factors[:1]
        match factors:
            case [_Factor(t.Add(terms), flipped)] if self._loose or number == 1:
                inner = (summand for part in terms for summand in self.summands(part, flipped))
                return [ScaledForm(form, number * coefficient) for form, coefficient in inner]
        form, content = self._product(factors)
        return [ScaledForm(form, number * content)]

    def _factors(self, term: t.Term, transposed: bool) -> tuple[Fraction, list[_Factor]]:
        match term:
            case t.Number(value):
                return value, []
            case t.Mul(parts):
                found = [self._factors(part, transposed) for part in (parts[::-1] if transposed else parts)]
                number = prod((value for value, _ in found), start=_UNIT)
                return number, [factor for _, factors in found for factor in factors]
            case t.Pow(t.Number(value)) if is_inverse(term) and value != 0:
                return 1 / value, []
            case t.Pow(t.Mul(parts)) if is_inverse(term) and all(part.is_scalar for part in parts):
                return self._factors(t.Mul(tuple(part.inv for part in parts)), False)
            case t.Neg() | t.Div() | t.Sqrt():
                return self._factors(term.meaning, transposed)
            case t.Transpose(matrix) if self._loose:
                return self._factors(matrix, not transposed)
            case t.Pow(t.Norm(vector), t.Number(power)) if (
                self._loose and power == 2 and vector.shape.cols is t.ONE
            ):
                return self._factors(vector.T * vector, False)
            case t.Pow(base, t.Number(power)) if (
                self._loose and power in _SPELLED_POWERS and _has_no_power(base)
            ):
                return self._factors(t.Mul((base,) * int(power)), transposed)
        return _UNIT, [_Factor(term, transposed and not term.is_scalar)]

    def _product(self, factors: list[_Factor]) -> ScaledForm:
        """Scalars, among them each run from a row to a column, in any order; and the rest in their own."""
        scalars: list[ScaledForm] = []
        runs: list[list[_Factor]] = [[]]
        for factor in factors:
            if factor.term.is_scalar:
                scalars.append(self._factor(factor))
                continue
            if factor.is_row:
                runs.append([])
            runs[-1].append(factor)
            if factor.is_column and len(runs) > 1:
                scalars.append(self._scalar_run(runs.pop()))
        if rest := [factor for run in runs for factor in run]:
            scalars.append(self._chain(rest))
        return _joined(PRODUCT, sorted(scalars))

    def _scalar_run(self, run: list[_Factor]) -> ScaledForm:
        if not self._loose:
            return self._chain(run)
        mirrored = [_Factor(term, not transposed) for term, transposed in reversed(run)]
        return min(self._chain(run), self._chain(mirrored))

    def _chain(self, run: list[_Factor]) -> ScaledForm:
        return _joined(CHAIN, [self._factor(factor) for factor in run])

    def _factor(self, factor: _Factor) -> ScaledForm:
        term, transposed = factor
        match term:
            case t.Add():
                summands = self.summands(term, transposed)
                return without_content(summands) if self._loose else ScaledForm(as_sum(summands), _UNIT)
            case t.Pow(base, exponent):
                form = Form(POWER, (self.of(base, transposed), self.of(exponent)))
            case t.Series(body, index, first, last):
                depth = sum(isinstance(part, t.Series) for part in t.walk(body))
                body = t.substitute(body, {index: t.Index(f"#{depth}")})
                head = "sum" if isinstance(term, t.Sum) else "product"
                form = Form(head, (self.of(body, transposed), self.of(first), self.of(last)))
            case t.Expectation(body, ()):
                form = Form("E", (self.of(body, transposed),))
            case t.Trace(matrix) if self._loose:
                form = Form("Trace", (min(_rotations(self.of(matrix)) + _rotations(self.of(matrix, True))),))
            case t.Transpose(matrix):
                form = Form(TRANSPOSE, (self.of(matrix),))
            case _:
                form = self._by_fields(term)
                if transposed and term not in self._symmetric and not isinstance(term, t.Identity):
                    form = Form(TRANSPOSE, (form,))
        return ScaledForm(form, _UNIT)

    def _by_fields(self, node: t.Node) -> Form:
        if isinstance(node, t.Constant):
            return Form(f"{type(node).__name__} {node.size}")
        if is_labelled(node):
            return Form(NAME + str(node))
        labels = [field for field in node.fields if isinstance(field, str)]
        if labels and not node.children:
            return Form(NAME + labels[0])
        return Form(" ".join([type(node).__name__, *labels]), tuple(map(self.of, node.children)))

    def _relation(self, relation: t.Relation) -> Form:
        left, operator, right = relation.left, str(relation.operator), relation.right
        if operator in _MIRRORED:
            left, operator, right = right, _MIRRORED[operator], left
        is_symmetric = operator in ("=", "!=")
        if not self._loose:
            sides = [self.of(left), self.of(right)]
            return Form(operator, tuple(sorted(sides) if is_symmetric else sides))
        moved = [ScaledForm(form, -coefficient) for form, coefficient in self.summands(right)]
        form, content = without_content(self.summands(left) + moved)
        return Form(operator if is_symmetric or content > 0 else f"not {operator}", (form,))


def summands_of(form: Form) -> list[ScaledForm]:
    return [
        ScaledForm(part.parts[0], Fraction(part.head.removeprefix(TIMES)))
        if part.head.startswith(TIMES)
        else ScaledForm(part, _UNIT)
        for part in (form.parts if form.head == SUM else (form,))
    ]


def as_sum(summands: list[ScaledForm]) -> Form:
    parts = [form if number == 1 else Form(f"{TIMES}{number}", (form,)) for form, number in sorted(summands)]
    return parts[0] if len(parts) == 1 else Form(SUM, tuple(parts))


def without_content(summands: list[ScaledForm]) -> ScaledForm:
    """The sum scaled so that its first coefficient is 1, and the number that was taken out."""
    content = min(summands).coefficient if summands else _UNIT
    return ScaledForm(as_sum([ScaledForm(form, number / content) for form, number in summands]), content)


def is_labelled(node: t.Node) -> bool:
    """Whether it is a member such as μ_1, which may as well be a name of its own."""
    return isinstance(node, t.Member) and all(isinstance(index, t.Number) for index in node.indices)


def _joined(head: str, factors: list[ScaledForm]) -> ScaledForm:
    number = prod((factor.coefficient for factor in factors), start=_UNIT)
    forms = tuple(factor.form for factor in factors)
    return ScaledForm(forms[0] if len(forms) == 1 else Form(head, forms), number)


def _rotations(form: Form) -> list[Form]:
    if form.head != CHAIN:
        return [form]
    return [Form(CHAIN, form.parts[cut:] + form.parts[:cut]) for cut in range(len(form.parts))]


def _has_no_power(term: t.Term) -> bool:
    """Whether it is safe to write out as a product. A tower of powers would take exponentially long."""
    return not any(isinstance(part, t.Pow) and not is_inverse(part) for part in t.walk(term))
