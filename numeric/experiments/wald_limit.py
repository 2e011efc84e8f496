"""The law of V given the samples, and its law when they are very large."""

import numpy as np
from scipy import stats

import derivations
from derivations.notation import S, x, x1, x2, xbar1, xbar2
from numeric.curves import curve
from numeric.experiment import Batches, Comparison, Experiment, Measurements, Sampled
from numeric.model import ModelSetting, NormalModel
from numeric.predictions import Predictor
from numeric.reference.samples import mean, plug_in_log_ratio, scatter
from numeric.statistical_tests import ContinuousLaw, NormalMean, NormalVariance
from stepcheck.results.simulation import Figure

# The law of V is then within about 1e-12 of its limit, which no run can see.
_VAST = (10**12, 3 * 10**12)


def identities(model: NormalModel, predict: Predictor) -> Measurements:
    (first, second), points = model.samples(), model.points()
    data = {x1: first, x2: second}
    # V is linear in x, so its mean and its variance follow from its values at the mean and one step away.
    tried = np.vstack([model.means[1], model.means[1] + model.root.T, points])
    values = plug_in_log_ratio(model.tools, first, second, tried)
    difference = predict("difference", {**data, x: tried})
    yield Comparison("$V - U$", values - model.log_ratio(tried), difference)
    slopes = values[1 : model.p + 1] - values[0]
    proved = [predict(f"conditional_{name}", data).item() for name in ("mean", "variance")]
    yield Comparison("Mean and variance of $V$, given the samples", [values[0], slopes @ slopes], proved)
    differences = np.subtract(*map(mean, model.quadrature()))
    yield Comparison(r"$\operatorname{E}(d)$, by quadrature", mean(differences), predict("mean_difference"))
    variance = predict("variance_difference")
    yield Comparison(
        r"$\operatorname{Var}(d)$, by quadrature", scatter(differences) / len(differences), variance
    )


def simulation(model: NormalModel, predict: Predictor, batches: Batches) -> Measurements:
    l = model.normals(model.p)
    centre = l @ predict("mean_difference")
    variance = l @ predict("variance_difference") @ l
    other = Predictor(derivations.load("discriminant_moments"), model)
    limits = {1: predict.parameters("limit"), 2: other.parameters("law_2")}
    for count in batches:
        totals = model.totals(count)
        first, second = totals.means
        yield Sampled(r"$\operatorname{E}(l'd)$", NormalMean.of((first - second) @ l, centre))
        yield Sampled(r"$\operatorname{Var}(l'd)$", NormalVariance.of((first - second) @ l, variance))
        given = {xbar1: first, xbar2: second, S: totals.pooled_covariance}
        centred = totals.plug_in(model.draw(1, count)) - predict("conditional_mean", given)
        standard = centred / np.sqrt(predict("conditional_variance", given))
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


def figure(model: NormalModel, predict: Predictor) -> Figure:
    draws = 20_000
    (centre, variance), grid = predict.parameters("limit"), np.linspace(-8, 14, 111)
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


experiment = Experiment(identities, simulation, (figure, ModelSetting(4, (6, 9), 4)), cost=10)
