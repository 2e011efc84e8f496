"""Random names: a law for each, built from coins and normal noise, and the means that follow."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from functools import reduce
from typing import NamedTuple

from flint import fmpq

from stepcheck import terms as t
from stepcheck.evidence.arithmetic import moments, nonlinear, numbers
from stepcheck.evidence.arithmetic import polynomials as poly
from stepcheck.evidence.arithmetic.numbers import ZERO, Scalar
from stepcheck.evidence.arithmetic.polynomials import Kind, Polynomial, Symbol, Value
from stepcheck.evidence.evaluate import Indices, Scope, rule
from stepcheck.evidence.failures import Undecided, Undefined
from stepcheck.evidence.generate.assignment import FREE, Cell
from stepcheck.evidence.generate.restating import subjects_of
from stepcheck.terms import Statement

_HIGHS = (1, 2, -1, -2, 3)
_CHANCES = (fmpq(1, 2), fmpq(1, 3), fmpq(1, 4), fmpq(2, 3), fmpq(1, 5))


class Law(NamedTuple):
    statement: t.Distributed
    indices: Indices
    cells: tuple[Cell, ...]
    """The names and members whose values, stacked, have this law."""


@rule(t.Expectation)
def _expectation(scope: Scope, term: t.Expectation, indices: Indices) -> Value:
    return moments.mean(scope.at_all_outcomes.value(term.body, indices))


@rule(t.Covariance)
def _covariance(scope: Scope, term: t.Covariance, indices: Indices) -> Value:
    inner = scope.at_all_outcomes
    return moments.covariance(inner.value(term.left, indices), inner.value(term.right, indices))


def instances(scope: Scope, given: Statement, indices: Indices) -> Iterator[tuple[Statement, Indices]]:
    if isinstance(given, t.ForAll):
        for inner in scope.span(given, indices):
            yield from instances(scope, given.body, inner)
    else:
        yield given, indices


def laws(scope: Scope) -> dict[Cell, Law]:
    memory = scope.reading.memory
    if "laws" not in memory:
        found: dict[Cell, Law] = {}
        for given in scope.world.problem.laws:
            for statement, indices in instances(scope.root, given, {}):
                if not isinstance(statement, t.Distributed):
                    raise Undecided(f"the law in ${given}$ changes with a variable")
                cells = tuple(scope.root.cell_of(part, indices) for part in subjects_of(statement.subject))
                law = Law(statement, indices, cells)
                for cell in cells:
                    if found.setdefault(cell, law) is not law:
                        memory.setdefault("second laws", []).append(law)
        memory["laws"] = found
    known: dict[Cell, Law] = memory["laws"]
    return known


@rule(t.Random)
def _random(scope: Scope, cell: Cell, indices: Indices) -> Value:
    law, has_moments = laws(scope).get(cell), scope.world.problem.has_moments
    memory = scope.reading.memory
    is_finite = has_moments and (law is None or type(law.statement.law) is t.Moments)
    if law is None and (scope.everywhere or is_finite):
        table = _lawless(scope, cell)
        value = poly.add(table if scope.everywhere else _tossed(scope, table), _borrowed(scope.root, cell))
    elif law is None:
        value = scope.read(cell)
    elif is_finite and not scope.everywhere:
        value = _tossed(scope, scope.root.at_all_outcomes.named(cell))
    else:
        value = _share(scope, cell, law, scope.everywhere)
    memory.setdefault("random" if scope.everywhere else "outcome", {})[cell] = value
    return value


def _borrowed(scope: Scope, cell: Cell) -> Value:
    """The part of a name without a law that is linear in the names with one."""
    world = scope.world
    total = numbers.zeros(*world.measure(cell.name.size))
    if _is_shared(scope, cell) and cell.name not in world.problem.traits:
        lenders = sorted(laws(scope), key=lambda other: other.place != cell.place)[:3]
        items = [item for other in lenders for item in poly.entries(scope.named(other))]
        for k, item in enumerate(items):
            total = poly.add(total, poly.multiply(item, scope.read(cell._replace(part=("slope", k)))))
    return total


def _tossed(scope: Scope, value: Value) -> Value:
    """The value at the world's own outcome of the coins."""
    for key, coin in scope.reading.memory.get("coins", {}).items():
        if type(value) is Polynomial:
            face = scope.world.choice(("face", key), lambda: scope.world.drawer.random.randrange(2))
            value = poly.faces(value, coin)[face]
    return value


def _coin(scope: Scope, key: Hashable, chance: Scalar) -> Symbol:
    coins: dict[Hashable, Symbol] = scope.reading.memory.setdefault("coins", {})
    if key not in coins:
        coins[key] = Symbol(Kind.COIN, scope.world.budget, chance)
    return coins[key]


def _is_shared(scope: Scope, cell: Cell) -> bool:
    return scope.world.is_dependent and cell.name not in scope.world.problem.independent


