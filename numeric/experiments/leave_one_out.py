"""The updates of rank one against fitting again without the observation."""

from collections.abc import Iterator

import numpy as np
from scipy import stats

from derivations.leave_one_out import m, rest, u, w
from derivations.notation import C, x
from numeric.experiment import Experiment, Identity, Observations, Sampled
from numeric.reference.samples import mean, scatter
from numeric.statistical_tests import Frequency
from numeric.world import World
from stepcheck.derivation import Derivation


def identities(derivation: Derivation, world: World) -> Observations:
    (first, second), solve = world.samples(), world.tools.solve
    point, others = first[0], first[1:]
    data = {x: point, rest: others, m: len(others)}
    near, far = point - mean(others), point - mean(second)
    yield Identity("Offset from the others' mean", near, world.predict(derivation["offset"], data))
    yield Identity("Scatter without $x$", scatter(others), world.predict(derivation["scatter"], data))
    full = {C: scatter(first, second), u: point - mean(first), w: far, m: len(others)}
    refitted = scatter(others, second)
    inverse = solve(refitted, world.array(np.eye(world.p)))
    yield Identity("Its inverse", inverse, world.predict(derivation["inverse"], full))
    for name, result, offset in (("its own", "own_distance", near), ("the other", "other_distance", far)):
        own = offset @ solve(refitted, offset)
        yield Identity(f"Distance from {name} sample", own, world.predict(derivation[result], full))


def simulation(derivation: Derivation, world: World, batches: Iterator[int]) -> Observations:
    """An observation that is left out is independent of the fit, so its distance has Hotelling's law."""
    others, p = world.sizes[0], world.p
    degrees = sum(world.sizes) - 2 - p + 1
    median = stats.f.ppf(0.5, p, degrees) * p / degrees * (1 + 1 / others)
    for count in batches:
        point = world.draw(1, count)
        full = world.totals(count).joined(point)[0]
        distance = world.predict(
            derivation["own_distance"], {C: full.within, u: point - full.means[0], m: others}
        )
        yield Sampled("The distance is below Hotelling's median", Frequency.of(distance <= median, 0.5))


experiment = Experiment(identities, simulation, cost=10)
