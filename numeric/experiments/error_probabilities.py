"""The two errors of the rule U ≥ c against integrals of the normal density, and against counted mistakes."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import optimize

from derivations.notation import c
from numeric.curves import curve
from numeric.evaluation import Array
from numeric.experiment import Experiment, Identity, Observations, Sampled
from numeric.reference import SciPyTools
from numeric.statistical_tests import BoundedMean, Frequency
from numeric.world import Setting, World
from stepcheck.derivation import Derivation
from stepcheck.results.simulation import Figure

CUTOFF = 0.625
_FAR = 24


class Errors:
    """The log ratio is a linear function of standard normals. Its mean and spread are read off its values."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._means = {i: world.log_ratio(world.means[i]) for i in (1, 2)}
        slopes = world.log_ratio(world.means[1] + world.root.T) - self._means[1]
        self._spread = (slopes @ slopes) ** 0.5

    def chance(self, population: int, cutoff: Any) -> Any:
        beyond = (cutoff - self._means[population]) / self._spread
        return self._world.tools.normal_tail(-beyond if population == 1 else beyond)

    def risks(self, cutoff: Any) -> Any:
        return np.array([self._world.costs[i - 1] * self.chance(i, cutoff) for i in (1, 2)])

    def cost_densities(self, cutoff: Any) -> Array:
        """How fast each population's part of the expected cost changes with the cut-off, without its sign."""
        world = self._world
        offsets, variance = world.array([[cutoff - self._means[i]] for i in (1, 2)]), [[self._spread**2]]
        logs = world.tools.log_density(offsets, world.array([0]), world.array(variance))
        return np.asarray(world.tools.arithmetic.exp(logs) * world.priors * world.costs)


def _paid(world: World, values: Array, is_first: Array, cutoff: Any) -> Array:
    is_wrong = (values >= cutoff) != is_first
    return np.asarray(is_wrong * np.where(is_first, *world.costs))


def identities(derivation: Derivation, world: World) -> Observations:
    errors, at = Errors(world), {c: CUTOFF}
    chances = [errors.chance(i, CUTOFF) for i in (1, 2)]
    for i, name, far in ((1, "$P(2|1)$", -_FAR), (2, "$P(1|2)$", _FAR)):
        yield Identity(name, chances[i - 1], world.predict(derivation[f"error_{i}"], at))
        in_tail = world.predict(derivation[f"error_{i}"], {c: far})
        yield Identity(f"{name} far in the tail, $c = {far}$", errors.chance(i, far), in_tail)
    at_zero = [world.predict(derivation[name]).item() for name in ("error_at_zero", "other_error_at_zero")]
    yield Identity("Both errors at $c = 0$", [errors.chance(i, 0) for i in (1, 2)], at_zero)
    cost = np.multiply(world.priors, world.costs) @ np.array(chances)
    yield Identity("Expected cost", cost, world.predict(derivation["expected_cost"], at))
    yield Identity(
        "Its slope", errors.cost_densities(CUTOFF) @ [1, -1], world.predict(derivation["slope"], at)
    )
    rising, falling = errors.cost_densities(world.predict(derivation["best_cutoff"]).item())
    yield Identity("The two slopes cancel at the best $c$", rising, falling)


def simulation(derivation: Derivation, world: World, batches: Iterator[int]) -> Observations:
    errors, best = Errors(world), world.predict(derivation["best_cutoff"])
    found = optimize.minimize_scalar(lambda cutoff: errors.risks(cutoff) @ world.priors, bracket=(-1, 1)).x
    yield Identity("The best $c$, by search", found, best, searched=True)
    first, second = (world.predict(derivation[f"error_{i}"], {c: CUTOFF}) for i in (1, 2))
    least = world.predict(derivation["expected_cost"], {c: best})
    for count in batches:
        points, is_first = world.mixture(count, world.priors[0])
        values = world.quick_log_ratio(points)
        yield Sampled("$P(2|1)$", Frequency.of(values[is_first] < CUTOFF, first))
        yield Sampled("$P(1|2)$", Frequency.of(values[~is_first] >= CUTOFF, second))
        paid = _paid(world, values, is_first, best)
        yield Sampled("Mean cost at the best $c$", BoundedMean.of(paid, least, 0, max(world.costs)))


def figure(derivation: Derivation, rng: np.random.Generator) -> Figure:
    world, draws = World(Setting(3, (7, 11), 4), SciPyTools(), rng), 100_000
    points, is_first = world.mixture(draws, world.priors[0])
    values, grid = world.log_ratio(points), np.linspace(-5, 5, 101)
    simulated = [_paid(world, values, is_first, cutoff).mean() for cutoff in grid[::5]]
    parts = (
        world.priors[i] * world.costs[i] * world.predict(derivation[f"error_{i + 1}"], {c: grid})
        for i in (0, 1)
    )
    curves = (
        curve("proved", "line", grid, world.predict(derivation["expected_cost"], {c: grid}), 2),
        curve("simulated", "points", grid[::5], simulated, 2),
        *(curve(rf"from $\pi_{i}$", "dashed", grid, part, i - 1) for i, part in enumerate(parts, 1)),
        curve("Bayes cut-off", "vertical", [world.predict(derivation["best_cutoff"])], [], 4),
    )
    caption = (
        rf"The expected cost of the rule $U \ge c$, with the mean cost over {draws:,} draws. Here "
        rf"$q_1 = {world.priors[0]:g}$, $c(2|1) = {world.costs[0]:g}$, $c(1|2) = {world.costs[1]:g}$, "
        rf"and the squared Mahalanobis distance is $\Delta = {world.setting.distance}$."
    )
    return Figure("expected_cost", caption, "cut-off $c$", "expected cost", curves)


experiment = Experiment(identities, simulation, figure)
