"""Columns, stacked rows, diagonals, products entry by entry, vec and rank, from the entries themselves."""

from flint import fmpq

from stepcheck import terms as t
from stepcheck.evidence.arithmetic import nonlinear, numbers
from stepcheck.evidence.arithmetic import polynomials as poly
from stepcheck.evidence.arithmetic.polynomials import Polynomial, SymbolKind, Value
from stepcheck.evidence.evaluate import Indices, ValueScope, rule
from stepcheck.evidence.failures import Undecided, Undefined


@rule(t.Column)
def _column(scope: ValueScope, term: t.Column, indices: Indices) -> Value:
    whole, place = scope.value(term.matrix, indices), scope.whole(term.place, indices)
    width = poly.size(whole)[1]
    if not 1 <= place <= width:
        raise Undefined("a column is outside its matrix")
    return poly.multiply(whole, numbers.unit(width, 1, place - 1, 0))


@rule(t.Stack)
def _stack(scope: ValueScope, term: t.Stack, indices: Indices) -> Value:
    first, height = scope.whole(term.first, indices), scope.world.measure(term.shape)[0]
    return poly.blocks([[scope.value(term.body, {**indices, term.index: first + k})] for k in range(height)])


@rule(t.Diagonal)
def _diagonal(scope: ValueScope, term: t.Diagonal, indices: Indices) -> Value:
    scope.world.measure(term.shape)  # to charge for its size
    entries = scope.value(term.entries, indices)
    return poly.linear(lambda column: numbers.diagonal(numbers.entries(column)), entries)


@rule(t.Hadamard)
def _hadamard(scope: ValueScope, term: t.Hadamard, indices: Indices) -> Value:
    left, right = (poly.entries(scope.value(side, indices)) for side in term.operands)
    return poly.matrix(*scope.world.measure(term.shape), list(map(poly.multiply, left, right)))


@rule(t.Vec)
def _vec(scope: ValueScope, term: t.Vec, indices: Indices) -> Value:
    entries = poly.entries(poly.transpose(scope.value(term.matrix, indices)))
    return poly.matrix(len(entries), 1, entries)


@rule(t.Rank)
def _rank(scope: ValueScope, term: t.Rank, indices: Indices) -> Value:
    return _rank_of(scope.value(term.matrix, indices))


def _rank_of(value: Value) -> Value:
    if (coin := poly.first_symbol(SymbolKind.COIN, value)) is not None:
        return poly.by_face(coin, *map(_rank_of, poly.faces(value, coin)))
    if type(value) is Polynomial:
        nonlinear.beyond_reach(value)
    if numbers.is_scalar(value):
        return fmpq(abs(numbers.sign(value)))
    if not numbers.is_exact(value):
        raise Undecided("the rank of a matrix of irrational numbers is not certain")
    return fmpq(value.rank())
