"""Fisher's direction and its criterion against a numerical search over all directions."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from derivations.notation import l, lam, x
from numeric.curves import curve
from numeric.evaluation import Array
from numeric.experiment import Experiment, Identity, Observations, Sampled
from numeric.reference import SciPyTools
from numeric.reference.vectors import central_differences, direction
from numeric.statistical_tests import NormalVariance
from numeric.world import Setting, World
from stepcheck.derivation import Derivation
from stepcheck.results.simulation import Figure

_MULTIPLIER = 1.75


def _gap(world: World, vector: Array) -> Any:
    return vector @ world.means[1] - vector @ world.means[2]


def _variance(world: World, vector: Array) -> Any:
    return ((vector @ world.root) ** 2).sum(axis=-1)


def _best(world: World) -> Array:
    difference = world.means[1] - world.means[2]
    return world.tools.best_direction(np.outer(difference, difference), world.covariance)


def identities(derivation: Derivation, world: World) -> Observations:
    def criterion(vector: Array) -> Any:
        return _gap(world, vector) ** 2 / _variance(world, vector)

    def lagrangian(vector: Array) -> Any:
        return _gap(world, vector) ** 2 - _MULTIPLIER * _variance(world, vector)

    tried = world.normals(world.setting.points, world.p)
    for name, own in (("numerator", _gap(world, tried) ** 2), ("denominator", _variance(world, tried))):
        yield Identity(f"The {name} of $Q$", own, world.predict(derivation[name], {l: tried}))
    yield Identity("The criterion $Q$", criterion(tried), world.predict(derivation["criterion"], {l: tried}))
    gradient = world.predict(derivation["gradient"], {l: tried, lam: _MULTIPLIER})
    yield Identity("The gradient, by differences", central_differences(lagrangian, tried), gradient)
    best = _best(world)
    proved = direction(world.predict(derivation["direction"]))
    yield Identity("The best direction, by search", direction(best), proved, searched=True)
    yield Identity("The bound on $Q$, by search", criterion(best), world.predict(derivation["maximum"]))
    yield Identity("$Q$ at the best $l$", criterion(best), world.predict(derivation["attained"]))
    slopes = world.log_ratio(tried) - world.log_ratio(0 * tried[0])
    yield Identity("The discriminant", slopes, world.predict(derivation["discriminant"], {x: tried}))


def simulation(derivation: Derivation, world: World, batches: Iterator[int]) -> Observations:
    arbitrary, best = world.normals(world.p), _best(world)
    variance = world.predict(derivation["denominator"], {l: arbitrary})
    greatest, proved = world.predict(derivation["attained"]), world.predict(derivation["direction"])
    least = _variance(world, best) / _gap(world, best) ** 2
    for count in batches:
        points = world.draw(1, count)
        yield Sampled(
            r"$\operatorname{Var}(l'X)$ for any $l$", NormalVariance.of(points @ arbitrary, variance)
        )
        # With the means one unit apart, the variance is the reciprocal of the criterion.
        projected = points @ best / _gap(world, best)
        yield Sampled("$1/Q$ for the best $l$", NormalVariance.of(projected, 1 / greatest))
        projected = points @ proved / _gap(world, proved)
        yield Sampled("$1/Q$ for the proved $l$, against a search", NormalVariance.of(projected, least))


def figure(derivation: Derivation, rng: np.random.Generator) -> Figure:
    world = World(Setting(2, (120, 120), 9), SciPyTools(), rng)
    # A tilted cloud whose means are side by side shows best that l is not δ.
    world.place({1: np.array([1.4, 0.0]), 2: np.array([-1.4, 0.0])}, np.array([[1.5, 0.0], [1.0, 0.7]]))
    best = world.predict(derivation["direction"])
    best = 3 * best / np.linalg.norm(best)
    means, boundary = np.array([world.means[2], world.means[1]]), 1.6 * np.outer([-1, 1], [-best[1], best[0]])
    curves = (
        *(
            curve(rf"$\pi_{i + 1}$", "points", sample[:, 0], sample[:, 1], i)
            for i, sample in enumerate(world.samples())
        ),
        curve(r"$\delta$", "arrow", means[:, 0], means[:, 1], 4),
        curve(r"$l \propto \Sigma^{-1}\delta$", "arrow", [0, best[0]], [0, best[1]], 2),
        curve("$l'x$ constant", "dashed", boundary[:, 0], boundary[:, 1], 2),
    )
    caption = (
        r"Fisher's direction $l$ is not the difference $\delta$ of the means. It turns away from the axis "
        "along which the populations vary most, so that the lines on which $l'x$ is constant pass "
        "between them."
    )
    return Figure("fisher_direction", caption, "$x_1$", "$x_2$", curves, equal_axes=True)


experiment = Experiment(identities, simulation, figure)
