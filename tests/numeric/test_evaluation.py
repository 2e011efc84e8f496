"""The evaluator against plain NumPy, in both kinds of number."""

import tracemalloc

import numpy as np
import pytest
from scipy import stats

from derivations import notation as n
from numeric.evaluation import DOUBLE, PRECISE, CannotEvaluate, Measure, Scope, mp
from stepcheck import terms as t

both = pytest.mark.parametrize("arithmetic", [DOUBLE, PRECISE], ids=["double", "precise"])
GIVENS = [*n.SIZES, *n.SAMPLES, n.DIFFERENCE, n.PLUG_IN, *n.DISTANCE, *n.NORMAL_DENSITIES]
rng = np.random.default_rng(0)
A, M = t.matrix("A", n.p, n.p), rng.normal(size=(3, 3))
i, j = t.Index("i"), t.Index("j")


def assert_close(actual, expected):
    assert actual.shape == np.shape(expected)
    np.testing.assert_allclose(actual.astype(float), expected, rtol=1e-10)


def plug_in(first, second, point):
    pooled = (np.cov(first.T) * (len(first) - 1) + np.cov(second.T) * (len(second) - 1)) / 10
    coefficient = np.linalg.solve(np.atleast_2d(pooled), first.mean(0) - second.mean(0))
    return (point - (first.mean(0) + second.mean(0)) / 2) @ coefficient


@both
@pytest.mark.parametrize("size", [1, 3])
@pytest.mark.parametrize("batch", [1, 5])
def test_a_batch_of_samples_gives_a_batch_of_statistics(arithmetic, size, batch):
    first, second = rng.normal(size=(batch, 5, size)), rng.normal(size=(batch, 7, size))
    points = rng.normal(size=(batch, size))
    scope = Scope(GIVENS, {n.x1: first, n.x2: second, n.N1: 5, n.N2: 7, n.x: points}, arithmetic)
    assert_close(scope(n.V), list(map(plug_in, first, second, points)))


@both
def test_new_points_share_one_sample(arithmetic):
    first, second = rng.normal(size=(5, 3)), rng.normal(size=(7, 3))
    fitted = Scope(GIVENS, {n.x1: first, n.x2: second, n.N1: 5, n.N2: 7}, arithmetic)
    for points in rng.normal(size=(2, 4, 3)):
        scope = fitted.where({n.x: points})
        assert_close(scope(n.V), plug_in(first, second, points))
        assert_close(scope(n.xbar1), first.mean(0))
        assert list(scope(n.V >= 0)) == list(plug_in(first, second, points) >= 0)


def test_a_value_beats_a_definition_and_what_was_kept():
    scope = Scope(GIVENS, {n.mu1: [3, 0], n.mu2: [1, 0], n.Sigma: np.eye(2)})
    assert scope(n.Delta) == 4
    assert scope.where({n.delta: [0, 3]})(n.Delta) == 9
    assert scope.where({n.Sigma: 2 * np.eye(2)})(n.Delta) == 2
    assert scope(n.Delta) == 4


@both
def test_a_defined_density_is_scipys(arithmetic):
    points, mean = rng.normal(size=(4, 3)), rng.normal(size=3)
    scope = Scope(GIVENS, {n.mu1: mean, n.Sigma: M @ M.T, n.x: points}, arithmetic)
    law = stats.multivariate_normal(mean, M @ M.T)
    assert_close(scope(t.Log(n.p1(2 * n.x))), law.logpdf(2 * points))
    assert_close(scope(t.NormalDensity(n.x, n.mu1, n.Sigma)), law.pdf(points))


@both
@pytest.mark.parametrize(
    ("term", "expected"),
    [
        (A**-2 * A.T, np.linalg.inv(M @ M) @ M.T),
        (A**0 + t.Ones(A.shape) + t.Zero(A.shape), np.eye(3) + 1),
        (t.Trace(A) * abs(t.Det(A)) / n.p, np.trace(M) * abs(np.linalg.det(M)) / 3),
        (t.Phi(A[1, 2]), stats.norm.cdf(M[0, 1])),
        (t.Max(A[1, 1], A[2, 1]), M[:2, 0].max()),
        (t.Norm(A), np.linalg.norm(M)),
        (t.At(A * A, A, A.T), M.T @ M.T),
        (t.Sum(A, i, t.as_term(1), n.p), 3 * M),
        (t.Sum(A * A, i, t.as_term(1), t.as_term(0)), 0 * M),
        (t.Product(i + 1, i, t.as_term(1), n.p), 24),
        (t.Sum(t.Sum(i * j * A * A, j, t.as_term(2), n.p), i, t.as_term(1), n.p), 30 * M @ M),
    ],
    ids=str,
)
def test_operator(arithmetic, term, expected):
    assert_close(Scope([], {A: M}, arithmetic)(term), expected)


