"""Many small positive definite matrices at once, along the first axis.

LAPACK takes them one at a time, and for so few entries the call costs several times the arithmetic. Here
each step of the elimination runs over the whole batch.
"""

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
    """With the batch along the last axis. What is above the diagonal means nothing."""
    entries = np.moveaxis(matrices, 0, -1)
    root = np.empty(entries.shape)
    for j in range(len(root)):
        column = entries[j:, j] - np.einsum("ikb,kb->ib", root[j:, :j], root[j, :j])
        np.divide(column, np.sqrt(column[0]), out=root[j:, j])
    return root
