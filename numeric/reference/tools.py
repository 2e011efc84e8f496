"""The library routines that an experiment may use, so that it runs in double and in high precision."""

from typing import Any, Protocol

from numeric.evaluation import Arithmetic, Array


class Tools(Protocol):
    """Axes before those that a method names are a batch."""

    arithmetic: Arithmetic
    tolerance: float
    """The relative error that rounding cannot reach."""
    search_tolerance: float
    """The same for a result of `best_direction`."""

    def log_density(self, points: Array, mean: Array, covariance: Array) -> Array:
        """Of one normal law, at each point."""

    def log_determinant(self, matrix: Array) -> Array:
        """Of a positive definite matrix."""

    def solve(self, matrix: Array, vector: Array) -> Array: ...

    def least_squares(self, design: Array, response: Array) -> Array:
        """The coefficients of one regression."""

    def best_direction(self, between: Array, within: Array) -> Array:
        """A vector l at which l' between l / l' within l is greatest."""

    def eigenvectors(self, between: Array, within: Array) -> Array:
        """The solutions l of between l = λ within l, with l' within l = 1, as columns by rising λ."""

    def normal_tail(self, limit: Any) -> Any:
        """The integral of the standard normal density from `limit` upwards."""
