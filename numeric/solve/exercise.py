"""What an exercise states: observations or their statistics, priors, costs and new points."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from numeric.evaluation import Array
from stepcheck.errors import InputError
from stepcheck.text import listed

MOST_VARIABLES = 200
MOST_CLASSES = 50
LARGEST_NUMBER = 1e100
"""Squares of such numbers, and their sums, still fit in a float."""


def quoted(names: Sequence[str], most: int = 12) -> str:
    """Names for a message, with any control character spelled out."""
    return listed([repr(name[:60]) for name in names], most=most)


def require_size(source: str, classes: Sequence[str], variables: Sequence[str]) -> None:
    if len(classes) < 2:
        found = f"only the class {quoted(classes)}" if classes else "no class"
        raise InputError(f"{source}: there is {found}, and at least two are needed")
    if len(classes) > MOST_CLASSES:
        raise InputError(f"{source}: {len(classes):,} classes are more than the limit of {MOST_CLASSES}")
    if not variables:
        raise InputError(f"{source}: there is no column of numbers to classify by")
    if len(variables) > MOST_VARIABLES:
        raise InputError(
            f"{source}: {len(variables):,} variables are more than the limit of {MOST_VARIABLES}"
        )


@dataclass(frozen=True)
class LabelledRows:
    """Rows of known class: a test set, or the observations."""

    source: str
    classes: tuple[str, ...]
    variables: tuple[str, ...]
    values: Array
    """A row for each observation."""
    groups: Array
    """The place of each observation's class in `classes`."""
    rows: Sequence[int]
    """Where each stands in its file, for messages."""
    numbers: Sequence[int]
    """Its place among all the file's observations, from 1: titles and empty rows do not move it."""
    names: Sequence[str] | None = None

    def __post_init__(self) -> None:
        for row, column in np.argwhere(~(abs(self.values) <= LARGEST_NUMBER))[:1]:
            value = self.values[row, column]
            problem = (
                "the value is missing" if np.isnan(value) else f"{value:g} is beyond ±{LARGEST_NUMBER:g}"
            )
            raise InputError(
                f"{self.source}: row {self.rows[row]}, column {self.variables[column]!r}: {problem}"
            )

    @property
    def sizes(self) -> Array:
        return np.bincount(self.groups, minlength=len(self.classes))


class Observations(LabelledRows):
    """Enough rows of each class to estimate from."""

    @staticmethod
    def of(values: ArrayLike, labels: Collection[object], variables: Sequence[str] = ()) -> Observations:
        """From an array with a row for each observation. Classes are in order of first appearance."""
        table, places = np.asarray(values, dtype=float), dict[str, int]()
        if table.ndim != 2 or len(table) != len(labels) or len(variables) not in (0, table.shape[1]):
            raise InputError("data: give a table with a row for each label and a column for each variable")
        groups = np.array([places.setdefault(str(label), len(places)) for label in labels])
        columns = tuple(variables) or tuple(f"x{place}" for place in range(1, table.shape[1] + 1))
        counting = range(1, len(table) + 1)
        return Observations("data", tuple(places), columns, table, groups, counting, counting)

    def __post_init__(self) -> None:
        require_size(self.source, self.classes, self.variables)
        super().__post_init__()
        for group in np.flatnonzero(self.sizes == 1):
            raise InputError(
                f"{self.source}: row {self.rows[int(np.argmax(self.groups == group))]} is the only one of "
                f"class {self.classes[group]!r}, and a class needs at least two. Correct its label, or "
                "choose the other classes with --classes."
            )


@dataclass(frozen=True)
class Statistics:
    """Means and the pooled covariance matrix, as floats or as exact fractions."""

    source: str
    classes: tuple[str, ...]
    variables: tuple[str, ...]
    sizes: Array | None
    means: Array
    covariance: Array
    class_covariances: Array | None = None
    rounding: Mapping[str, Array] = field(default_factory=dict)
    """Half a unit in the last place that the exercise prints, for `means`, `covariance` or `inverse`."""

    @property
    def divisor(self) -> int | None:
        return None if self.sizes is None else int(self.sizes.sum()) - len(self.classes)


@dataclass(frozen=True)
class Point:
    name: str
    values: tuple[float, ...]


@dataclass(frozen=True)
class Stakes:
    priors: Array
    costs: Array
    """A row for the true class and a column for the class chosen, with 0 on the diagonal."""

    @staticmethod
    def equal(count: int) -> Stakes:
        return Stakes(np.full(count, 1 / count), 1 - np.eye(count))

    @property
    def has_equal_costs(self) -> bool:
        return bool(np.ptp(self.costs[~np.eye(len(self.costs), dtype=bool)]) == 0)


@dataclass(frozen=True)
class Exercise:
    data: Observations | Statistics
    stakes: Stakes
    points: tuple[Point, ...] = ()
    title: str = ""
    notes: tuple[str, ...] = ()
    """What was decided in reading it, such as a column that is left out."""
    test: LabelledRows | None = None
    """Rows that have no part in the fit, on which the rules' errors are counted."""

    @property
    def new_values(self) -> Array:
        """A row for each new point."""
        return np.array([point.values for point in self.points]).reshape(-1, len(self.data.variables))
