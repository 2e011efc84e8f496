"""The linear discriminant against the two full densities, and against where draws really came from."""

from collections.abc import Iterator

from derivations.notation import U, k, x
from numeric.experiment import Comparison, Decisions, Experiment, Measurements, calibration
from numeric.model import NormalModel
from stepcheck.derivation import Derivation

_THRESHOLD = 1.75


def identities(derivation: Derivation, model: NormalModel) -> Measurements:
    points, exp = model.points(), model.tools.arithmetic.exp
    first, second = (exp(model.log_density(i, points)) for i in (1, 2))
    at = {x: points}
    yield Comparison("Ratio of the densities", first / second, model.predict(derivation["ratio"], at))
    yield Comparison("Its logarithm $U$", model.log_ratio(points), model.predict(derivation["log_ratio"], at))
    region = model.decide(derivation["region"], {**at, k: _THRESHOLD})
    yield Decisions(r"The region $p_1/p_2 \ge k$", first / second >= _THRESHOLD, region)
    first, second = model.priors[0] * first, model.priors[1] * second
    bayes = model.costs[0] * first >= model.costs[1] * second
    yield Decisions("The Bayes region", bayes, model.decide(derivation["bayes_region"], at))
    yield Comparison(
        "Posterior probability", first / (first + second), model.predict(derivation["posterior"], at)
    )
    odds = model.array(model.priors[1] * model.costs[1]) / (model.priors[0] * model.costs[0])
    yield Comparison(
        "The Bayes cut-off", model.tools.arithmetic.log(odds), model.predict(derivation["cutoff"])
    )


def simulation(derivation: Derivation, model: NormalModel, batches: Iterator[int]) -> Measurements:
    for count in batches:
        points, is_first = model.mixture(count, model.priors[0])
        discriminant = model.predict(derivation["log_ratio"], {x: points})
        posterior = model.predict(derivation["posterior"], {U: discriminant})
        yield from calibration("U", is_first, discriminant, posterior, model.priors[0])


experiment = Experiment(identities, simulation)
