"""The value of each operator that binds no variable, on batches of matrices."""

from functools import reduce
from typing import Any

import numpy as np

from numeric.evaluation.arithmetic import Array, product
from numeric.evaluation.scope import CannotEvaluate, Scope, rule
from stepcheck import terms as t


def _as_matrices(scalars: Any) -> Array:
    return np.asarray(scalars)[..., None, None]


@rule(t.Number, t.Pi)
def _number(scope: Scope, term: t.Number | t.Pi) -> Array:
    return scope.arithmetic.array([[term.value if isinstance(term, t.Number) else scope.arithmetic.pi]])


@rule(t.Identity, t.Zero, t.Ones)
def _constant(scope: Scope, term: t.Constant) -> Array:
    rows, cols = (scope.integer(t.as_term(length)) for length in term.size)
    entries = (
        np.eye(rows) if isinstance(term, t.Identity) else np.full((rows, cols), isinstance(term, t.Ones))
    )
    return scope.arithmetic.array(entries)


@rule(t.Add)
def _sum(scope: Scope, term: t.Add) -> Array:
    total = scope.matrices(term.terms[0])
    for other in term.terms[1:]:
        total = (
            total - scope.matrices(other.term) if isinstance(other, t.Neg) else total + scope.matrices(other)
        )
    return total


@rule(t.Mul)
def _product(scope: Scope, term: t.Mul) -> Array:
    return reduce(product, map(scope.matrices, term.factors))


@rule(t.Pow)
def _power(scope: Scope, term: t.Pow) -> Array:
    base = scope.matrices(term.base)
    if term.base.is_scalar:
        return np.asarray(base ** scope.matrices(term.exponent))
    if (exponent := scope.matrices(term.exponent)).dtype == float and (exponent % 1).any():
        if not np.allclose(base, base.mT):
            raise CannotEvaluate(f"${term}$ needs a symmetric matrix")
        values, axes = np.linalg.eigh(base)
        return product(axes * values[..., None, :] ** exponent, axes.mT)
    if (power := scope.integer(term.exponent)) == 0:
        return scope.matrices(t.Identity(term.shape))
    return reduce(product, [scope.arithmetic.inverse(base) if power < 0 else base] * abs(power))


@rule(t.Transpose)
def _transpose(scope: Scope, term: t.Transpose) -> Array:
    return scope.matrices(term.matrix).mT


@rule(t.Trace)
def _trace(scope: Scope, term: t.Trace) -> Array:
    return _as_matrices(np.linalg.trace(scope.matrices(term.matrix)))


@rule(t.Det)
def _determinant(scope: Scope, term: t.Det) -> Array:
    return _as_matrices(scope.arithmetic.determinant(scope.matrices(term.matrix)))


@rule(t.Entry)
def _entry(scope: Scope, term: t.Entry) -> Array:
    i, j = scope.integer(term.row), scope.integer(term.col)
    return scope.matrices(term.matrix)[..., i - 1 : i, j - 1 : j]


@rule(t.Column)
def _column(scope: Scope, term: t.Column) -> Array:
    place = scope.integer(term.place)
    return scope.matrices(term.matrix)[..., place - 1 : place]


@rule(t.Block)
def _block(scope: Scope, term: t.Block) -> Array:
    grid = [[scope.matrices(block) for block in row] for row in term.rows]
    batch = np.broadcast_shapes(*(block.shape[:-2] for row in grid for block in row))
    return np.block([[np.broadcast_to(block, batch + block.shape[-2:]) for block in row] for row in grid])


@rule(t.Rank)
def _rank(scope: Scope, term: t.Rank) -> Array:
    ranks = np.linalg.matrix_rank(scope.matrices(term.matrix).astype(float))
    return np.asarray(ranks, dtype=float)[..., None, None]


@rule(t.Kronecker)
def _kronecker(scope: Scope, term: t.Kronecker) -> Array:
    left, right = scope.matrices(term.left), scope.matrices(term.right)
    blocks: Array = left[..., :, None, :, None] * right[..., None, :, None, :]
    return blocks.reshape(*blocks.shape[:-4], left.shape[-2] * right.shape[-2], -1)


@rule(t.Abs)
def _absolute(scope: Scope, term: t.Abs) -> Array:
    return abs(scope.matrices(term.argument))


@rule(t.Exp)
def _exp(scope: Scope, term: t.Exp) -> Array:
    return scope.arithmetic.exp(scope.matrices(term.argument))


@rule(t.Log)
def _log(scope: Scope, term: t.Log) -> Array:
    if isinstance(term.argument, t.Det):
        return _as_matrices(scope.arithmetic.log_determinant(scope.matrices(term.argument.matrix)))
    return scope.arithmetic.log(scope.matrices(term.argument))


@rule(t.Phi)
def _phi(scope: Scope, term: t.Phi) -> Array:
    return scope.arithmetic.phi(scope.matrices(term.argument))


@rule(t.Probit)
def _probit(scope: Scope, term: t.Probit) -> Array:
    return scope.arithmetic.probit(scope.matrices(term.argument))


@rule(t.Special)
def _special(scope: Scope, term: t.Special) -> Array:
    return scope.arithmetic.special[term.name](scope.matrices(term.argument))


@rule(t.Indicator)
def _indicator(scope: Scope, term: t.Indicator) -> Array:
    return scope.arithmetic.array(scope.holds(term.condition))
