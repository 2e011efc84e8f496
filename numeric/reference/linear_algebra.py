"""Determinants and quadratic forms for a batch of small definite matrices, directions, and derivatives.

LAPACK takes matrices one at a time, and for so few entries the call costs several times the arithmetic. Here
each step of the Cholesky factorisation runs over the whole batch.
"""

from collections.abc import Callable

import numpy as np

from numeric.evaluation import Array


def log_determinants(matrices: Array) -> Array:
    return np.asarray(2 * np.log(_cholesky(matrices).diagonal()).sum(axis=-1))


def inverse_forms(matrices: Array, *vectors: Array) -> list[Array]:
    """v′M⁻¹v for each of the vectors: its squared length where M is made the identity."""
    root, forms = _cholesky(matrices), []
    for vector in vectors:
        standard = vector.T.copy()
        for row in range(len(root)):
            standard[row] -= np.einsum("kb,kb->b", root[row, :row], standard[:row])
            standard[row] /= root[row, row]
        forms.append(np.einsum("kb,kb->b", standard, standard))
    return forms


def _cholesky(matrices: Array) -> Array:
    """Cholesky factors, with the batch along the last axis. Entries above the diagonal are junk."""
    entries = np.moveaxis(matrices, 0, -1)
    root = np.empty(entries.shape)
    for j in range(len(root)):
        column = entries[j:, j] - np.einsum("ikb,kb->ib", root[j:, :j], root[j, :j])
        np.divide(column, np.sqrt(column[0]), out=root[j:, j])
    return root


def direction(vector: Array) -> Array:
    """What is left of a vector when its length and sign are forgotten: the projection on it."""
    return np.asarray(np.outer(vector, vector) / (vector @ vector))


def central_differences(quadratic: Callable[[Array], Array], points: Array) -> Array:
    """The derivative along each axis. A step of any length is exact for a quadratic."""
    points, axes = points[..., None, :], np.eye(points.shape[-1], dtype=int)
    return np.asarray((quadratic(points + axes) - quadratic(points - axes)) / 2)
