"""One walk over a term, for either kind of number.

Outside, a scalar has no axis, a vector one and a matrix two, and a family has one more in front for each
index. Any axes before those are a batch, and broadcast. Inside, every value is a batch of matrices.
"""

from __future__ import annotations

import operator
import re
from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import dataclass
from functools import lru_cache, reduce
from typing import Any

import numpy as np

from numeric.evaluation.arithmetic import DOUBLE, Arithmetic, Array, product, sum_of_products
from stepcheck import terms as t

_COMPARISONS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


_as_term = lru_cache(t.as_term)


@lru_cache
def _definitions(givens: tuple[t.Statement, ...]) -> Mapping[Any, t.Define]:
    return t.definitions(t.conjuncts(givens))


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
        self._arithmetic = arithmetic
        self._values: dict[t.Node, Any] = {}
        self._known: dict[t.Node, Array] = {}
        self._outer: Scope | None = None
        self._own = self._values = self._read(values)

    def __call__(self, node: t.Term | t.Statement) -> Array:
        if node.misfit:
            raise CannotEvaluate(f"${node}$ is ill-formed: {node.misfit.problem}")
        if isinstance(node, t.Statement):
            return self._holds(node)[..., 0, 0]
        return _without_unit_axes(self._value(node), node.shape)

    def where(self, values: Mapping[Any, Any]) -> Scope:
        """This scope with further or other values. What does not depend on them is not worked out again."""
        return self._inner(self._read(values))

    def _inner(self, values: dict[t.Node, Any]) -> Scope:
        inner = copy(self)
        inner._outer, inner._own, inner._values, inner._known = self, values, self._values | values, {}
        return inner

    def _read(self, values: Mapping[Any, Any]) -> dict[t.Node, Any]:
        read: dict[t.Node, Any] = {}
        sizes: dict[t.Dim, int] = {}
        for name, value in values.items():
            if isinstance(name, t.Function) or isinstance(value, Measure):
                read[name] = value
                continue
            shape = name.size if isinstance(name, t.Family) else name.shape
            array = self._arithmetic.array(value)
            if array.ndim < sum(size is not t.ONE for size in shape) + _indices_of(name):
                raise CannotEvaluate(f"the value of ${name.name}$ has too few axes")
            read[name] = _with_unit_axes(array, shape)
            for size, length in zip(shape, read[name].shape[-2:], strict=True):
                if size.is_Symbol and sizes.setdefault(size, length) != length:
                    raise CannotEvaluate(
                        f"the value of ${name.name}$ does not agree with the others on ${size}$"
                    )
        letters = {_as_term(size): length for size, length in sizes.items()}
        return {name: self._number(size) for name, size in letters.items() if name not in self._values} | read

    def _number(self, value: Any) -> Array:
        return self._arithmetic.array([[value]])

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

    def _value(self, term: t.Term) -> Any:
        """Names, powers and sums are kept: they are costly, and much smaller than what they are made from."""
        if not isinstance(term, t.Var | t.Count | t.Pow | t.Det | t.Series):
            return self._work_out(term)
        if term not in self._known:
            if self._outer is not None and self._inputs(term).isdisjoint(self._own):
                return self._outer._value(term)
            self._known[term] = self._work_out(term)
        return self._known[term]

    def _work_out(self, term: t.Term) -> Any:
        value, arithmetic = self._value, self._arithmetic
        match term:
            case t.Number(number):
                return self._number(number)
            case t.Pi():
                return self._number(arithmetic.pi)
            case t.Var() | t.Count() | t.Index():
                return self._values[term] if term in self._values else value(self._definition(term).value)
            case t.Member(family, indices) if family in self._values:
                return self._member(family, indices)
            case t.Apply(function, arguments) if function in self._values:
                result = self._values[function](*map(self, arguments))
                return _with_unit_axes(arithmetic.array(result), term.shape)
            case t.Member(name, arguments) | t.Apply(name, arguments):
                definition = self._definition(name)
                places = dict(zip(definition.parameters, map(value, arguments), strict=True))
                return self._inner(places)._value(definition.value)
            case t.Constant(size):
                rows, cols = (self._integer(t.as_term(length)) for length in size)
                entries = np.full((rows, cols), isinstance(term, t.Ones))
                return arithmetic.array(np.eye(rows) if isinstance(term, t.Identity) else entries)
            case t.Add((first, *others)):
                total = value(first)
                for other in others:
                    total = total - value(other.term) if isinstance(other, t.Neg) else total + value(other)
                return total
            case t.Mul(factors):
                return reduce(product, map(value, factors))
            case t.Pow(base, exponent):
                return value(base) ** value(exponent) if base.is_scalar else self._power(base, exponent)
            case t.Transpose(matrix):
                return value(matrix).mT
            case t.Trace(matrix):
                return _with_unit_axes(np.asarray(np.linalg.trace(value(matrix))), t.SCALAR)
            case t.Det(matrix):
                return _with_unit_axes(np.asarray(arithmetic.determinant(value(matrix))), t.SCALAR)
            case t.Entry(matrix, row, col):
                i, j = self._integer(row), self._integer(col)
                return value(matrix)[..., i - 1 : i, j - 1 : j]
            case t.Abs(argument):
                return abs(value(argument))
            case t.Exp(argument):
                return arithmetic.exp(value(argument))
            case t.Log(t.Det(matrix)):
                return _with_unit_axes(arithmetic.log_determinant(value(matrix)), t.SCALAR)
            case t.Log(argument):
                return arithmetic.log(value(argument))
            case t.Phi(argument):
                return arithmetic.phi(value(argument))
            case t.Indicator(condition):
                return arithmetic.array(self._holds(condition))
            case t.Series():
                return self._series(term)
            case t.Integral():
                return self._integral(term)
            case t.At(body, variable, point):
                return self._inner({variable: value(point)})._value(body)
            case t.Abbreviation():
                return value(term.meaning)
        raise CannotEvaluate(
            f"${term}$ has no numeric value: evaluate the closed form that it is proved to equal"
        )

    def _holds(self, statement: t.Statement) -> Array:
        match statement:
            case t.Relation(left, sign, right) if sign in _COMPARISONS and left.is_scalar:
                return np.asarray(_COMPARISONS[sign](self._value(left), self._value(right)), dtype=bool)
            case t.And(parts):
                return reduce(operator.and_, map(self._holds, parts))
        raise CannotEvaluate(f"${statement}$ is not a comparison of scalars")

    def _definition(self, name: Any) -> t.Define:
        if name not in self._definitions:
            raise CannotEvaluate(f"${name.name}$ has neither a value nor a definition")
        return self._definitions[name]

    def _integer(self, term: t.Term) -> int:
        value = self._value(term)
        if value.size != 1 or value.item() != int(value.item()):
            raise CannotEvaluate(f"${term}$ must be one whole number")
        return int(value.item())

    def _power(self, base: t.Term, exponent: t.Term) -> Array:
        power, matrix = self._integer(exponent), self._value(base)
        if power == 0:
            return np.asarray(self._value(t.Identity(base.shape)))
        return reduce(product, [self._arithmetic.inverse(matrix) if power < 0 else matrix] * abs(power))

    def _member(self, family: t.Family, indices: tuple[t.Term, ...]) -> Array:
        members: Array = self._values[family]
        batch = members.shape[: -2 - len(indices)]
        places = [self._value(index)[..., 0, 0].astype(int) - 1 for index in indices]
        for place, length in zip(places, members.shape[len(batch) : -2], strict=True):
            if place.size and not 0 <= place.min() <= place.max() < length:
                raise CannotEvaluate(f"${family.name}$ has only {length} members")
        return np.asarray(members[(*np.indices(batch, sparse=True), *places)])

    def _axes_under(self, binder: t.Term) -> tuple[int, ...]:
        """A unit axis for each axis of the batch, so that a bound variable can run along a new first one."""
        arrays = {name: self._values.get(name) for name in self._inputs(binder)}
        depths = [a.ndim - 2 - _indices_of(name) for name, a in arrays.items() if isinstance(a, np.ndarray)]
        return (1,) * max(depths, default=0)

    def _series(self, series: t.Series) -> Any:
        places = np.arange(self._integer(series.first), self._integer(series.last) + 1)
        places = places.reshape(len(places), *self._axes_under(series), 1, 1)
        inner = self._inner({series.index: self._arithmetic.array(places)})

        def each(term: t.Term) -> Array:
            value = inner._value(term)
            return np.broadcast_to(value, np.broadcast_shapes(value.shape, places.shape))

        if isinstance(series, t.Product):
            return each(series.body).prod(axis=0)
        match series.body:
            case t.Mul((*first, last)) if first and not last.is_scalar and not t.Mul(tuple(first)).is_scalar:
                left = each(t.Mul(tuple(first)))
                is_outer = len(first) == 1 and last == first[0].T
                return sum_of_products(left, left.mT if is_outer else each(last))
        return each(series.body).sum(axis=0)

    def _integral(self, integral: t.Integral) -> Any:
        measure = self._values.get(integral.variable)
        if not isinstance(measure, Measure):
            raise CannotEvaluate(
                f"an integral over ${integral.variable}$ needs a Measure as that name's value"
            )
        axes = (len(measure.weights), *self._axes_under(integral))
        points = _with_unit_axes(self._arithmetic.array(measure.points), integral.variable.shape)
        inner = self._inner({integral.variable: points.reshape(*axes, *points.shape[1:])})
        body = integral.body if integral.region is None else integral.region * integral.body
        return (self._arithmetic.array(measure.weights).reshape(*axes, 1, 1) * inner._value(body)).sum(axis=0)


def _indices_of(name: t.Node) -> int:
    return max(1, len(set(re.findall(r"#\d", name.name)))) if isinstance(name, t.Family) else 0


def _with_unit_axes(array: Array, shape: t.Shape) -> Array:
    rows, cols = shape
    return array[..., None if rows is t.ONE else slice(None), None if cols is t.ONE else slice(None)]


def _without_unit_axes(array: Array, shape: t.Shape) -> Array:
    rows, cols = shape
    return array[..., 0 if rows is t.ONE else slice(None), 0 if cols is t.ONE else slice(None)]
