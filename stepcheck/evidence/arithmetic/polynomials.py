"""Matrices that depend on symbols: polynomials whose coefficients are plain matrices.

One arithmetic serves four ends, by the law that a symbol obeys. A coin is 0 or 1, so b² = b, and gives
finite laws. A nudge is an infinitesimal, with ε² = 0, and gives derivatives. Normal noise and a variable of
integration are free. An unknown may occur only linearly, so that an equation can be solved for it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from enum import IntEnum, auto
from functools import partial
from itertools import count
from typing import Any, NamedTuple, TypeAlias

from stepcheck.evidence.arithmetic import numbers
from stepcheck.evidence.arithmetic.numbers import ONE, Plain
from stepcheck.evidence.failures import Nonlinear, TrialBudget


class SymbolKind(IntEnum):
    COIN = auto()
    """Its detail is the probability of 1."""
    NOISE = auto()
    """Normal with mean 0. Its detail is its variance, which is positive."""
    DRAW = auto()
    """From a named law. Its detail is a `Draw`."""
    NUDGE = auto()
    DUMMY = auto()
    UNKNOWN = auto()
    STEP = auto()
    """1 where its detail, a polynomial in noise, is positive, and otherwise 0."""
    GROWTH = auto()
    """The exponential of its detail, a polynomial in noise or dummies."""


class Draw(NamedTuple):
    """Its moments, parameters and ends may be polynomials in older symbols, given which it has its law."""

    moment: Callable[[int], Any]
    parameters: tuple[Any, ...]
    ends: tuple[Any, Any]
    """Of its support. None is infinite."""
    description: str
    reaches_ends: bool = False


_serials = count()


class Indeterminate(int):
    """It is its serial number, so that monomials sort and hash at the speed of integers."""

    kind: SymbolKind
    detail: Any
    budget: TrialBudget

    def __new__(cls, kind: SymbolKind, budget: TrialBudget, detail: Any = None) -> Indeterminate:
        symbol = super().__new__(cls, next(_serials))
        symbol.kind, symbol.budget, symbol.detail = kind, budget, detail
        return symbol

    @property
    def value(self) -> Polynomial:
        return Polynomial({(self,): ONE})


Monomial: TypeAlias = tuple[Indeterminate, ...]


class Polynomial:
    """It has at least one symbol, and no coefficient that is certainly zero."""

    __slots__ = ("_symbols", "budget", "terms")

    def __init__(self, terms: dict[Monomial, Plain]) -> None:
        self.terms = terms
        self.budget = next(filter(None, terms))[0].budget
        self._symbols: list[Indeterminate] | None = None

    @property
    def symbols(self) -> list[Indeterminate]:
        if self._symbols is None:
            self._symbols = sorted(set().union(*self.terms))
        return self._symbols

    @property
    def degree(self) -> int:
        return max(map(len, self.terms))


Value: TypeAlias = Any
"""A `Plain` or a `Polynomial`."""


def terms_of(value: Value) -> dict[Monomial, Plain]:
    return value.terms if type(value) is Polynomial else {(): value}


def size(value: Value) -> tuple[int, int]:
    return numbers.size(next(iter(value.terms.values())) if type(value) is Polynomial else value)


def kinds(value: Value) -> set[SymbolKind]:
    return {symbol.kind for symbol in value.symbols} if type(value) is Polynomial else set()


def symbols_in(value: Value) -> set[Indeterminate]:
    """With those inside a step or an exponential."""
    outer = value.symbols if type(value) is Polynomial else []
    inner = (symbols_in(s.detail) for s in outer if s.kind is SymbolKind.STEP or s.kind is SymbolKind.GROWTH)
    return set(outer).union(*inner)


def first_symbol(kind: SymbolKind, *values: Value) -> Indeterminate | None:
    for value in values:
        for symbol in value.symbols if type(value) is Polynomial else ():
            if symbol.kind is kind:
                return symbol
    return None


def collect(parts: Iterable[tuple[Monomial, Plain]], shape: tuple[int, int]) -> Value:
    total: dict[Monomial, Plain] = {}
    for monomial, coefficient in parts:
        total[monomial] = numbers.add(total[monomial], coefficient) if monomial in total else coefficient
    kept = {monomial: part for monomial, part in total.items() if not numbers.is_zero(part)}
    return _of_terms(kept) if kept else numbers.zeros(*shape)


def _of_terms(terms: dict[Monomial, Plain]) -> Value:
    return Polynomial(terms) if any(terms) else terms[()]


def linear(function: Callable[[Plain], Plain], value: Value) -> Value:
    if type(value) is not Polynomial:
        return function(value)
    value.budget.spend(len(value.terms))
    kept = {}
    for monomial, coefficient in value.terms.items():
        if not numbers.is_zero(image := function(coefficient)):
            kept[monomial] = image
    return _of_terms(kept) if kept else numbers.zeros(*numbers.size(image))


def add(left: Value, right: Value) -> Value:
    if type(left) is not Polynomial and type(right) is not Polynomial:
        return numbers.add(left, right)
    total, more = dict(terms_of(left)), terms_of(right)
    (left if type(left) is Polynomial else right).budget.spend((len(total) + len(more)) // 3)
    if type(left) is not Polynomial and numbers.is_zero(left):
        return right
    for monomial, part in more.items():
        if monomial in total:
            part = numbers.add(total[monomial], part)
        elif monomial:
            total[monomial] = part
            continue
        if numbers.is_zero(part):
            total.pop(monomial, None)
        else:
            total[monomial] = part
    return _of_terms(total) if total else numbers.zeros(*size(left))


def negate(value: Value) -> Value:
    if type(value) is Polynomial:
        return Polynomial({monomial: -coefficient for monomial, coefficient in value.terms.items()})
    return -value


def subtract(left: Value, right: Value) -> Value:
    return add(left, negate(right))


def multiply(left: Value, right: Value) -> Value:
    if type(right) is not Polynomial:
        if type(left) is not Polynomial:
            return numbers.multiply(left, right)
        return left if right is ONE else linear(lambda part: numbers.multiply(part, right), left)
    if type(left) is not Polynomial:
        return right if left is ONE else linear(partial(numbers.multiply, left), right)
    if (
        first_symbol(SymbolKind.UNKNOWN, left) is not None
        and first_symbol(SymbolKind.UNKNOWN, right) is not None
    ):
        raise Nonlinear
    left.budget.spend(len(left.terms) * len(right.terms) * (1 + (left.degree + right.degree) // 16))
    parts = [
        (monomial, numbers.multiply(a, b))
        for first, a in left.terms.items()
        for second, b in right.terms.items()
        if (monomial := _joined(first, second)) is not None
    ]
    shapes = [shape for shape in (size(left), size(right)) if shape != (1, 1)] or [(1, 1)]
    return collect(parts, (shapes[0][0], shapes[-1][1]))


def _joined(first: Monomial, second: Monomial) -> Monomial | None:
    if not first or not second:
        return first or second
    if first[-1] < second[0]:
        return first + second
    symbols = list(first)
    for symbol in second:
        if symbol in first:
            if symbol.kind is SymbolKind.NUDGE:
                return None
            if symbol.kind is SymbolKind.COIN or symbol.kind is SymbolKind.STEP:
                continue
        symbols.append(symbol)
    symbols.sort()
    return tuple(symbols)


def split(value: Value, symbol: Indeterminate) -> tuple[Value, Value]:
    """a and b in a + b·symbol, for a symbol that occurs only to the first power."""
    items, shape = terms_of(value).items(), size(value)
    symbol.budget.spend(len(items))
    without = ((monomial, part) for monomial, part in items if symbol not in monomial)
    slope = (
        (tuple(s for s in monomial if s != symbol), part) for monomial, part in items if symbol in monomial
    )
    return collect(without, shape), collect(slope, shape)


def faces(value: Value, coin: Indeterminate) -> tuple[Value, Value]:
    """The value where the coin is 0, and where it is 1."""
    tails, change = split(value, coin)
    return tails, add(tails, change)


def by_face(coin: Indeterminate, tails: Value, heads: Value) -> Value:
    return add(tails, multiply(coin.value, subtract(heads, tails)))


def transpose(value: Value) -> Value:
    return linear(numbers.transpose, value)


def entry(value: Value, row: int, col: int) -> Value:
    """Counted from 0."""
    return linear(lambda part: part if numbers.is_scalar(part) else part[row, col], value)


def entries(value: Value) -> list[Value]:
    if type(value) is not Polynomial:
        return numbers.entries(value)
    rows, cols = size(value)
    return [entry(value, row, col) for row in range(rows) for col in range(cols)]


def matrix(rows: int, cols: int, items: list[Value]) -> Value:
    if Polynomial not in map(type, items):
        return numbers.matrix(rows, cols, items)
    tables = [terms_of(item) for item in items]
    monomials = dict.fromkeys(monomial for table in tables for monomial in table)
    parts = ((m, numbers.matrix(rows, cols, [table.get(m, 0) for table in tables])) for m in monomials)
    return collect(parts, (rows, cols))


def blocks(grid: list[list[Value]]) -> Value:
    items = []
    for row in grid:
        flat = [(entries(block), size(block)[1]) for block in row]
        for line in range(size(row[0])[0]):
            for block, width in flat:
                items += block[line * width : (line + 1) * width]
    cols = sum(size(block)[1] for block in grid[0])
    return matrix(len(items) // cols, cols, items)
