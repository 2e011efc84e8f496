"""The best direction in the samples against a search, and its criterion against Hotelling's law."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from derivations.notation import D2, l, x, x1, x2
from numeric.evaluation import Array
from numeric.experiment import Experiment, Identity, Observations, Sampled
from numeric.reference.batches import inverse_forms
from numeric.reference.samples import mean, median_sample_distance, plug_in_log_ratio, pooled_covariance
from numeric.reference.vectors import direction
from numeric.statistical_tests import Frequency
from numeric.world import World
from stepcheck.derivation import Derivation


def identities(derivation: Derivation, world: World) -> Observations:
    samples, tried = world.samples(), world.normals(world.setting.points, world.p)
    data, within = {x1: samples[0], x2: samples[1]}, pooled_covariance(*samples)
    offsets = np.repeat([mean(sample) - mean(np.vstack(samples)) for sample in samples], world.sizes, axis=0)
    between = offsets.T @ offsets

    def criterion(vector: Array) -> Any:
        return (vector @ between * vector).sum(axis=-1) / (vector @ within * vector).sum(axis=-1)

    yield Identity(
        "The criterion $Q$", criterion(tried), world.predict(derivation["criterion"], {**data, l: tried})
    )
    best, proved = world.tools.best_direction(between, within), world.predict(derivation["direction"], data)
    yield Identity("The best direction, by search", direction(best), direction(proved), searched=True)
    yield Identity("The bound on $Q$, by search", criterion(best), world.predict(derivation["maximum"], data))
    yield Identity("$Q$ at the best $l$", criterion(best), world.predict(derivation["attained"], data))
    values = plug_in_log_ratio(world.tools, *samples, np.vstack([0 * tried[0], tried]))
    yield Identity(
        "The discriminant",
        values[1:] - values[0],
        world.predict(derivation["discriminant"], {**data, x: tried}),
    )


def simulation(derivation: Derivation, world: World, batches: Iterator[int]) -> Observations:
    distance = median_sample_distance(world.p, world.sizes, world.setting.distance)
    median = world.predict(derivation["maximum"], {D2: distance})
    for count in batches:
        totals = world.totals(count)
        overall = (totals.sums[0] + totals.sums[1]) / sum(world.sizes)
        # The greatest ratio is the greatest eigenvalue, which for a matrix of rank one is its trace.
        forms = inverse_forms(totals.pooled_covariance, *(centre - overall for centre in totals.means))
        greatest = np.dot(world.sizes, forms)
        yield Sampled("The greatest $Q$ is below its predicted median", Frequency.of(greatest <= median, 0.5))


experiment = Experiment(identities, simulation, cost=10)
