"""The updates of rank one against fitting again without the observation."""

import numpy as np
from scipy import stats

from derivations.leave_one_out import m, rest, u, w
from derivations.notation import C, x
from numeric.experiment import Batches, Comparison, Experiment, Measurements, Sampled
from numeric.model import NormalModel
from numeric.predictions import Predictor
from numeric.reference.samples import mean, scatter
from numeric.statistical_tests import Frequency


def identities(model: NormalModel, predict: Predictor) -> Measurements:
    (first, second), solve = model.samples(), model.tools.solve
    point, others = first[0], first[1:]
    data = {x: point, rest: others, m: len(others)}
    near, far = point - mean(others), point - mean(second)
    yield Comparison("Offset from the others' mean", near, predict("offset", data))
    yield Comparison("Scatter without $x$", scatter(others), predict("scatter", data))
    full = {C: scatter(first, second), u: point - mean(first), w: far, m: len(others)}
    refitted = scatter(others, second)
    inverse = solve(refitted, model.array(np.eye(model.p)))
    yield Comparison("Its inverse", inverse, predict("inverse", full))
    before, after = model.tools.log_determinant(np.array([full[C], refitted]))
    shrinkage = model.tools.arithmetic.exp(after - before)
    yield Comparison("Ratio of the determinants", shrinkage, predict("determinant", full))
    for name, result, offset in (("its own", "own_distance", near), ("the other", "other_distance", far)):
        own = offset @ solve(refitted, offset)
        yield Comparison(f"Distance from {name} sample", own, predict(result, full))


def simulation(model: NormalModel, predict: Predictor, batches: Batches) -> Measurements:
    """An observation that is left out is independent of the fit, so its distance has Hotelling's law."""
    others, p = model.sizes[0], model.p
    degrees = sum(model.sizes) - 2 - p + 1
    median = stats.f.ppf(0.5, p, degrees) * p / degrees * (1 + 1 / others)
    for count in batches:
        point = model.draw(1, count)
        full = model.totals(count).joined(point, 0)
        distance = predict("own_distance", {C: full.within, u: point - full.means[0], m: others})
        yield Sampled(
            "Chance that the distance is below its median in theory", Frequency.of(distance <= median, 0.5)
        )


experiment = Experiment(identities, simulation, cost=10)
