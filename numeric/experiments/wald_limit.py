"""The law of V given the samples, and its law when they are very large."""

from collections.abc import Iterator

import numpy as np
from scipy import stats

import derivations
from derivations.notation import S, x, x1, x2, xbar1, xbar2
from numeric.curves import curve
from numeric.experiment import Comparison, Experiment, Measurements, Sampled
from numeric.model import ModelSetting, NormalModel
from numeric.reference import SciPyTools
from numeric.reference.samples import mean, plug_in_log_ratio, scatter
from numeric.statistical_tests import ContinuousLaw, NormalMean, NormalVariance
from stepcheck.derivation import Derivation
from stepcheck.results.simulation import Figure

# The law of V is then within about 1e-12 of its limit, which no run can see.
_VAST = (10**12, 3 * 10**12)


def identities(derivation: Derivation, model: NormalModel) -> Measurements:
    (first, second), points = model.samples(), model.points()
    data = {x1: first, x2: second}
    # V is linear in x, so its mean and its variance follow from its values at the mean and one step away.
    tried = np.vstack([model.means[1], model.means[1] + model.root.T, points])
    values = plug_in_log_ratio(model.tools, first, second, tried)
    difference = model.predict(derivation["difference"], {**data, x: tried})
    yield Comparison("$V - U$", values - model.log_ratio(tried), difference)
    slopes = values[1 : model.p + 1] - values[0]
    proved = [model.predict(derivation[f"conditional_{name}"], data).item() for name in ("mean", "variance")]
    yield Comparison("Mean and variance of $V$, given the samples", [values[0], slopes @ slopes], proved)
    differences = np.subtract(*map(mean, model.quadrature()))
    yield Comparison(
        r"$\operatorname{E}(d)$, by quadrature",
        mean(differences),
        model.predict(derivation["mean_difference"]),
    )
    variance = model.predict(derivation["variance_difference"])
    yield Comparison(
        r"$\operatorname{Var}(d)$, by quadrature", scatter(differences) / len(differences), variance
    )


def simulation(derivation: Derivation, model: NormalModel, batches: Iterator[int]) -> Measurements:
    l, given_samples = model.normals(model.p), model.scope(derivation["conditional_mean"])
    centre = l @ model.predict(derivation["mean_difference"])
    variance = l @ model.predict(derivation["variance_difference"]) @ l
    other = derivations.load("discriminant_moments")["law_2"]
    limits = {1: model.law_parameters(derivation["limit"]), 2: model.law_parameters(other)}
    for count in batches:
        totals = model.totals(count)
        first, second = totals.means
        yield Sampled(r"$\operatorname{E}(l'd)$", NormalMean.of((first - second) @ l, centre))
        yield Sampled(r"$\operatorname{Var}(l'd)$", NormalVariance.of((first - second) @ l, variance))
        scope = given_samples.where({xbar1: first, xbar2: second, S: totals.pooled_covariance})
        centred = totals.plug_in(model.draw(1, count)) - scope(derivation["conditional_mean"].term)
        standard = centred / np.sqrt(scope(derivation["conditional_variance"].term))
        yield Sampled(
            "Law of $V$ given the samples, at the quantile that fits worst",
            ContinuousLaw.normal(standard, 0, 1),
        )
        vast = model.totals(count, _VAST)
        for i, law in limits.items():
            values = vast.plug_in(model.draw(i, count))
            yield Sampled(
                rf"Limit of $V$ under $\pi_{i}$, at the quantile that fits worst",
                ContinuousLaw.normal(values, *law),
            )


def figure(derivation: Derivation, rng: np.random.Generator) -> Figure:
    model, draws = NormalModel(ModelSetting(4, (6, 9), 4), SciPyTools(), rng), 20_000
    (centre, variance), grid = model.law_parameters(derivation["limit"]), np.linspace(-8, 14, 111)
    curves = [curve("$U$, proved", "line", grid, stats.norm.cdf(grid, centre, variance**0.5))]
    for group, sizes in enumerate(((4, 6), (10, 15), (100, 150)), 1):
        values = np.sort(model.totals(draws, sizes).plug_in(model.draw(1, draws)))
        label = f"$V$, ${sizes[0]} + {sizes[1]}$"
        curves.append(curve(label, "dashed", grid, np.searchsorted(values, grid) / draws, group))
    caption = (
        rf"The distribution function of $V$ under $\pi_1$ approaches that of $U$ as the sizes $N_1 + N_2$ "
        rf"grow. Each curve comes from {draws:,} pairs of samples, with $p = {model.p}$ and the squared "
        rf"Mahalanobis distance $\Delta = {model.setting.distance}$."
    )
    return Figure("wald_limit", caption, "$v$", r"$P(V \le v)$", tuple(curves))


experiment = Experiment(identities, simulation, figure, cost=10)
