"""Both judges trust the records of the named laws, so each is held against `scipy.stats`."""

import numpy as np
import pytest
from scipy import stats

from stepcheck import terms as t
from tests.soundness.reference import Reference

a, b, x = map(t.scalar, "abx")
SCALAR_LAWS = [
    (t.Bernoulli(a), (0.3,), stats.bernoulli(0.3)),
    (t.Binomial(a, b), (7, 0.3), stats.binom(7, 0.3)),
    (t.Poisson(a), (2.5,), stats.poisson(2.5)),
    (t.Geometric(a), (0.6,), stats.geom(0.6)),
    (t.NegativeBinomial(a, b), (3, 0.4), stats.nbinom(3, 0.4)),
    (t.Laplace(a, b), (-1, 2.5), stats.laplace(-1, 2.5)),
    (t.LogNormal(a, b), (0.2, 0.25), stats.lognorm(0.5, scale=np.exp(0.2))),
    (t.Uniform(a, b), (-1, 2.5), stats.uniform(-1, 3.5)),
    (t.Exponential(a), (2.5,), stats.expon(scale=0.4)),
    (t.Gamma(a, b), (1.7, 2.5), stats.gamma(1.7, scale=0.4)),
    (t.InverseGamma(a, b), (6.5, 2.5), stats.invgamma(6.5, scale=2.5)),
    (t.Beta(a, b), (1.7, 2.5), stats.beta(1.7, 2.5)),
    (t.ChiSquare(a), (5,), stats.chi2(5)),
    (t.StudentT(a), (6.5,), stats.t(6.5)),
    (t.FisherF(a, b), (3, 11), stats.f(3, 11)),
]
each_scalar_law = pytest.mark.parametrize(
    ("law", "parameters", "known"), SCALAR_LAWS, ids=[law.name for law, _, _ in SCALAR_LAWS]
)

v, w, X = t.vector("v", 3), t.vector("w", 3), t.matrix("X", 3, 3)
S, M, Y, U = t.matrix("S", 3, 3), t.matrix("M", 2, 3), t.matrix("Y", 2, 3), t.matrix("U", 2, 2)
SHARES, SPREAD = np.array([0.2, 0.3, 0.5]), np.array([[2, 1, 0], [1, 3, -1], [0, -1, 1.5]])
MEAN, AMONG_ROWS = np.arange(6.0).reshape(2, 3), np.array([[1, 0.4], [0.4, 2]])
ARRAY_LAWS = [
    (t.Normal(w, S), v, {w: SHARES, S: SPREAD}, stats.multivariate_normal(SHARES, SPREAD)),
    (t.Multinomial(a, w), v, {a: 6, w: SHARES}, stats.multinomial(6, SHARES)),
    (t.Dirichlet(w), v, {w: 7 * SHARES}, stats.dirichlet(7 * SHARES)),
    (t.Wishart(a, S), X, {a: 5.5, S: SPREAD}, stats.wishart(5.5, SPREAD)),
    (t.InverseWishart(a, S), X, {a: 5.5, S: SPREAD}, stats.invwishart(5.5, SPREAD)),
    (
        t.MatrixNormal(M, U, S),
        Y,
        {M: MEAN, U: AMONG_ROWS, S: SPREAD},
        stats.matrix_normal(MEAN, AMONG_ROWS, SPREAD),
    ),
]


def at(values):
    columns = {name: np.reshape(value, (len(np.atleast_1d(value)), -1)) for name, value in values.items()}
    return Reference({name: 1.0 * value for name, value in columns.items()})


def density(known, point):
    return known.pmf(point) if hasattr(known, "pmf") else known.pdf(point)


def test_every_law_is_tested():
    assert {type(case[0]) for case in SCALAR_LAWS + ARRAY_LAWS} == set(t.LAWS)


@each_scalar_law
def test_the_density_moments_and_support_of_a_number(law, parameters, known):
    values = dict(zip((a, b), parameters, strict=False))
    assert law.is_discrete == hasattr(known.dist, "pmf")
    assert all(map(at(values).holds, law.constraints()))
    for point in known.ppf([0.05, 0.5, 0.95]):
        assert at({**values, x: point}).scalar(law.density(x)) == pytest.approx(density(known, point))
    for order in range(1, 5):
        assert at(values).scalar(law.moment(order)) == pytest.approx(known.moment(order))
    ends = [np.inf if end is None else abs(at(values).scalar(end)) for end in law.ends]
    assert ends == list(np.abs(known.support()))


@pytest.mark.parametrize("size", [0.9, 1.1, 1.9, 2.1, 3.9, 4.1])
def test_a_moment_exists_just_where_it_is_finite(size):
    heavy = {
        t.StudentT(a): stats.t(size),
        t.InverseGamma(a, b): stats.invgamma(size),
        t.FisherF(b, a): stats.f(1, size),
    }
    for law, known in heavy.items():
        for order, value in ((1, known.mean()), (2, known.var())):
            assert all(map(at({a: size, b: 1}).holds, law.moment_exists(order))) == np.isfinite(value)


@each_scalar_law
def test_the_laws_of_a_multiple_a_reciprocal_and_a_sum(law, parameters, known):
    values, point = dict(zip((a, b), parameters, strict=False)), known.median()

    def of(other, place):
        return at({**values, x: place}).scalar(other.density(x))

    assert of(law.widest, point) == pytest.approx(density(known, point))
    if (tripled := law.scaled(t.as_term(3))) is not None:
        assert 3 * of(tripled, 3 * point) == pytest.approx(known.pdf(point))
    if law.reciprocal is not None:
        assert of(law.reciprocal, 1 / point) == pytest.approx(known.pdf(point) * point**2)
    if (generating := law.exponential_moment(t.as_term(1))) is not None:
        assert at(values).scalar(generating) == pytest.approx(known.expect(np.exp))
    if law.adds:
        doubled = type(law)(2 * a, *law.parameters[1:])
        third = 2 * known.moment(3) + 6 * known.moment(2) * known.mean()
        assert at(values).scalar(doubled.moment(3)) == pytest.approx(third)


@pytest.mark.parametrize(
    ("law", "name", "values", "known"), ARRAY_LAWS, ids=[case[0].name for case in ARRAY_LAWS]
)
def test_the_density_and_mean_of_an_array(law, name, values, known):
    point = np.squeeze(known.rvs(random_state=1))
    assert at({**values, name: point}).scalar(law.density(name)) == pytest.approx(density(known, point))
    mean = known.mean() if callable(known.mean) else known.mean
    assert np.squeeze(at(values)(law.mean)) == pytest.approx(mean)
    if law.first_moments is not None:
        assert at(values)(law.first_moments.covariance) == pytest.approx(known.cov())
    if law.reciprocal is not None:
        there = at({**values, name: np.linalg.inv(point)}).scalar(law.reciprocal.density(name))
        assert there == pytest.approx(known.pdf(point) * np.linalg.det(point) ** (len(point) + 1))
