"""V against normal densities that are fitted to the samples, and the estimates against their averages."""

from derivations.notation import c, x, x1, x2
from numeric.experiment import Batches, Comparison, Decisions, Experiment, Measurements, Sampled
from numeric.model import NormalModel
from numeric.predictions import Predictor
from numeric.reference.samples import mean, plug_in_log_ratio, pooled_covariance
from numeric.statistical_tests import ChiSquareMean, NormalMean

_CUTOFF = -0.375


def identities(model: NormalModel, predict: Predictor) -> Measurements:
    (first, second), points = model.samples(), model.points()
    data, values = {x1: first, x2: second, x: points}, plug_in_log_ratio(model.tools, first, second, points)
    yield Comparison("$V$, from the fitted densities", values, predict("statistic", data))
    region = predict.holds("region", {**data, c: _CUTOFF})
    yield Decisions(r"The region $V \ge c$", values >= _CUTOFF, region)
    coefficient = model.tools.solve(pooled_covariance(first, second), mean(first) - mean(second))
    yield Comparison("The coefficient", coefficient, predict("coefficient", data))
    projected = [(sample @ coefficient).mean() for sample in (first, second)]
    proved = [predict(name, data).item() for name in ("midpoint", "distance")]
    yield Comparison("Midpoint and $D^2$", [sum(projected) / 2, projected[0] - projected[1]], proved)
    nodes = model.quadrature()
    for name, result, values in (
        (r"\bar{x}^{(1)}", "unbiased_mean", mean(nodes[0])),
        ("S", "unbiased_covariance", pooled_covariance(*nodes)),
    ):
        yield Comparison(
            rf"$\operatorname{{E}}({name})$, by quadrature", values.mean(axis=0), predict(result)
        )


def simulation(model: NormalModel, predict: Predictor, batches: Batches) -> Measurements:
    l, degrees = model.normals(model.p), sum(model.sizes) - 2
    centre = l @ predict("unbiased_mean")
    variance = l @ predict("unbiased_covariance") @ l
    for count in batches:
        first, second = model.samples(count)
        yield Sampled(r"$\operatorname{E}(l'\bar{x}^{(1)})$", NormalMean.of(mean(first) @ l, centre))
        yield Sampled(
            r"$\operatorname{E}(l'Sl)$",
            ChiSquareMean.of(pooled_covariance(first, second) @ l @ l, variance, degrees),
        )


experiment = Experiment(identities, simulation, cost=10)
