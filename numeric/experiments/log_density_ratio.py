"""The linear discriminant against the two full densities, and against where draws really came from."""

from collections.abc import Iterator

from derivations.notation import U, k, x
from numeric.experiment import Decisions, Experiment, Identity, Observations, Sampled
from numeric.statistical_tests import BoundedMean
from numeric.world import World
from stepcheck.derivation import Derivation

_THRESHOLD = 1.75


def identities(derivation: Derivation, world: World) -> Observations:
    points, exp = world.points(), world.tools.arithmetic.exp
    first, second = (exp(world.log_density(i, points)) for i in (1, 2))
    at = {x: points}
    yield Identity("Ratio of the densities", first / second, world.predict(derivation["ratio"], at))
    yield Identity("Its logarithm $U$", world.log_ratio(points), world.predict(derivation["log_ratio"], at))
    region = world.decide(derivation["region"], {**at, k: _THRESHOLD})
    yield Decisions(r"The region $p_1/p_2 \ge k$", first / second >= _THRESHOLD, region)
    first, second = world.priors[0] * first, world.priors[1] * second
    bayes = world.costs[0] * first >= world.costs[1] * second
    yield Decisions("The Bayes region", bayes, world.decide(derivation["bayes_region"], at))
    yield Identity(
        "Posterior probability", first / (first + second), world.predict(derivation["posterior"], at)
    )
    odds = world.array(world.priors[1] * world.costs[1]) / (world.priors[0] * world.costs[0])
    yield Identity("The Bayes cut-off", world.tools.arithmetic.log(odds), world.predict(derivation["cutoff"]))


def simulation(derivation: Derivation, world: World, batches: Iterator[int]) -> Observations:
    """No density is used. If U is the log ratio, its posterior is the real share of π1 in any region."""
    for count in batches:
        points, is_first = world.mixture(count, world.priors[0])
        discriminant = world.predict(derivation["log_ratio"], {x: points})
        posterior = world.predict(derivation["posterior"], {U: discriminant})
        yield Sampled("Mean posterior, against the prior", BoundedMean.of(posterior, world.priors[0], 0, 1))
        excess = (is_first - posterior) * world.decide(derivation["equal_threshold"], {x: points})
        yield Sampled(r"Share of $\pi_1$ in $R_1$ beyond the posterior", BoundedMean.of(excess, 0, -1, 1))


experiment = Experiment(identities, simulation)
