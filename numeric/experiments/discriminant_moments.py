"""The moments and the law of the log density ratio, by simulation and by exact quadrature."""

import numpy as np
from scipy import stats

from numeric.curves import curve, histogram
from numeric.experiment import Batches, Comparison, Experiment, Measurements, Sampled
from numeric.model import ModelSetting, NormalModel
from numeric.predictions import Predictor
from numeric.statistical_tests import ContinuousLaw, NormalMean, NormalVariance
from stepcheck.results.simulation import Figure


def identities(model: NormalModel, predict: Predictor) -> Measurements:
    offsets, weights = model.gauss_hermite()
    for i in (1, 2):
        values = model.log_ratio(model.means[i] + offsets)
        mean = weights @ values
        yield Comparison(
            rf"$\operatorname{{E}}(U)$ under $\pi_{i}$, by quadrature", mean, predict(f"mean_{i}")
        )
        yield Comparison(
            rf"$\operatorname{{Var}}(U)$ under $\pi_{i}$, by quadrature",
            weights @ (values - mean) ** 2,
            predict(f"variance_{i}"),
        )


def simulation(model: NormalModel, predict: Predictor, batches: Batches) -> Measurements:
    means, variances = ({i: predict(f"{name}_{i}") for i in (1, 2)} for name in ("mean", "variance"))
    laws = {i: predict.parameters(f"law_{i}") for i in (1, 2)}
    for count in batches:
        for i in (1, 2):
            values, under = model.quick_log_ratio(model.draw(i, count)), rf"under $\pi_{i}$"
            yield Sampled(rf"$\operatorname{{E}}(U)$ {under}", NormalMean.of(values, means[i]))
            yield Sampled(rf"$\operatorname{{Var}}(U)$ {under}", NormalVariance.of(values, variances[i]))
            yield Sampled(
                f"Law of $U$ {under}, at the quantile that fits worst", ContinuousLaw.normal(values, *laws[i])
            )


def figure(model: NormalModel, predict: Predictor) -> Figure:
    draws = 20_000
    grid, curves = np.linspace(-9, 9, 181), []
    for i in (1, 2):
        mean, variance = predict.parameters(f"law_{i}")
        curves += [
            histogram(rf"simulated, $\pi_{i}$", model.log_ratio(model.draw(i, draws)), grid[::5], i - 1),
            curve(rf"proved, $\pi_{i}$", "line", grid, stats.norm.pdf(grid, mean, variance**0.5), i - 1),
        ]
    caption = (
        f"The proved densities of $U$ over histograms of the log density ratio at {draws:,} draws from each "
        rf"population. Here $p = {model.p}$, and the squared Mahalanobis distance is "
        rf"$\Delta = {model.setting.distance}$."
    )
    return Figure("discriminant_densities", caption, "$U$", "density", tuple(curves))


experiment = Experiment(identities, simulation, (figure, ModelSetting(3, (7, 11), 4)))
