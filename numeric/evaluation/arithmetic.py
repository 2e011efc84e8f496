"""Arithmetic in double precision and in 70 digits, on arrays whose last two axes are rows and columns."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from statistics import NormalDist
from typing import Any, TypeAlias

import mpmath
import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

_LONG_BATCH = 200

mp = mpmath.MPContext()
"""A context of our own, so that nobody else's precision changes, or changes ours."""
mp.dps = 70


@dataclass(frozen=True)
class Arithmetic:
    """What NumPy's operators leave open. The functions of scalars work entry by entry."""

    array: Callable[[Any], Array]
    pi: Any
    exp: Callable[[Any], Array]
    log: Callable[[Any], Array]
    phi: Callable[[Array], Array]
    probit: Callable[[Array], Array]
    special: Mapping[str, Callable[[Array], Array]]
    inverse: Callable[[Array], Array]
    determinant: Callable[[Array], Array]
    log_determinant: Callable[[Array], Array]
    """A large matrix's determinant is often beyond the range of a float."""


def _double_phi(values: Array) -> Array:
    """Φ from erfc. SciPy's is slow to import, and the experiments use it for their own side."""
    return np.asarray(np.frompyfunc(math.erfc, 1, 1)(-values / math.sqrt(2)) / 2, dtype=float)


def _double_inverse(matrices: Array) -> Array:
    """LAPACK takes small matrices one at a time, so a long batch of definite ones is inverted all at once."""
    if matrices.ndim != 3 or len(matrices) < _LONG_BATCH or not np.array_equal(matrices, matrices.mT):
        return np.linalg.inv(matrices)
    # By bordering: each pass adds a row and a column to the inverse of the leading block.
    entries, inverse = np.moveaxis(matrices, 0, -1), np.zeros((*matrices.shape[1:], len(matrices)))
    for k in range(len(entries)):
        solved = np.einsum("ijb,jb->ib", inverse[: k + 1, :k], entries[k, :k])
        pivot = entries[k, k] - np.einsum("jb,jb->b", solved[:k], entries[k, :k])
        if not pivot.min() > 0:
            return np.linalg.inv(matrices)
        solved[k] = -1
        inverse[: k + 1, : k + 1] += solved[:, None] * (solved / pivot)
    return np.moveaxis(inverse, -1, 0)


def _double_log_determinant(matrices: Array) -> Array:
    sign, logarithm = np.linalg.slogdet(matrices)
    return np.asarray(logarithm + np.log(sign))


DOUBLE = Arithmetic(
    array=lambda values: np.asarray(values, dtype=float),
    pi=np.pi,
    exp=np.exp,
    log=np.log,
    phi=_double_phi,
    probit=np.vectorize(NormalDist().inv_cdf, [float]),
    special={"sin": np.sin, "cos": np.cos, "gamma": np.vectorize(math.gamma, [float])},
    inverse=_double_inverse,
    determinant=np.linalg.det,
    log_determinant=_double_log_determinant,
)


def _exactly(number: Any) -> Any:
    if isinstance(number, Fraction):
        return mp.mpf(number.numerator) / number.denominator
    return mp.mpf(number)


def _each_entry(function: Callable[[Any], Any]) -> Callable[[Any], Array]:
    apply = np.frompyfunc(function, 1, 1)
    return lambda values: np.asarray(apply(np.asarray(values, dtype=object)), dtype=object)


PRECISE: Arithmetic = Arithmetic(
    array=_each_entry(_exactly),
    pi=+mp.pi,
    exp=_each_entry(mp.exp),
    log=_each_entry(mp.log),
    phi=_each_entry(mp.ncdf),
    probit=_each_entry(lambda level: mp.sqrt(2) * mp.erfinv(2 * level - 1)),
    special={name: _each_entry(getattr(mp, name)) for name in ("sin", "cos", "gamma")},
    inverse=np.vectorize(
        lambda matrix: np.array(mp.inverse(matrix.tolist()).tolist()), [object], signature="(n,n)->(n,n)"
    ),
    determinant=np.vectorize(lambda matrix: mp.det(matrix.tolist()), [object], signature="(n,n)->()"),
    log_determinant=lambda matrices: PRECISE.log(PRECISE.determinant(matrices)),
)


def product(left: Array, right: Array) -> Array:
    """The matrix product over a batch, without one small library call for each of its members."""
    result: Array
    if left.shape[-2:] == (1, 1) or right.shape[-2:] == (1, 1) or left.shape[-1] == 1:
        result = left * right
    elif right.ndim == 2:
        result = (left.reshape(-1, left.shape[-1]) @ right).reshape(*left.shape[:-1], right.shape[-1])
    elif left.ndim == 2:
        result = product(right.mT, left.T).mT
    else:
        result = left @ right
    return result


def sum_of_products(left: Array, right: Array) -> Array:
    """The sum of left @ right over the first axis, as one product: N outer products are never held."""

    def side_by_side(matrices: Array) -> Array:
        moved = np.moveaxis(matrices, 0, -2)
        return moved.reshape(*moved.shape[:-2], moved.shape[-2] * moved.shape[-1])

    result: Array = side_by_side(left) @ side_by_side(right.mT).mT
    return result
