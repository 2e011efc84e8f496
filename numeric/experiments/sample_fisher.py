"""The best direction in the samples against a search, and its criterion against Hotelling's law."""

from typing import Any

import numpy as np

from derivations.notation import D2, l, x, x1, x2
from numeric.evaluation import Array
from numeric.experiment import Batches, Comparison, Experiment, Measurements, Sampled
from numeric.model import NormalModel
from numeric.predictions import Predictor
from numeric.reference.linear_algebra import direction, inverse_forms
from numeric.reference.samples import mean, median_sample_distance, plug_in_log_ratio, pooled_covariance
from numeric.statistical_tests import Frequency


def identities(model: NormalModel, predict: Predictor) -> Measurements:
    samples, tried = model.samples(), model.normals(model.setting.points, model.p)
    data, within = {x1: samples[0], x2: samples[1]}, pooled_covariance(*samples)
    offsets = np.repeat([mean(sample) - mean(np.vstack(samples)) for sample in samples], model.sizes, axis=0)
    between = offsets.T @ offsets

    def criterion(vector: Array) -> Any:
        return (vector @ between * vector).sum(axis=-1) / (vector @ within * vector).sum(axis=-1)

    yield Comparison("The criterion $Q$", criterion(tried), predict("criterion", {**data, l: tried}))
    best, proved = model.tools.best_direction(between, within), predict("direction", data)
    yield Comparison("The best direction, by search", direction(best), direction(proved), searched=True)
    yield Comparison("The bound on $Q$, by search", criterion(best), predict("maximum", data))
    yield Comparison("$Q$ at the best $l$", criterion(best), predict("attained", data))
    values = plug_in_log_ratio(model.tools, *samples, np.vstack([0 * tried[0], tried]))
    yield Comparison("The discriminant", values[1:] - values[0], predict("discriminant", {**data, x: tried}))


def simulation(model: NormalModel, predict: Predictor, batches: Batches) -> Measurements:
    distance = median_sample_distance(model.p, model.sizes, model.setting.distance)
    median = predict("maximum", {D2: distance})
    for count in batches:
        totals = model.totals(count)
        overall = (totals.sums[0] + totals.sums[1]) / sum(model.sizes)
        # The greatest ratio is the greatest eigenvalue, which for a matrix of rank one is its trace.
        forms = inverse_forms(totals.pooled_covariance, *(centre - overall for centre in totals.means))
        greatest = np.dot(model.sizes, forms)
        yield Sampled(
            "Chance that the greatest $Q$ is below its predicted median",
            Frequency.of(greatest <= median, 0.5),
        )


experiment = Experiment(identities, simulation, cost=10)
