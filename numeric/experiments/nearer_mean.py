"""The projected means against the means of projected draws, and the rule against measured distances."""

from collections.abc import Iterator

import numpy as np

from derivations.notation import x
from numeric.evaluation import Array
from numeric.experiment import Decisions, Experiment, Identity, Observations, Sampled
from numeric.statistical_tests import NormalMean
from numeric.world import World
from stepcheck.derivation import Derivation


def _coefficient(world: World) -> Array:
    """The slope of the log density ratio along each axis."""
    centre, axes = world.means[1], world.array(np.eye(world.p))
    return np.asarray(world.log_ratio(centre + axes) - world.log_ratio(centre))


def identities(derivation: Derivation, world: World) -> Observations:
    coefficient, points = _coefficient(world), world.points()
    first, second = (world.means[i] @ coefficient for i in (1, 2))
    proved = [world.predict(derivation[f"mean_{i}"]).item() for i in (1, 2)]
    yield Identity("The projected means", [first, second], proved)
    yield Identity("Their difference", first - second, world.predict(derivation["gap"]))
    is_nearer = abs(points @ coefficient - first) <= abs(points @ coefficient - second)
    yield Decisions("The rule picks the nearer", is_nearer, world.decide(derivation["rule"], {x: points}))


def simulation(derivation: Derivation, world: World, batches: Iterator[int]) -> Observations:
    coefficient = _coefficient(world)
    mean_1, mean_2, gap = (world.predict(derivation[name]) for name in ("mean_1", "mean_2", "gap"))
    for count in batches:
        first, second = (world.draw(i, count) @ coefficient for i in (1, 2))
        yield Sampled("$m_1$", NormalMean.of(first, mean_1))
        yield Sampled("$m_2$", NormalMean.of(second, mean_2))
        yield Sampled("$m_1 - m_2$", NormalMean.of(first - second, gap))


experiment = Experiment(identities, simulation)
