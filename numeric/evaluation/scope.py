"""Evaluates a term: definitions and the values of names go in, and an array comes out.

>>> p = t.Count("p")
>>> x, A = t.vector("x", p), t.matrix("A", p, p)
>>> Scope([], {A: [[2, 0], [0, 3]], x: [[1, 0], [1, 1]]})(x.T * A * x).tolist()
[2.0, 5.0]

To a caller, a scalar has no axis, a vector one and a matrix two, and a family has one more in front for each
index. Any axes before those are a batch, and broadcast. To a rule, every value is a batch of matrices.
"""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Iterable, Mapping
from copy import copy
from dataclasses import dataclass
from functools import lru_cache, reduce
from typing import Any, Self, TypeVar

import numpy as np

from numeric.evaluation.arithmetic import DOUBLE, Arithmetic, Array, sum_of_products
from stepcheck import terms as t

_COMPARISONS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}

RULES: dict[type[t.Term], Callable[[Scope, Any], Array]] = {}
R = TypeVar("R", bound=Callable[..., Array])


def rule(*operators: type[t.Term]) -> Callable[[R], R]:
    """Register how to find the value of these operators. One with no rule has none."""

    def register(function: R) -> R:
        RULES.update(dict.fromkeys(operators, function))
        return function

    return register


_as_term = lru_cache(t.as_term)


@lru_cache
def _definitions(givens: tuple[t.Statement, ...]) -> Mapping[Any, t.Define]:
    return t.definitions(t.conjuncts(map(t.without_origins, givens)))


class CannotEvaluate(Exception):
    """A name has no value, a value has the wrong shape, or an operator has no numeric meaning here."""


@dataclass(frozen=True)
class Measure:
    """The value to give a variable of integration: the integral is the weighted sum over these points."""

    points: Array
    weights: Array


