"""Compares directions whatever their length, and differentiates a quadratic by differences."""

from collections.abc import Callable

import numpy as np

from numeric.evaluation import Array


def direction(vector: Array) -> Array:
    """What is left of a vector when its length and sign are forgotten: the projection on it."""
    return np.asarray(np.outer(vector, vector) / (vector @ vector))


def central_differences(quadratic: Callable[[Array], Array], points: Array) -> Array:
    """The derivative along each axis. A step of any length is exact for a quadratic."""
    points, axes = points[..., None, :], np.eye(points.shape[-1], dtype=int)
    return np.asarray((quadratic(points + axes) - quadratic(points - axes)) / 2)
