"""Making a counterexample small enough to check by hand: least sizes, then zeros and ones."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from flint import fmpq

from stepcheck import terms as t
from stepcheck.evidence import numbers
from stepcheck.evidence.failures import Budget, NoValue
from stepcheck.evidence.numbers import Plain, Scalar
from stepcheck.evidence.trial import Trial, examine

_SIMPLE = (fmpq(0), fmpq(1), fmpq(-1), fmpq(2), fmpq(1, 2))


def complexity(trial: Trial) -> tuple[int, int]:
    world = trial.scope.world
    values = [world.cells[cell] for cell in trial.scope.reading.used]
    count = sum(len(numbers.entries(value)) for value in values) + sum(world.sizes.values())
    return count, sum(map(_length, (*values, *(trial.finding.sides or ()))))


def _length(value: Plain) -> int:
    return sum(_digits(item) for item in numbers.entries(value))


def _digits(item: Scalar) -> int:
    if not numbers.is_exact(item):
        return 12
    return int(2 * abs(item.p).bit_length() + (item < 0) + 3 * (item.q.bit_length() - 1))


def simplified(trial: Trial, budget: Budget) -> Trial:
    """Keep each simpler value with which the givens still hold and the claim still fails."""
    for _ in range(2):
        before = trial
        for cell in list(trial.scope.reading.used):
            tried: list[Plain] = []
            while budget.spent < budget.limit:
                world = trial.scope.world
                value = next((v for v in _simpler(world.cells[cell]) if not _is_among(v, tried)), None)
                if value is None or (isinstance(cell.name, t.Region) and value not in (0, 1)):
                    break
                tried.append(value)
                try:
                    candidate = examine(replace(world.changed({cell: value}), budget=budget))
                except NoValue:
                    continue
                if candidate.refutes:
                    trial = candidate
        if trial is before:
            break
    return trial


def _is_among(value: Plain, others: list[Plain]) -> bool:
    return any(type(value) is type(other) and str(value) == str(other) for other in others)


def _simpler(value: Plain) -> Iterator[Plain]:
    rows, cols = numbers.size(value)
    items, length = numbers.entries(value), _length(value)
    if not numbers.is_exact(value) or rows * cols > 36:
        return
    if rows == cols > 1 and length > 2 * rows:
        yield numbers.identity(rows)
    is_symmetric = rows == cols and value == numbers.transpose(value)
    for place, item in enumerate(items):
        for simple in _SIMPLE:
            if _digits(simple) < _digits(item):
                changed = list(items)
                changed[place] = simple
                if is_symmetric:
                    changed[place % cols * cols + place // cols] = simple
                yield numbers.matrix(rows, cols, changed)
