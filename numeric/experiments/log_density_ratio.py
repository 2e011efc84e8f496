"""The linear discriminant against the two full densities, and against where draws really came from."""

from derivations.notation import U, k, x
from numeric.experiment import Batches, Comparison, Decisions, Experiment, Measurements, calibration
from numeric.model import NormalModel
from numeric.predictions import Predictor

_THRESHOLD = 1.75


def identities(model: NormalModel, predict: Predictor) -> Measurements:
    points, exp = model.points(), model.tools.arithmetic.exp
    first, second = (exp(model.log_density(i, points)) for i in (1, 2))
    at = {x: points}
    yield Comparison("Ratio of the densities", first / second, predict("ratio", at))
    yield Comparison("Its logarithm $U$", model.log_ratio(points), predict("log_ratio", at))
    region = predict.holds("region", {**at, k: _THRESHOLD})
    yield Decisions(r"The region $p_1/p_2 \ge k$", first / second >= _THRESHOLD, region)
    first, second = model.priors[0] * first, model.priors[1] * second
    bayes = model.costs[0] * first >= model.costs[1] * second
    yield Decisions("The Bayes region", bayes, predict.holds("bayes_region", at))
    yield Comparison("Posterior probability", first / (first + second), predict("posterior", at))
    odds = model.array(model.priors[1] * model.costs[1]) / (model.priors[0] * model.costs[0])
    yield Comparison("The Bayes cut-off", model.tools.arithmetic.log(odds), predict("cutoff"))


def simulation(model: NormalModel, predict: Predictor, batches: Batches) -> Measurements:
    for count in batches:
        points, is_first = model.mixture(count, model.priors[0])
        discriminant = predict("log_ratio", {x: points})
        posterior = predict("posterior", {U: discriminant})
        yield from calibration("U", is_first, discriminant, posterior, model.priors[0])


experiment = Experiment(identities, simulation)