@both
def test_a_family_with_two_indices(arithmetic):
    cost = t.family("c(#1|#2)")
    scope = Scope([], {cost: M, j: [1, 2, 3]}, arithmetic)
    assert_close(scope(t.Sum(i * cost[j, i], i, t.as_term(1), t.as_term(3))), M @ [1, 2, 3])


@both
def test_an_integral_over_a_region_is_a_weighted_sum(arithmetic):
    measure = Measure(np.array([[1.0, 2], [3, 4], [5, 6]]), np.array([0.5, 0.25, 2]))
    values = {n.x: measure, n.p1: lambda x: x[..., 1], n.R1: lambda x: x[..., 0] > 2, n.q1: [1, 10]}
    assert_close(Scope([], values, arithmetic)(n.over(n.R1, n.q1 * n.p1(n.x))), [13, 130])


def test_high_precision_keeps_what_doubles_lose():
    assert Scope([], {}, PRECISE)((1 + t.as_term(10) ** -40 - 1) * 10**40).item() == pytest.approx(
        1, abs=1e-20
    )
    assert mp.almosteq(Scope([], {}, PRECISE)(t.as_term(1) / 3).item() * 3, 1, 1e-65)


def test_a_scatter_matrix_never_holds_its_outer_products():
    rows = rng.normal(size=(20_000, 30))
    tracemalloc.start()
    scatter = Scope(GIVENS, {n.x1: rows, n.N1: len(rows)})(n.scatter1(n.xbar1))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    np.testing.assert_allclose(scatter, np.cov(rows.T) * (len(rows) - 1), atol=1e-8)
    assert peak < 4 * rows.nbytes


@pytest.mark.parametrize(
    ("values", "term", "message"),
    [
        ({}, n.c, "neither a value nor a definition"),
        ({n.x: [1, 2], n.l: [1, 2, 3]}, n.x, "does not agree"),
        ({A: [1, 2]}, A, "too few axes"),
        ({n.x: [1, 2]}, n.x + n.x.T, "ill-formed"),
        ({n.x: [1, 2]}, t.Expectation(n.x), "no numeric value"),
        ({A: M}, A**n.half, "symmetric matrix"),
        ({n.x1: M, n.N1: 4}, n.xbar1, "only 3 members"),
        ({n.x: [1, 2]}, t.Integral(n.x, n.x), "needs a Measure"),
    ],
)
def test_what_cannot_be_evaluated_says_why(values, term, message):
    with pytest.raises(CannotEvaluate, match=message):
        Scope(GIVENS, values)(term)


@both
def test_blocks_kronecker_products_and_special_functions(arithmetic):
    x, c, points = t.vector("x", n.p), t.scalar("c"), rng.normal(size=(4, 3))
    scope = Scope([], {A: M, x: points, c: 0.5}, arithmetic)
    assert_close(scope(t.Kronecker(A, x)), [np.kron(M, point[:, None]) for point in points])
    assert_close(scope(t.Block(((A, x),))), [np.column_stack([M, point]) for point in points])
    assert_close(scope(t.Special("gamma", c) * t.Special("sin", c)), np.sqrt(np.pi) * np.sin(0.5))


@pytest.mark.parametrize("shift", [3, 0], ids=["definite", "indefinite"])
def test_a_long_batch_of_symmetric_matrices_is_inverted(shift):
    entries = np.random.default_rng(0).uniform(-0.4, 0.4, size=(300, 4, 4))
    matrices = entries + entries.mT + shift * np.eye(4)
    np.testing.assert_allclose(DOUBLE.inverse(matrices), np.linalg.inv(matrices), rtol=1e-9)
