"""The law of V given the samples, and its law when they are very large."""

from collections.abc import Iterator

import numpy as np
from scipy import stats

import derivations
from derivations.notation import S, x, x1, x2, xbar1, xbar2
from numeric.curves import curve
from numeric.experiment import Experiment, Identity, Observations, Sampled
from numeric.experiments.discriminant_moments import normal_law
from numeric.reference import SciPyTools
from numeric.reference.samples import mean, plug_in_log_ratio, scatter
from numeric.statistical_tests import NormalLaw, NormalMean, NormalVariance
from numeric.world import Setting, World
from stepcheck.derivation import Derivation
from stepcheck.results.simulation import Figure

# The law of V is then within about 1e-12 of its limit, which no run can see.
_VAST = (10**12, 3 * 10**12)


def identities(derivation: Derivation, world: World) -> Observations:
    (first, second), points = world.samples(), world.points()
    data = {x1: first, x2: second}
    # V is linear in x, so its mean and its variance follow from its values at the mean and one step away.
    tried = np.vstack([world.means[1], world.means[1] + world.root.T, points])
    values = plug_in_log_ratio(world.tools, first, second, tried)
    difference = world.predict(derivation["difference"], {**data, x: tried})
    yield Identity("$V - U$", values - world.log_ratio(tried), difference)
    slopes = values[1 : world.p + 1] - values[0]
    proved = [world.predict(derivation[f"conditional_{name}"], data).item() for name in ("mean", "variance")]
    yield Identity("Mean and variance of $V$, given the samples", [values[0], slopes @ slopes], proved)
    differences = np.subtract(*map(mean, world.quadrature()))
    yield Identity(
        r"$\operatorname{E}(d)$, by quadrature",
        mean(differences),
        world.predict(derivation["mean_difference"]),
    )
    variance = world.predict(derivation["variance_difference"])
    yield Identity(
        r"$\operatorname{Var}(d)$, by quadrature", scatter(differences) / len(differences), variance
    )


def simulation(derivation: Derivation, world: World, batches: Iterator[int]) -> Observations:
    l, given_samples = world.normals(world.p), world.scope(derivation["conditional_mean"])
    centre = l @ world.predict(derivation["mean_difference"])
    variance = l @ world.predict(derivation["variance_difference"]) @ l
    other = derivations.load("discriminant_moments")["law_2"]
    limits = {1: normal_law(derivation["limit"], world), 2: normal_law(other, world)}
    for count in batches:
        totals = world.totals(count)
        first, second = totals.means
        yield Sampled(r"$\operatorname{E}(l'd)$", NormalMean.of((first - second) @ l, centre))
        yield Sampled(r"$\operatorname{Var}(l'd)$", NormalVariance.of((first - second) @ l, variance))
        scope = given_samples.where({xbar1: first, xbar2: second, S: totals.pooled_covariance})
        centred = totals.plug_in(world.draw(1, count)) - scope(derivation["conditional_mean"].term)
        standard = centred / np.sqrt(scope(derivation["conditional_variance"].term))
        yield Sampled("Law of $V$ given the samples, worst quantile", NormalLaw.of(standard, 0, 1))
        vast = world.totals(count, _VAST)
        for i, law in limits.items():
            values = vast.plug_in(world.draw(i, count))
            yield Sampled(rf"Limit of $V$ under $\pi_{i}$, worst quantile", NormalLaw.of(values, *law))


def figure(derivation: Derivation, rng: np.random.Generator) -> Figure:
    world, draws = World(Setting(4, (6, 9), 4), SciPyTools(), rng), 20_000
    (centre, variance), grid = normal_law(derivation["limit"], world), np.linspace(-8, 14, 111)
    curves = [curve("$U$, proved", "line", grid, stats.norm.cdf(grid, centre, variance**0.5))]
    for group, sizes in enumerate(((4, 6), (10, 15), (100, 150)), 1):
        values = np.sort(world.totals(draws, sizes).plug_in(world.draw(1, draws)))
        label = f"$V$, ${sizes[0]} + {sizes[1]}$"
        curves.append(curve(label, "dashed", grid, np.searchsorted(values, grid) / draws, group))
    caption = (
        rf"The distribution function of $V$ under $\pi_1$ approaches that of $U$ as the sizes $N_1 + N_2$ "
        rf"grow. Each curve comes from {draws:,} pairs of samples, with $p = {world.p}$ and the squared "
        rf"Mahalanobis distance $\Delta = {world.setting.distance}$."
    )
    return Figure("wald_limit", caption, "$v$", r"$P(V \le v)$", tuple(curves))


experiment = Experiment(identities, simulation, figure, cost=10)
