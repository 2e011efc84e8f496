"""Monte Carlo from a step's givens alone: true steps pass, and an error planted in each is rejected."""

import numpy as np
import pytest
from scipy import stats

from numeric.evaluation import Scope
from numeric.step_simulation import ClaimedStep, laws, simulate_steps
from stepcheck import terms as t
from stepcheck.terms import Covariance, Distributed, Normal, Probability, Trace, Variance, definite, equal
from stepcheck.terms import Expectation as E

p, N, i, j, one = t.Count("p"), t.Count("N"), t.Index("i"), t.Index("j"), t.as_term(1)
x, y, mu, b = (t.vector(name, p) for name in ("x", "y", r"\mu", "b"))
A, C, S, W = (t.matrix(name, p, p) for name in "ACSW")
X, Y, Z, a, c, r = map(t.scalar, "XYZacr")
rows, draws = t.family("x_{#1}", p), t.family("X_{#1}")
zero, standard = t.Zero(x.shape), Normal(t.as_term(0), one)


def total(body):
    return t.Sum(body, i, one, N)


def sample(family, law):
    return [t.ForAll(Distributed(family[i], law), i, one, N), t.Independent((family,))]


NORMAL = [definite(S), Distributed(x, Normal(mu, S))]
SAMPLE = [definite(S), N >= 2, *sample(rows, Normal(mu, S))]
mean = total(rows[i]) / N
scatter = t.Sum((rows[j] - mean) * (rows[j] - mean).T, j, one, N)
scalar_mean = total(draws[i]) / N
spread = t.Sqrt(t.Sum((draws[j] - scalar_mean) ** 2, j, one, N) / (N - 1))
centred, studentised = (x - mu).T * S.inv * (x - mu), t.Sqrt(N) * (scalar_mean - a) / spread
HIERARCHY = [a > 0, r > 0, Distributed(Y, t.Gamma(a, r)), Distributed(X, t.Poisson(Y), (Y,))]
MIXTURE = [
    Distributed(Z, t.Bernoulli(one / 4)),
    Distributed(X, Normal(a, one), (equal(Z, 1),)),
    Distributed(X, standard, (equal(Z, 0),)),
    t.unequal(a, 0),
]
CORRELATED = [definite(S), Distributed(x, t.Moments(mu, 9 * S)), Distributed(y, t.Moments(b, 9 * S))]

