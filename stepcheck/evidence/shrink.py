"""Making a counterexample small enough to check by hand: least sizes, then zeros and ones."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from flint import fmpq

from stepcheck import terms as t
from stepcheck.evidence.arithmetic import numbers
from stepcheck.evidence.arithmetic.numbers import Plain, Scalar
from stepcheck.evidence.failures import NoValue, TrialBudget
from stepcheck.evidence.generate.assignment import Cell, World
from stepcheck.evidence.generate.drawing import BINARY, POSITIVE, SMALL
from stepcheck.evidence.plan import GLANCE, WORK_PER_TRIAL, TrialSearch
from stepcheck.evidence.trial import Trial, attempt

_SIMPLE = (fmpq(0), fmpq(1), fmpq(-1), fmpq(2), fmpq(1, 2))
_STYLES = (SMALL, POSITIVE, BINARY)


def smallest(hunt: TrialSearch, trial: Trial) -> Trial:
    trial = _simplified(_at_least_sizes(hunt, trial), TrialBudget(8_000))
    # Showing it evaluates a little more.
    trial.scope.world.budget.limit += WORK_PER_TRIAL
    return trial


def _at_least_sizes(hunt: TrialSearch, trial: Trial) -> Trial:
    """Search again among small values, at each smaller size."""
    limit, letters = hunt.spent + 12_000, hunt.chooser.letters
    for least in (1, 2, 3):
        sizes = trial.scope.world.sizes
        wishes: list[dict[t.Node, int]] = [{letter: min(sizes[letter], least) for letter in letters}]
        wishes += [{**wishes[0], letter: min(sizes[letter], least + 1)} for letter in letters[:4]]
        for wish in wishes:
            found: list[Trial] = []
            for number in range(3 if len(letters) > 1 else 6):
                if hunt.spent > limit or (found and number >= 3):
                    break
                candidate = hunt.try_once(wish, _STYLES[number % 3], number + 2, GLANCE, is_plain=True)
                if candidate is not None and candidate.refutes:
                    found.append(candidate)
            if found:
                return min(trial, *found, key=_complexity)
    return trial


def _complexity(trial: Trial) -> tuple[int, int]:
    """How many numbers a reader is shown, and then how long they are."""
    world, reading = trial.scope.world, trial.scope.reading
    values = [world.cells[cell] for cell in reading.used]
    chances = [coin.detail for coin in reading.memory.get("coins", {}).values()]
    items = [item for value in values for item in numbers.entries(value)]
    count = (
        sum(1 if numbers.is_exact(item) else 3 for item in items) + sum(world.sizes.values()) + len(chances)
    )
    return count, 4 * sum(map(_length, (*values, *chances))) + sum(map(_length, trial.finding.sides or ()))


def _length(value: Plain) -> int:
    return sum(_digits(item) for item in numbers.entries(value))


def _digits(item: Scalar) -> int:
    if not numbers.is_exact(item):
        return 40
    return int(2 * abs(item.p).bit_length() + (item < 0) + 3 * (item.q.bit_length() - 1))


def _simplified(trial: Trial, budget: TrialBudget) -> Trial:
    """Keep each change after which the givens can be met again, the claim still fails and less is shown."""

    def better(world: World) -> Trial:
        try:
            candidate = attempt(replace(world, budget=budget), GLANCE.work_to_solve)
        except NoValue:
            return trial
        return min(trial, candidate, key=_complexity) if candidate.refutes else trial

    if trial.scope.world.is_dependent and trial.scope.world.problem.has_moments:
        trial = better(replace(trial.scope.world.changed({}), is_dependent=False))
    for key, value in list(trial.scope.world.choices.items()):
        if isinstance(key, tuple) and key[0] == "high" and value != 1:
            world = trial.scope.world
            trial = better(replace(world.changed({}), choices={**world.choices, key: 1}))
    for _ in range(3):
        before = trial
        for cell in list(trial.scope.reading.used):
            tried: set[str] = set()
            while budget.spent < budget.limit:
                world = trial.scope.world
                value = next((v for v in _simpler(cell, world.cells[cell]) if str(v) not in tried), None)
                if value is None:
                    break
                tried.add(str(value))
                trial = better(world.changed({cell: value}))
        if trial is before:
            break
    return trial


def _simpler(cell: Cell, value: Plain) -> Iterator[Plain]:
    rows, cols = numbers.size(value)
    if rows * cols > 36 or isinstance(cell.name, t.Region):
        return
    items, length = numbers.entries(value), _length(value)
    if rows == cols > 1 and length > 2 * rows:
        yield numbers.identity(rows)
    is_symmetric = rows == cols and value == numbers.transpose(value)
    for place, item in enumerate(items):
        mirrored = {place, place % cols * cols + place // cols} if is_symmetric else {place}
        for simple in (*_SIMPLE, *_near(item)):
            if _digits(simple) >= _digits(item):
                continue
            for places in (mirrored, {place}):
                yield numbers.matrix(
                    rows, cols, [simple if k in places else old for k, old in enumerate(items)]
                )


def _near(item: Scalar) -> list[Scalar]:
    if _digits(item) < 10 or not abs(item) < 10**6:
        return []
    return [fmpq(round(float(item) * parts), parts) for parts in (1, 2, 4, 10, 100)]
