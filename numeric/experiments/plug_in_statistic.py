"""V against normal densities that are fitted to the samples, and the estimates against their averages."""

from collections.abc import Iterator

from derivations.notation import c, x, x1, x2
from numeric.experiment import Decisions, Experiment, Identity, Observations, Sampled
from numeric.reference.samples import mean, plug_in_log_ratio, pooled_covariance
from numeric.statistical_tests import ChiSquareMean, NormalMean
from numeric.world import World
from stepcheck.derivation import Derivation

_CUTOFF = -0.375


def identities(derivation: Derivation, world: World) -> Observations:
    (first, second), points = world.samples(), world.points()
    data, values = {x1: first, x2: second, x: points}, plug_in_log_ratio(world.tools, first, second, points)
    yield Identity("$V$, from the fitted densities", values, world.predict(derivation["statistic"], data))
    region = world.decide(derivation["region"], {**data, c: _CUTOFF})
    yield Decisions(r"The region $V \ge c$", values >= _CUTOFF, region)
    coefficient = world.tools.solve(pooled_covariance(first, second), mean(first) - mean(second))
    yield Identity("The coefficient", coefficient, world.predict(derivation["coefficient"], data))
    projected = [(sample @ coefficient).mean() for sample in (first, second)]
    proved = [world.predict(derivation[name], data).item() for name in ("midpoint", "distance")]
    yield Identity("Midpoint and $D^2$", [sum(projected) / 2, projected[0] - projected[1]], proved)
    nodes = world.quadrature()
    for name, result, values in (
        (r"\bar{x}^{(1)}", "unbiased_mean", mean(nodes[0])),
        ("S", "unbiased_covariance", pooled_covariance(*nodes)),
    ):
        yield Identity(
            rf"$\operatorname{{E}}({name})$, by quadrature",
            values.mean(axis=0),
            world.predict(derivation[result]),
        )


def simulation(derivation: Derivation, world: World, batches: Iterator[int]) -> Observations:
    l, degrees = world.normals(world.p), sum(world.sizes) - 2
    centre = l @ world.predict(derivation["unbiased_mean"])
    variance = l @ world.predict(derivation["unbiased_covariance"]) @ l
    for count in batches:
        first, second = world.samples(count)
        yield Sampled(r"$\operatorname{E}(l'\bar{x}^{(1)})$", NormalMean.of(mean(first) @ l, centre))
        yield Sampled(
            r"$\operatorname{E}(l'Sl)$",
            ChiSquareMean.of(pooled_covariance(first, second) @ l @ l, variance, degrees),
        )


experiment = Experiment(identities, simulation, cost=10)