def _lawless(scope: Scope, cell: Cell) -> Value:
    """Any value at each outcome of a few coins."""
    world = scope.world
    is_shared, rows = _is_shared(scope, cell), world.measure(cell.name.size)[0]
    tosses = 1 if world.is_plain or (cell.place and not is_shared) else max(2, min(rows.bit_length(), 4))
    chances = _CHANCES[:2] if world.is_plain else _CHANCES

    def table(faces: tuple[int, ...]) -> Value:
        if len(faces) == tosses:
            return scope.read(cell._replace(part=faces))
        key = (None if is_shared else cell, len(faces))
        coin = _coin(scope, key, world.choice(key, lambda: world.drawer.random.choice(chances)))
        return poly.by_face(coin, table((*faces, 0)), table((*faces, 1)))

    return table(())


def _share(scope: Scope, cell: Cell, law: Law, everywhere: bool) -> Value:
    """This name's rows of the vector that has the law."""
    key = ("vector", law.cells, everywhere)
    if key not in scope.reading.memory:
        scope.reading.memory[key] = _vector(scope.root, law, everywhere)
    whole = scope.reading.memory[key]
    if len(law.cells) == 1:
        return whole
    heights = [scope.world.measure(part.name.size)[0] for part in law.cells]
    place = law.cells.index(cell)
    return poly.matrix(heights[place], 1, poly.entries(whole)[sum(heights[:place]) :][: heights[place]])


def _vector(scope: Scope, law: Law, everywhere: bool) -> Value:
    owner, stated = law.cells[0], law.statement.law
    if isinstance(stated, t.ChiSquare):
        degrees = scope.whole(stated.degrees, law.indices)
        if degrees < 1:
            raise Undefined("the degrees of freedom are not positive")
        scope.world.budget.spend(degrees)
        if not everywhere:
            return scope.world.choice((owner, "value"), scope.world.drawer.positive)
        # One square is always its own, so that any values at all can occur together.
        noises = [_source(scope, owner, numbers.ONE, True)]
        for k in range(1, degrees):
            is_shared = _is_shared(scope, owner)
            noises.append(
                _shared(scope, ("square", k), True) if is_shared else _source(scope, k, numbers.ONE, True)
            )
        return reduce(poly.add, [poly.multiply(noise, noise) for noise in noises])
    spread = scope.value(stated.covariance, law.indices)
    if type(spread) is Polynomial:
        nonlinear.beyond_reach(spread)
    if (factors := numbers.decompose(spread)) is None:
        raise Undefined("a covariance matrix is not semidefinite")
    lower, variances = factors
    if everywhere:
        is_normal = isinstance(stated, t.Normal)
        parts = [_scatter(scope, law, k, variance, is_normal) for k, variance in enumerate(variances)]
    else:
        parts = [ZERO if numbers.is_zero(v) else _offset(scope, owner, k) for k, v in enumerate(variances)]
    return poly.add(
        scope.value(stated.mean, law.indices), poly.multiply(lower, poly.matrix(len(parts), 1, parts))
    )


def _offset(scope: Scope, owner: Cell, row: int) -> Value:
    cell = owner._replace(part=("offset", row))
    scope.reading.used[cell] = None
    return scope.world.cell(cell, (1, 1), FREE)


def _scatter(scope: Scope, law: Law, row: int, variance: Scalar, is_normal: bool) -> Value:
    """A scalar with mean 0 and this variance, uncorrelated with those of the law's other rows."""
    if numbers.is_zero(variance):
        return ZERO
    world, owner, parts = scope.world, law.cells[0], []
    is_shared = all(_is_shared(scope, cell) for cell in law.cells)
    if is_shared:
        # Each shared source serves one row of a law, in an order that differs from law to law.
        turn = world.choice((owner, "turn"), lambda: world.drawer.random.randrange(2))
        place = row ^ turn if row < 2 <= world.measure(law.statement.subject.shape)[0] else row
        weight = fmpq(world.choice((owner, row, "sign"), lambda: world.drawer.random.choice((1, 1, -1))))
        while not weight * weight < variance:
            world.budget.spend(1)
            weight /= 2
        parts.append(poly.multiply(weight, _shared(scope, place, is_normal)))
        variance = variance - weight * weight
    return reduce(poly.add, parts, _source(scope, (owner, row), variance, is_normal))


def _shared(scope: Scope, place: Hashable, is_normal: bool) -> Value:
    key = ("shared", is_normal, place)
    if key not in scope.reading.memory:
        scope.reading.memory[key] = _source(scope, key, numbers.ONE, is_normal)
    return scope.reading.memory[key]


def _source(scope: Scope, key: Hashable, variance: Scalar, is_normal: bool) -> Value:
    world = scope.world
    if is_normal:
        return Symbol(Kind.NOISE, world.budget, variance).value
    # Two values, a and -variance/a: skewed, unless a² is the variance.
    high = fmpq(
        world.choice(
            ("high", key), lambda: world.drawer.random.choice(_HIGHS[: 2 if world.is_plain else None])
        )
    )
    return poly.by_face(
        _coin(scope, ("two values", key), variance / (high * high + variance)), -variance / high, high
    )
