"""The moments and the law of the log density ratio, by simulation and by exact quadrature."""

from collections.abc import Iterator

import numpy as np
from scipy import stats

from numeric.curves import curve, histogram
from numeric.experiment import Comparison, Experiment, Measurements, Sampled
from numeric.model import ModelSetting, NormalModel
from numeric.reference import SciPyTools
from numeric.statistical_tests import ContinuousLaw, NormalMean, NormalVariance
from stepcheck.derivation import Derivation
from stepcheck.results.simulation import Figure


def identities(derivation: Derivation, model: NormalModel) -> Measurements:
    offsets, weights = model.gauss_hermite()
    for i in (1, 2):
        values = model.log_ratio(model.means[i] + offsets)
        mean = weights @ values
        yield Comparison(
            rf"$\operatorname{{E}}(U)$ under $\pi_{i}$, by quadrature",
            mean,
            model.predict(derivation[f"mean_{i}"]),
        )
        yield Comparison(
            rf"$\operatorname{{Var}}(U)$ under $\pi_{i}$, by quadrature",
            weights @ (values - mean) ** 2,
            model.predict(derivation[f"variance_{i}"]),
        )


def simulation(derivation: Derivation, model: NormalModel, batches: Iterator[int]) -> Measurements:
    means, variances = (
        {i: model.predict(derivation[f"{name}_{i}"]) for i in (1, 2)} for name in ("mean", "variance")
    )
    laws = {i: model.law_parameters(derivation[f"law_{i}"]) for i in (1, 2)}
    for count in batches:
        for i in (1, 2):
            values, under = model.quick_log_ratio(model.draw(i, count)), rf"under $\pi_{i}$"
            yield Sampled(rf"$\operatorname{{E}}(U)$ {under}", NormalMean.of(values, means[i]))
            yield Sampled(rf"$\operatorname{{Var}}(U)$ {under}", NormalVariance.of(values, variances[i]))
            yield Sampled(
                f"Law of $U$ {under}, at the quantile that fits worst", ContinuousLaw.normal(values, *laws[i])
            )


def figure(derivation: Derivation, rng: np.random.Generator) -> Figure:
    model, draws = NormalModel(ModelSetting(3, (7, 11), 4), SciPyTools(), rng), 20_000
    grid, curves = np.linspace(-9, 9, 181), []
    for i in (1, 2):
        mean, variance = model.law_parameters(derivation[f"law_{i}"])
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


experiment = Experiment(identities, simulation, figure)