# The givens, a way to state a claim about a value, the right value, and a wrong one.
CASES = {
    "mean of a form": (
        NORMAL,
        lambda v: equal(E(x.T * A * x), v),
        Trace(A * S) + mu.T * A * mu,
        mu.T * A * mu,
    ),
    "a matrix of moments": (NORMAL, lambda v: equal(Variance(A * x), v), A * S * A.T, A.T * S * A),
    "a fourth moment": (NORMAL, lambda v: equal(Variance(centred), v), 2 * p, p),
    "a square of a mean of 0": (NORMAL, lambda v: equal((b.T * E(x - mu)) ** 2, v), 0, 1),
    "the norm of a mean of 0": (NORMAL, lambda v: equal(t.Norm(E(x - mu)), v), 0, 1),
    "an inequality": (NORMAL, lambda v: E(x.T * x) >= v, mu.T * mu + Trace(S), mu.T * mu + 2 * Trace(S)),
    "an order of matrices": (NORMAL, lambda v: t.semidefinite(E(x * x.T) - v), S, 2 * S + mu * mu.T),
    "a probability": (
        [r > 0, Distributed(X, Normal(a, r))],
        lambda v: equal(Probability(a + 1 > X), v),
        t.Phi(1 / t.Sqrt(r)),
        t.Phi(1 / r),
    ),
    "a normal law": (NORMAL, lambda v: Distributed(A * x, Normal(A * mu, v)), A * S * A.T, A * A.T),
    "a chi-square law": (NORMAL, lambda v: Distributed(centred, t.ChiSquare(v)), p, p + 1),
    "any law's moments": (NORMAL, lambda v: Distributed(2 * x, t.Moments(2 * mu, v)), 4 * S, 2 * S),
    "a sample's scatter": (SAMPLE, lambda v: equal(E(scatter), v), (N - 1) * S, N * S),
    "a Wishart law": (SAMPLE, lambda v: Distributed(scatter, t.Wishart(v, S)), N - 1, N),
    "Student's law": (
        [r > 0, N >= 2, *sample(draws, Normal(a, r))],
        lambda v: Distributed(studentised, t.StudentT(v)),
        N - 1,
        N,
    ),
    "a discrete law": (
        [a > 0, a < 1, *sample(draws, t.Bernoulli(a))],
        lambda v: Distributed(N * scalar_mean, t.Binomial(N, v)),
        a,
        a**2,
    ),
    "heavy tails": ([a > 2, Distributed(X, t.StudentT(a))], lambda v: equal(Variance(X), v), a / (a - 2), 1),
    "an exponential": (
        [Distributed(X, Normal(a, one / 4))],
        lambda v: equal(E(t.Exp(X)), t.Exp(v)),
        a + one / 8,
        a,
    ),
    "a hierarchy": (HIERARCHY, lambda v: equal(Variance(X), v), a / r + a / r**2, a / r),
    "given a name": (HIERARCHY, lambda v: equal(E(X**2, (Y,)), v), Y + Y**2, Y**2),
    "the tower law": (HIERARCHY, lambda v: equal(E(E(X, (Y,))), v), E(X), 2 * E(X)),
    "a conditional mean's variance": (
        HIERARCHY,
        lambda v: equal(Variance(E(X, (Y,))), v),
        a / r**2,
        Variance(X),
    ),
    "a conditional mean's square": (HIERARCHY, lambda v: equal(E(E(X, (Y,)) ** 2), v), E(Y**2), E(X**2)),
    "total variance": (
        HIERARCHY,
        lambda v: equal(Variance(X), E(Variance(X, (Y,))) + v),
        Variance(E(X, (Y,))),
        0,
    ),
    "a root of a matrix": (
        NORMAL,
        lambda v: Distributed(v * (x - mu), Normal(zero, t.identity(p))),
        S ** -(one / 2),
        S.inv,
    ),
    "given an event": (
        [r > 0, Distributed(X, t.Exponential(r))],
        lambda v: equal(E(X, (1 / r < X,)), v),
        2 / r,
        1 / r,
    ),
    "a mixture": (MIXTURE, lambda v: equal(E(X), v), a / 4, a / 2),
    "moments as equations": (
        [t.Random(X), equal(E(X), a), equal(Variance(X), r), r > 0],
        lambda v: equal(E(X**2), v),
        r + a**2,
        a**2,
    ),
    "a covariance": (
        [*CORRELATED, equal(Covariance(x, y), C)],
        lambda v: equal(Variance(x + y), v),
        18 * S + C + C.T,
        18 * S,
    ),
    "a model equation": (
        [definite(S), Distributed(x, Normal(zero, S)), t.Random(y), equal(y, A * b + x)],
        lambda v: equal(E(y), v),
        A * b,
        b,
    ),
    "no normality": ([Distributed(X, t.Moments(a, one))], lambda v: E((X - a) ** 4) >= v, 1, 3),
    "a family with no law": (
        [t.Random(draws)],
        lambda v: equal(E(total(draws[i])), v * total(E(draws[i]))),
        1,
        N,
    ),
    "one member": (SAMPLE, lambda v: equal(Covariance(rows[i], mean), v), S / N, S),
}


def simulated(claim, givens, **options):
    return simulate_steps([ClaimedStep("the step", claim, tuple(givens))], **{"samples": 20_000} | options)


@pytest.mark.parametrize(("givens", "stated", "right", "wrong"), CASES.values(), ids=CASES)
def test_the_right_value_passes_and_the_wrong_one_is_rejected(givens, stated, right, wrong):
    found = simulated(stated(t.as_term(right)), givens)
    assert not found.unsimulated
    assert len(found.checks) >= 3
    assert all(check.passed for check in found.checks)
    assert not all(
        check.passed for check in simulated(stated(t.as_term(wrong)), givens, samples=100_000).checks
    )


