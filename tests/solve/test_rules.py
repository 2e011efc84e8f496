"""The key against first principles and scikit-learn, on random data."""

from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import eigh
from scipy.stats import multivariate_normal, norm
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from numeric.solve import Exercise, Observations, Point, Stakes, solve
from numeric.solve.leave_one_out import left_out_log_densities


def sample(seed, sizes, width):
    random = np.random.default_rng(seed)
    labels = np.repeat(np.arange(len(sizes)), sizes)
    values = random.normal(size=(len(sizes), width))[labels] + random.normal(size=(len(labels), width))
    return values @ random.normal(size=(width, width)), labels


def stakes_of(seed, count):
    random = np.random.default_rng(seed)
    return Stakes(
        random.dirichlet(np.full(count, 5)), random.uniform(1, 5, (count, count)) * (1 - np.eye(count))
    )


def key_of(values, labels, stakes=None, points=()):
    stakes = stakes or Stakes.equal(len(set(labels)))
    return solve(
        Exercise(Observations.of(values, labels), stakes, tuple(Point("", tuple(p)) for p in points))
    )


def fitted(values, labels):
    means = np.array([values[labels == j].mean(axis=0) for j in range(labels.max() + 1)])
    residuals = values - means[labels]
    return means, residuals.T @ residuals / (len(values) - len(means))


def cheapest(densities, stakes):
    return ((densities * stakes.priors) @ stakes.costs).argmin(axis=-1)


SHAPES = [((9, 20), 1), ((30, 14), 3), ((12, 25, 9), 2), ((15, 9, 20, 11), 5)]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("sizes", "width"), SHAPES)
def test_scikit_learn_predicts_the_same(seed, sizes, width):
    values, labels = sample(seed, sizes, width)
    stakes = Stakes(np.array(sizes) / sum(sizes), 1 - np.eye(len(sizes)))
    points = np.vstack([values, sample(seed + 9, (100,), width)[0]])
    key = key_of(values, labels, stakes, points)
    # This solver divides by N. Spreading each class about its mean makes that the divisor N − J.
    centres = fitted(values, labels)[0][labels]
    spread = centres + (values - centres) * np.sqrt(len(values) / (len(values) - len(sizes)))
    peer = LinearDiscriminantAnalysis(solver="lsqr").fit(spread, labels)
    assert_array_equal(key.allocations.plug_in, peer.predict(points))
    assert_allclose(key.allocations.posteriors, peer.predict_proba(points), atol=1e-9)
    assert key.apparent.count == (peer.predict(values) != labels).sum()


@pytest.mark.parametrize(("sizes", "width"), [*SHAPES, ((2, 6), 2)])
def test_leaving_one_out_is_refitting(sizes, width):
    values, labels = sample(1, sizes, width)
    stakes, chosen, expected = stakes_of(2, len(sizes)), [], []
    for place, point in enumerate(values):
        means, covariance = fitted(np.delete(values, place, axis=0), np.delete(labels, place))
        laws = [multivariate_normal(mean, covariance) for mean in means]
        expected.append([law.logpdf(point) - law.logpdf(law.mean) for law in laws])
        chosen.append(cheapest(np.exp(expected[-1] - np.max(expected[-1])), stakes))
    key = key_of(values, labels, stakes)
    assert_allclose(left_out_log_densities(key.exercise.data, key.fit), expected, rtol=1e-8)
    assert_array_equal(key.leave_one_out.mistaken, np.flatnonzero(chosen != labels))


def test_a_wild_outlier_is_left_out_accurately():
    values, labels = sample(3, (20, 20), 2)
    values[5, 0] = 1e9
    key = key_of(values, labels)
    means, covariance = fitted(np.delete(values, 5, axis=0), np.delete(labels, 5))
    expected = [-offset @ np.linalg.solve(covariance, offset) / 2 for offset in values[5] - means]
    assert_allclose(left_out_log_densities(key.exercise.data, key.fit)[5], expected, rtol=1e-9)


def test_no_leave_one_out_rate_where_a_row_cannot_be_spared():
    values, labels = sample(3, (6, 6), 2)
    values[:, 1] = np.arange(12) == 4
    key = key_of(values, labels)
    assert key.leave_one_out is None
    assert "without row 5, S is singular" in key.notes[0]


def test_the_routes_are_the_eigenproblem_and_least_squares():
    values, labels = sample(4, (13, 29), 4)
    key, (means, covariance) = key_of(values, labels), fitted(values, labels)
    roots, vectors = eigh(13 * 29 / 42 * np.outer(*[means[0] - means[1]] * 2), covariance)
    assert_allclose(abs(key.two_classes.fisher), abs(vectors[:, -1]))
    assert_allclose(key.two_classes.regression.hotelling, roots[-1])
    response = np.where(labels == 0, 29 / 42, -13 / 42)
    assert_allclose(
        key.two_classes.regression.coefficient, np.linalg.lstsq(values - values.mean(0), response)[0]
    )


