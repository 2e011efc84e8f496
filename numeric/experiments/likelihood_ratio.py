"""The estimates and the ratio against likelihoods worked out afresh, and the size of the test."""

from typing import Any

import numpy as np
from scipy import optimize

from derivations.errata.samples import THRESHOLD
from derivations.likelihood_ratio import L0, L1, A, Sigma0, Sigma1, lam0
from derivations.notation import C, lam, x, x1, x2, xbar1, xbar2
from numeric.evaluation import Array
from numeric.experiment import Batches, Comparison, Experiment, Measurements, Sampled
from numeric.model import NormalModel
from numeric.predictions import Predictor, last_relation
from numeric.reference.samples import mean, scatter
from numeric.statistical_tests import CalibratedFrequency, Frequency

# The 200th least of 3,999 draws cuts off 5% on average.
_PILOT, _RANK = 3999, 200


def _case(model: NormalModel) -> dict[Any, Array]:
    first, second = model.samples()
    return {x1: first, x2: second, x: model.draw(1)}


def _groups(data: dict[Any, Array], hypothesis: int) -> list[Array]:
    groups = [data[x1], data[x2]]
    groups[hypothesis] = np.vstack([groups[hypothesis], data[x]])
    return groups


def identities(model: NormalModel, predict: Predictor) -> Measurements:
    data, tools, exp = _case(model), model.tools, model.tools.arithmetic.exp
    total = sum(model.sizes) + 1
    at_truth = sum(model.log_density(i, group).sum() for i, group in enumerate(_groups(data, 0), 1))
    yield Comparison("The likelihood", exp(at_truth), predict("likelihood", data))
    maxima, covariances = [], []
    for h in (0, 1):
        groups, under = _groups(data, h), f"under $H_{h}$"
        covariances.append(covariance := scatter(*groups) / total)
        maxima.append(sum(tools.log_density(group, mean(group), covariance).sum() for group in groups))
        for name, result, own in (
            ("Mean", "mean", mean(groups[h])),
            ("Updated scatter", "scatter_update", scatter(groups[h])),
            (r"$\hat{\Sigma}$", "covariance", covariance),
        ):
            yield Comparison(f"{name} {under}", own, predict(f"{result}_{h}", data))
        greatest = predict(f"maximum_{h}", {(Sigma0, Sigma1)[h]: covariance})
        yield Comparison(f"$L_{h}$", exp(maxima[h]), greatest)
    powered = exp((maxima[0] - maxima[1]) * 2 / total)
    determinants = predict("determinant_ratio", {Sigma0: covariances[0], Sigma1: covariances[1]})
    yield Comparison("Ratio of determinants", powered, determinants)
    yield Comparison("Ratio of two quadratic forms", powered, predict("ratio", data))
    yield Comparison("The theorem", powered, predict("theorem", data))
    likelihoods = exp(np.array(maxima))
    capped = predict("cap", {L0: likelihoods, L1: likelihoods[::-1]})
    yield Comparison(
        r"$\lambda$, with either likelihood the greater", likelihoods / likelihoods.max(), capped
    )
    groups = _groups(data, 0)
    elsewhere = sum(tools.log_density(group, mean(group), model.covariance).sum() for group in groups)
    shortfall = predict("shortfall", {A: scatter(*groups)})
    yield Comparison(r"Log likelihood lost by another $\Sigma$", maxima[0] - elsewhere, shortfall)


def _searched_covariance(groups: list[Array]) -> Array:
    """Where the likelihood is greatest, over both means and a triangular root of the inverse covariance."""
    rows, p = np.concatenate(groups), groups[0].shape[-1]
    labels, triangle = np.repeat([0, 1], [len(group) for group in groups]), np.tril_indices(p)

    def root_in(parameters: Array) -> Array:
        root = np.zeros((p, p))
        root[triangle] = parameters[2 * p :]
        return root

    def loss(parameters: Array) -> tuple[float, Array]:
        root = root_in(parameters)
        deviations = rows - parameters[: 2 * p].reshape(2, p)[labels]
        standard = deviations @ root
        value = (standard**2).sum() / 2 - len(rows) * np.log(abs(root.diagonal())).sum()
        in_means = -np.eye(2)[labels].T @ standard @ root.T
        in_root = deviations.T @ standard - len(rows) * np.diag(1 / root.diagonal())
        return value, np.concatenate([in_means.ravel(), in_root[triangle]])

    start = np.concatenate([rows[0], rows[-1], np.eye(p)[triangle]])
    best = root_in(
        optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options={"gtol": 1e-7, "ftol": 0}).x
    )
    return np.linalg.inv(best @ best.T)


def _capped(log_ratio: Array) -> Array:
    """λ = L0/max(L0, L1)."""
    return np.asarray(np.exp(np.minimum(log_ratio, 0)))


def simulation(model: NormalModel, predict: Predictor, batches: Batches) -> Measurements:
    data = _case(model)
    for h in (0, 1):
        found, proved = (_searched_covariance(_groups(data, h)), predict(f"covariance_{h}", data))
        yield Comparison(rf"$\hat{{\Sigma}}$ under $H_{h}$, by search", found, proved, searched=True)
    # Throughout, the new point does come from the first population.
    pilot = model.totals(_PILOT).log_likelihood_ratio(model.draw(1, _PILOT))
    threshold = np.sort(_capped(pilot))[_RANK - 1]
    corrected, written = predict.derivation["threshold"].links[-1], THRESHOLD.written
    scope = predict.scope("threshold", {lam0: threshold})
    for count in batches:
        totals, point, half = model.totals(count), model.draw(1, count), count // 2
        log_ratio = totals.log_likelihood_ratio(point)
        # The proved ratio gets cases of its own. If it has the same law, it is the greater half the time.
        cases = zip((xbar1, xbar2, C, x), (*totals.means, totals.within, point), strict=True)
        ratio = predict("ratio", {name: values[:half] for name, values in cases})
        is_greater = ratio > np.exp(log_ratio[count - half :] * 2 / (sum(model.sizes) + 1))
        yield Sampled(
            "Chance that the proved ratio exceeds one refitted to fresh data", Frequency.of(is_greater, 0.5)
        )
        drawn = scope.where({lam: _capped(log_ratio)})
        for name, rule in (
            ("Size of the 5% test", corrected),
            ("Its size with the threshold as written", written),
        ):
            rejected = ~drawn(last_relation(rule.statement))
            yield Sampled(name, CalibratedFrequency.of(rejected, _RANK, _PILOT), must_differ=rule is written)


# With fewer replicates, even no rejection at all would not show that the size is wrong.
experiment = Experiment(identities, simulation, cost=10, least=1000)