class Scope:
    """Definitions and values. Call it with a term for its value, or with a relation for its truth.

    A value beats a definition of the same name. A size letter is read off the values' shapes unless it is
    given. A function's value is a Python function of arrays.
    """

    def __init__(
        self, givens: Iterable[t.Statement], values: Mapping[Any, Any], arithmetic: Arithmetic = DOUBLE
    ) -> None:
        self._definitions = _definitions(tuple(givens))
        self.arithmetic = arithmetic
        self._values: dict[t.Node, Any] = {}
        self._known: dict[t.Node, Array] = {}
        self._outer: Scope | None = None
        self._own = self._values = self._read(values)

    def __call__(self, node: t.Term | t.Statement) -> Array:
        node = t.without_origins(node)
        if node.misfit:
            raise CannotEvaluate(f"${node}$ is ill-formed: {node.misfit.problem}")
        if isinstance(node, t.Statement):
            return self.holds(node)[..., 0, 0]
        return without_unit_axes(self.matrices(node), node.shape)

    def where(self, values: Mapping[Any, Any]) -> Self:
        """This scope with further or other values. What does not depend on them is not worked out again."""
        return self._inner(self._read(values))

    def _inner(self, values: dict[Any, Any]) -> Self:
        inner = copy(self)
        inner._outer, inner._own, inner._values, inner._known = self, values, self._values | values, {}
        return inner

    def _read(self, values: Mapping[Any, Any]) -> dict[t.Node, Any]:
        read: dict[t.Node, Any] = {}
        sizes: dict[t.Dim, int] = {}
        for key, value in values.items():
            name = t.without_origins(key)
            if isinstance(name, t.Function) or isinstance(value, Measure):
                read[name] = value
                continue
            shape = name.size if isinstance(name, t.Family) else name.shape
            array = self.arithmetic.array(value)
            if array.ndim < sum(size is not t.ONE for size in shape) + _indices_of(name):
                raise CannotEvaluate(f"the value of ${name.name}$ has too few axes")
            read[name] = _with_unit_axes(array, shape)
            for size, length in zip(shape, read[name].shape[-2:], strict=True):
                if size.name and sizes.setdefault(size, length) != length:
                    raise CannotEvaluate(
                        f"the value of ${name.name}$ does not agree with the others on ${size}$"
                    )
        letters = {_as_term(size): length for size, length in sizes.items()}
        return {name: self._number(size) for name, size in letters.items() if name not in self._values} | read

    def _number(self, value: Any) -> Array:
        return self.arithmetic.array([[value]])

    def _inputs(self, node: t.Node) -> set[t.Node]:
        """The names whose values the node depends on."""
        found: set[t.Node] = set()
        pending = list(t.free_names(node))
        while pending:
            if (name := pending.pop()) not in found:
                found.add(name)
                if name not in self._values and name in self._definitions:
                    pending += t.free_names(self._definitions[name])
        return found

    def matrices(self, term: t.Term) -> Array:
        """The value as a batch of matrices. Names, powers and sums are costly and small, so they are kept."""
        if not isinstance(term, t.Var | t.Count | t.Pow | t.Det | t.Series):
            return self._work_out(term)
        if term not in self._known:
            if self._outer is not None and self._inputs(term).isdisjoint(self._own):
                return self._outer.matrices(term)
            self._known[term] = self._work_out(term)
        return self._known[term]

    def _work_out(self, term: t.Term) -> Array:
        if type(term) in RULES:
            return RULES[type(term)](self, term)
        if isinstance(term, t.Abbreviation):
            return self.matrices(term.meaning)
        raise CannotEvaluate(
            f"${term}$ has no numeric value: evaluate the closed form that it is proved to equal"
        )

    @rule(t.Var, t.Count, t.Index)
    def _named(self, name: t.Term) -> Any:
        return self._values[name] if name in self._values else self.matrices(self._definition(name).value)

    @rule(t.Member, t.Apply)
    def _applied(self, term: t.Member | t.Apply) -> Array:
        name, arguments = term.fields
        if name not in self._values:
            definition = self._definition(name)
            places = dict(zip(definition.parameters, map(self.matrices, arguments), strict=True))
            return self._inner(places).matrices(definition.value)
        if isinstance(name, t.Family):
            return self._member(name, arguments)
        return _with_unit_axes(self.arithmetic.array(self._values[name](*map(self, arguments))), term.shape)

    @rule(t.At)
    def _at(self, term: t.At) -> Array:
        return self._inner({term.variable: self.matrices(term.value)}).matrices(term.body)

    def holds(self, statement: t.Statement) -> Array:
        match statement:
            case t.Relation(left, sign, right) if sign in _COMPARISONS and left.is_scalar:
                return np.asarray(_COMPARISONS[sign](self.matrices(left), self.matrices(right)), dtype=bool)
            case t.And(parts):
                return reduce(operator.and_, map(self.holds, parts))
        raise CannotEvaluate(f"${statement}$ is not a comparison of scalars")

    def _definition(self, name: Any) -> t.Define:
        if name not in self._definitions:
            raise CannotEvaluate(f"${name.name}$ has neither a value nor a definition")
        return self._definitions[name]

    def integer(self, term: t.Term) -> int:
        value = self.matrices(term)
        if value.size != 1 or value.item() != int(value.item()):
            raise CannotEvaluate(f"${term}$ must be one whole number")
        return int(value.item())

    def _member(self, family: t.Family, indices: tuple[t.Term, ...]) -> Array:
        members: Array = self._values[family]
        batch = members.shape[: -2 - len(indices)]
        places = [self.matrices(index)[..., 0, 0].astype(int) - 1 for index in indices]
        for place, length in zip(places, members.shape[len(batch) : -2], strict=True):
            if place.size and not 0 <= place.min() <= place.max() < length:
                raise CannotEvaluate(f"${family.name}$ has only {length} members")
        return np.asarray(members[(*np.indices(batch, sparse=True), *places)])

    def _axes_under(self, binder: t.Term) -> tuple[int, ...]:
        """A unit axis for each axis of the batch, so that a bound variable can run along a new first one."""
        arrays = {name: self._values.get(name) for name in self._inputs(binder)}
        depths = [a.ndim - 2 - _indices_of(name) for name, a in arrays.items() if isinstance(a, np.ndarray)]
        return (1,) * max(depths, default=0)

    @rule(t.Sum, t.Product)
    def _series(self, series: t.Series) -> Any:
        places = np.arange(self.integer(series.first), self.integer(series.last) + 1)
        places = places.reshape(len(places), *self._axes_under(series), 1, 1)
        inner = self._inner({series.index: self.arithmetic.array(places)})

        def each(term: t.Term) -> Array:
            value = inner.matrices(term)
            return np.broadcast_to(value, np.broadcast_shapes(value.shape, places.shape))

        if isinstance(series, t.Product):
            return each(series.body).prod(axis=0)
        match series.body:
            case t.Mul((*first, last)) if first and not last.is_scalar and not t.Mul(tuple(first)).is_scalar:
                left = each(t.Mul(tuple(first)))
                is_outer = len(first) == 1 and last == first[0].T
                return sum_of_products(left, left.mT if is_outer else each(last))
        return each(series.body).sum(axis=0)

    @rule(t.Integral)
    def _integral(self, integral: t.Integral) -> Any:
        measure = self._values.get(integral.variable)
        if not isinstance(measure, Measure):
            raise CannotEvaluate(
                f"an integral over ${integral.variable}$ needs a Measure as that name's value"
            )
        axes = (len(measure.weights), *self._axes_under(integral))
        points = _with_unit_axes(self.arithmetic.array(measure.points), integral.variable.shape)
        inner = self._inner({integral.variable: points.reshape(*axes, *points.shape[1:])})
        body = integral.body if integral.region is None else integral.region * integral.body
        return (self.arithmetic.array(measure.weights).reshape(*axes, 1, 1) * inner.matrices(body)).sum(
            axis=0
        )


def _indices_of(name: t.Node) -> int:
    return max(1, len(set(re.findall(r"#\d", name.name)))) if isinstance(name, t.Family) else 0


def _with_unit_axes(array: Array, shape: t.Shape) -> Array:
    rows, cols = shape
    return array[..., None if rows is t.ONE else slice(None), None if cols is t.ONE else slice(None)]


def without_unit_axes(array: Array, shape: t.Shape) -> Array:
    rows, cols = shape
    return array[..., 0 if rows is t.ONE else slice(None), 0 if cols is t.ONE else slice(None)]