@pytest.mark.parametrize(("sizes", "width"), SHAPES)
def test_the_likelihood_ratio_rule_refits_with_the_point_in_each_class(sizes, width):
    values, labels = sample(5, sizes, width)
    points, stakes = sample(6, (60,), width)[0], stakes_of(7, len(sizes))
    expected = []
    for point in points:
        fits = [fitted(np.vstack([values, point]), np.append(labels, j))[1] for j in range(len(sizes))]
        logs = -(len(values) + 1) / 2 * np.linalg.slogdet(fits).logabsdet
        expected.append(cheapest(np.exp(logs - logs.max()), stakes))
    assert_array_equal(key_of(values, labels, stakes, points).allocations.likelihood, expected)


@pytest.mark.parametrize("shift", [0, 300])
def test_the_minimax_rule_has_equal_risks(shift):
    values, labels = sample(8, (20, 30), 2)
    stakes = Stakes(np.array([0.9, 0.1]), np.array([[0, 1], [7, 0]]))
    key = key_of(values + shift * labels[:, None], labels, stakes, values)
    cutoff, (first, second) = key.pair.midpoint + key.two_classes.minimax_threshold, key.pair.score_means
    spread = np.sqrt(key.pair.d2)
    assert_allclose(
        norm.logcdf(cutoff, first, spread) - norm.logsf(cutoff, second, spread), np.log(7), rtol=1e-7
    )
    assert_array_equal(key.allocations.minimax, values @ key.pair.coefficient < cutoff)


@pytest.mark.parametrize("equal_costs", [True, False])
@pytest.mark.parametrize(("sizes", "width"), [*SHAPES[1:], ((9, 9, 9), 1)])
def test_plug_in_rates_are_those_of_the_fitted_laws(sizes, width, equal_costs):
    values, labels = sample(9, sizes, width)
    stakes = stakes_of(10, len(sizes))
    stakes = Stakes(stakes.priors, 1 - np.eye(len(sizes))) if equal_costs else stakes
    means, covariance = fitted(values, labels)
    laws = [multivariate_normal(mean, covariance, seed=1) for mean in means]
    draws = [law.rvs(50_000) for law in laws]
    chosen = np.array([cheapest(np.column_stack([law.pdf(x) for law in laws]), stakes) for x in draws])
    own = np.arange(len(sizes))[:, None]
    errors = key_of(values, labels, stakes).plug_in
    assert_allclose(errors.by_class, (chosen != own).mean(axis=1), atol=0.01)
    assert_allclose(errors.expected_cost, stakes.priors @ stakes.costs[own, chosen].mean(axis=1), atol=0.03)


@pytest.mark.parametrize("sizes", [(30, 40), (30, 40, 20)])
def test_units_and_origins_change_nothing(sizes):
    values, labels = sample(11, sizes, 4)
    values = np.round(values * 1024) / 1024
    units, origins = np.array([1e-30, 1, 1e40, 1e-6]), np.array([0, 1e8, 0, 0])
    plain, scaled = (key_of(v, labels, points=v) for v in (values, values * units + origins))
    assert_allclose(scaled.pair.coefficient * units, plain.pair.coefficient, rtol=1e-6)
    assert_allclose(scaled.allocations.posteriors, plain.allocations.posteriors, atol=1e-6)
    assert_array_equal(scaled.leave_one_out.mistaken, plain.leave_one_out.mistaken)
    assert not scaled.notes


@pytest.mark.parametrize("unit", [1, 0.1, 0.3, 0.7, 1e-3])
@pytest.mark.parametrize("order", [1, -1])
def test_a_point_on_the_boundary_goes_to_the_first_class(unit, order):
    values = np.array([[2, 12], [4, 10], [3, 8], [5, 7], [3, 9], [4, 5]])[::order] * unit
    key = key_of(values, list("aaabbb"), points=np.array([[3.5, 8.5], [4.5, 10.5]]) * unit)
    for chosen in (key.allocations.plug_in, key.allocations.minimax, key.allocations.likelihood):
        assert chosen[0] == 0


def test_a_small_exercise_is_worked_in_fractions():
    exact = key_of([[0.1], [0.2], [0.4], [1], [2]], list("aaabb")).exact
    assert exact.fit.covariance[0, 0] == Fraction(41, 225)
    assert exact.pairs[0].coefficient[0] == (Fraction(7, 30) - Fraction(3, 2)) / Fraction(41, 225)