def test_p_values_keep_their_level():
    p_values = [
        check.p_value
        for seed in (1, 2)
        for givens, stated, right, _ in CASES.values()
        for check in simulated(stated(t.as_term(right)), givens, seed=seed, samples=2000).checks
    ]
    assert len(p_values) > 120
    assert sum(value <= 0.1 for value in p_values) <= stats.binom.isf(1e-3, len(p_values), 0.1)
    assert min(p_values) > 1e-5


def test_the_seed_and_the_samples_decide_the_result():
    def first(**options):
        return simulated(equal(E(b.T * x), b.T * mu), NORMAL, **options).checks[0]

    assert first() == first() != first(seed=1)
    few, many = first(samples=3000), first(samples=300_000)
    assert (few.samples, many.samples) == (3000, 300_000)
    assert few.standard_error / many.standard_error == pytest.approx(10, rel=0.4)


def test_a_step_with_nothing_about_chance_is_passed_over():
    found = simulated(equal((A * x).T, x.T * A.T), NORMAL)
    assert found.checks == found.unsimulated == ()


@pytest.mark.parametrize(
    ("claim", "givens", "reason"),
    [
        (equal(E(t.Exp(X)), t.Exp(t.as_term(18))), [Distributed(X, Normal(0 * one, 36 * one))], "too skewed"),
        (equal(E(t.Indicator(X > 5)), t.Phi(-5 * one)), [Distributed(X, standard)], "rare event"),
        (equal(E(t.Exp(-E(X, (Y,)))), E(t.Exp(-Y))), HIERARCHY, "not a polynomial"),
        (equal(E(Y, (X,)), (a + X) / (r + 1)), HIERARCHY, "drawn after another"),
        (equal(E(X**4), 9), [Distributed(X, t.Moments(a, one)), equal(E(X**4), 9)], "no law was found"),
        (equal(E(X), a), [Distributed(Y, standard), t.Define(X, Y + E(X))], "circular"),
        (equal(E(t.Gradient(a * X, a)), 0), [Distributed(X, standard)], "from draws"),
        (equal(E(t.Function("f")(X)), a), [Distributed(X, standard)], "has no definition"),
        (equal(E(t.vector("v", 900)), 0), [t.Random(t.vector("v", 900))], "too large|no value"),
    ],
)
def test_what_cannot_be_simulated_says_why_and_accuses_nobody(claim, givens, reason):
    found = simulated(claim, givens)
    assert not found.checks
    assert any(words in found.unsimulated[0][1] for words in reason.split("|"))


VALUES = {"chance": 0.3, "trials": 5, "lower": 1, "degrees": 12, "below": 14, "order": 6, "spread": 0.25}
SPREAD = [[2, 1], [1, 3]]


@pytest.mark.parametrize("kind", t.LAWS, ids=lambda kind: kind.__name__)
def test_each_named_law_is_drawn_with_its_stated_moments(kind):
    shaped = {"chances": (b, [0.3, 0.7]), "weights": (b, [2, 5]), "mean": (mu, [1, -2])}
    shaped |= dict.fromkeys(("covariance", "rows"), (S, SPREAD)) | {"columns": (r, 2)}
    if kind in (t.Wishart, t.InverseWishart):
        shaped["scale"] = (S, SPREAD)
    fields = [shaped.get(name, (t.scalar(name), VALUES.get(name, 2.5))) for name in kind.__match_args__]
    law, scope = kind(*(name for name, _ in fields)), Scope((), dict(fields))
    drawn = laws.draw(law, scope, np.random.default_rng(0), (40_000,))
    assert drawn.mean(axis=0) == pytest.approx(
        scope.matrices(law.mean), abs=5 * drawn.std(axis=0).max() / 200
    )
    if hasattr(law, "covariance"):
        assert np.cov(drawn[..., 0].T) == pytest.approx(scope(law.covariance), rel=0.12)
