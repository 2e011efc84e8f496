"""Hotelling's T² against two determinants and a pooled t statistic, and its F law against draws."""

from typing import Any

import numpy as np
from scipy import stats

from derivations.hotelling_t2 import T2, F, v, w
from derivations.notation import S, d
from numeric.curves import curve, histogram
from numeric.evaluation import Array
from numeric.experiment import Batches, Comparison, Experiment, Measurements, Sampled
from numeric.model import ModelSetting, NormalModel
from numeric.predictions import Predictor
from numeric.reference.linear_algebra import inverse_forms, log_determinants
from numeric.reference.samples import Totals, mean, pooled_covariance, scatter
from numeric.statistical_tests import ContinuousLaw
from stepcheck.results.simulation import Figure


def _squared_t(first: Array, second: Array) -> Any:
    """The square of the two-sample t statistic of two sets of numbers."""
    variance = scatter(first[:, None], second[:, None]).item() / (len(first) + len(second) - 2)
    return (
        (first.mean() - second.mean()) ** 2 * len(first) * len(second) / (len(first) + len(second)) / variance
    )


def identities(model: NormalModel, predict: Predictor) -> Measurements:
    (first, second), tools = model.samples(), model.tools
    gap, within = mean(first) - mean(second), scatter(first, second)
    data = {d: gap, S: pooled_covariance(first, second)}
    best = tools.eigenvectors(np.outer(gap, gap), within)[:, -1]
    greatest = _squared_t(first @ best, second @ best)
    for name, result in (("$T^2$, as the greatest $t^2$", "invariance"), ("$T^2$ as a ratio", "ratio")):
        yield Comparison(name, greatest, predict(result, data))
    logs = tools.log_determinant(np.array([within, scatter(np.vstack([first, second]))]))
    wilks = tools.arithmetic.exp(logs[0] - logs[1])
    yield Comparison("Wilks's ratio", wilks, predict("wilks", data))
    # F is the mean square explained over that left, when the labels are regressed on the observations.
    explained = (1 - wilks) / model.p / (wilks / (sum(model.sizes) - model.p - 1))
    parts = {v: 1 - wilks, w: wilks}
    yield Comparison("$F$, from Wilks's ratio", explained, predict("statistic", parts))


def _null_statistics(model: NormalModel, predict: Predictor, totals: Totals) -> Array:
    """F by its definition in the derivation, from a T² that comes from two determinants."""
    growth = np.expm1(log_determinants(totals.total) - log_determinants(totals.within))
    return predict.scope("law", {T2: growth * (sum(model.sizes) - 2)})(F)


def simulation(model: NormalModel, predict: Predictor, batches: Batches) -> Measurements:
    axis, weight = model.normals(model.p), 1 / (1 / model.sizes[0] + 1 / model.sizes[1])
    centre, covariance = predict.parameters("law_of_d")
    null = NormalModel(model.setting, model.tools, model.rng)
    null.place({1: model.means[1], 2: model.means[1]}, model.root)
    f_law, v_law = (stats.f(*predict.parameters("law")), stats.chi2(*predict.parameters("law_of_v")))
    for count in batches:
        gaps = np.subtract(*model.totals(count).means) @ axis
        tally = ContinuousLaw.normal(gaps, centre @ axis, axis @ covariance @ axis)
        yield Sampled("Law of $l'd$, at the quantile that fits worst", tally)
        totals = null.totals(count)
        (known,) = inverse_forms(
            np.broadcast_to(null.covariance, totals.within.shape), np.subtract(*totals.means)
        )
        yield Sampled(
            "Law of $v$, at the quantile that fits worst", ContinuousLaw.of(weight * known, v_law.ppf)
        )
        tally = ContinuousLaw.of(_null_statistics(null, predict, totals), f_law.ppf)
        yield Sampled("Law of $F$, at the quantile that fits worst", tally)


def figure(model: NormalModel, predict: Predictor) -> Figure:
    draws = 20_000
    law, grid = stats.f(*predict.parameters("law")), np.linspace(0, 6, 181)
    curves = (
        histogram("simulated", _null_statistics(model, predict, model.totals(draws)), grid[::5]),
        curve("proved", "line", grid, law.pdf(grid)),
        curve("5% point", "vertical", [law.isf(0.05)], [], 1),
    )
    caption = (
        f"The proved density of $F$ over a histogram from {draws:,} pairs of samples with equal means. Here "
        f"$p = {model.p}$, $N_1 = {model.sizes[0]}$ and $N_2 = {model.sizes[1]}$."
    )
    return Figure("hotelling_law", caption, "$F$", "density", curves)


experiment = Experiment(identities, simulation, (figure, ModelSetting(4, (7, 11), 0)), cost=10)
