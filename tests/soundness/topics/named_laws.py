"""Means under the named distributions, and their densities."""

from stepcheck import terms as t
from stepcheck.terms import Exp, NamedDensity, equal
from stepcheck.terms import Expectation as E
from stepcheck.terms import Probability as P
from stepcheck.terms import Variance as Var
from tests.soundness import generating as g
from tests.soundness.generating import ONE, SCALAR, number
from tests.soundness.laws import a, half, zero

# Names of their own, so that these givens bear on no other topic's claims.
J, L, r = t.scalar("J"), t.scalar("L"), t.scalar("r")
two, three, nine = map(number, (2, 3, 9))
LAWS = [
    t.Bernoulli(r),
    t.Binomial(three, r),
    t.Binomial(nine, half),
    t.Poisson(r),
    t.Uniform(-ONE, r),
    t.Uniform(zero, two),
    t.Exponential(r),
    t.Gamma(three, r),
    t.InverseGamma(nine, r),
    t.Beta(two, r),
    t.StudentT(nine),
    t.StudentT(r),
    t.FisherF(three, nine),
    t.Geometric(half),
    t.NegativeBinomial(three, r),
    t.Laplace(ONE, r),
    t.LogNormal(zero, r),
    t.Normal(r, two),
]


def has(name, law):
    return t.Distributed(name, law)


GIVENS = [
    [[has(J, law)] for law in LAWS],
    [
        [t.Random(L)],
        [has(L, t.Poisson(r))],
        [has(L, t.Gamma(two, r)), t.Independent((J, L))],
        [has(L, t.Poisson(r)), t.Independent((J, L))],
        [has(L, t.StudentT(nine)), t.Independent((J, L))],
        [t.Distributed(L, t.Poisson(J**2 + 1), (J,))],
        [t.Distributed(L, t.Normal(J, J**2), (J,))],
    ],
]

VALID = [
    (Var(a * J + 1), a**2 * (E(J**2) - E(J) ** 2)),
    (E((J + L) ** 2), E(J**2) + 2 * E(J * L) + E(L**2)),
    (NamedDensity(a**2, t.Exponential(two)), 2 * Exp(-(2 * a**2))),
    (NamedDensity(a**2, t.Gamma(ONE, three)), NamedDensity(a**2, t.Exponential(three))),
]

TEMPTING = [
    (Var(J), E(J)),
    (E(J**2), E(J)),
    (E(J**3), zero),
    (E(J * L), E(J) * E(L)),
    (Var(L), E(L)),
    (P(equal(J, 1)), r),
    (P(J > 1), Exp(-r)),
    (P(J > 2), half**2),
    (E(abs(J)), E(J)),
    (E(abs(J - 1)), r),
    (E(Exp(-J)), Exp(r * (Exp(-ONE) - 1))),
    (P(J >= 1), 1 - P(equal(J, 0))),
    (P(J < half), ONE / 4),
    (E(Exp(a * J)), 1 - r + r * Exp(a)),
    (NamedDensity(a, t.Uniform(zero, two)), half),
]

BOUNDS = [J >= 0, J <= 1, J * L >= 0, E(J**2) >= E(J)]

RESULTS = [
    t.Poisson(2 * r),
    t.Gamma(three, r / 2),
    t.Gamma(number(5), r),
    t.Gamma(nine, r),
    t.Exponential(r / 2),
    t.InverseGamma(three, r),
    t.Uniform(zero, number(4)),
    t.FisherF(ONE, nine),
    t.FisherF(nine, three),
]
STATEMENTS = [
    has(subject, law) for subject in (J, 2 * J, a * J, J + L, J + 1, 1 / J, J**2) for law in LAWS + RESULTS
]
normal, apart = has(J, t.Normal(zero, ONE)), t.Independent((J, L))

pair, counts, shares = t.vector("K", 2), t.vector("M", 2), t.vector("h", 2)
isotropic = has(pair, t.Normal(t.Zero(pair.shape), t.identity(2)))
TRAPS = [
    (isotropic, has(pair[1] / t.Sqrt(pair.T * pair / 2), t.StudentT(two))),
    (isotropic, has(pair[1] ** 2 / (pair.T * pair / 2), t.FisherF(ONE, two))),
    (normal, has(L, t.Normal(zero, ONE)), has(J**2 / L**2, t.FisherF(ONE, ONE))),
    (
        normal,
        has(L, t.ChiSquare(nine)),
        equal(t.Covariance(J**2, L), 0),
        has(9 * J**2 / L, t.FisherF(ONE, nine)),
    ),
    (has(counts, t.Multinomial(three, shares)), equal(Var(counts), 3 * t.Diagonal(shares))),
    (has(counts, t.Multinomial(three, shares)), equal(E((counts[1] - 3 * shares[1]) ** 3), 0)),
    (has(J, t.Geometric(r)), equal(P(equal(J, 0)), r / (1 - r))),
    (has(J, t.Geometric(r)), equal(E(Exp(J)), r * Exp(ONE) / (1 - (1 - r) * Exp(ONE)))),
    (has(J, t.Normal(r, ONE)), equal(E(abs(J)), t.Sqrt(2 / t.Pi()))),
    (normal, equal(E(1 / J), 0)),
    (has(J, t.StudentT(g.n)), J >= 0),
    (has(J, t.StudentT(ONE)), equal(E(J), 0)),
    (has(J, t.StudentT(nine)), equal(E(J), 9)),
    (has(J, t.StudentT(r)), Var(J) > 1),
    (has(J, t.Poisson(r)), J > 0),
    (has(J, t.Poisson(r)), equal(P(equal(J, half)), NamedDensity(half, t.Poisson(r)))),
    (has(J, t.Binomial(two, r)), equal(J**2, J)),
    (has(J, t.Binomial(two, r)), equal(P(J > 3), -ONE)),
    (has(J, t.Uniform(zero, ONE)), equal(P(J > 2), -ONE)),
    (has(J, t.Exponential(r)), equal(P(J > g.a), Exp(-(r * g.a)))),
    (has(J, t.Exponential(r)), equal(E(Exp(g.a * J)), r / (r - g.a))),
    (has(J, t.Gamma(g.a, r)), equal(E(1 / J), r / (g.a - 1))),
    (has(J, t.Poisson(r)), has(L, t.Poisson(r)), equal(E(J * L), r**2)),
    (has(J, t.Poisson(r)), has(2 * J, t.Poisson(2 * r))),
    (has(J, t.Gamma(two, r)), has(2 * J, t.Gamma(two, 2 * r))),
    (has(J, t.Uniform(zero, ONE)), has(g.a * J, t.Uniform(zero, g.a))),
    (has(J, t.Poisson(r)), has(J + J, t.Poisson(2 * r))),
    (has(J, t.Poisson(r)), has(L, t.Poisson(r)), has(J + L, t.Poisson(2 * r))),
    (has(J, t.Gamma(two, r)), has(L, t.Gamma(two, ONE)), apart, has(J + L, t.Gamma(number(4), r))),
    (has(J, t.Bernoulli(r)), has(L, t.Bernoulli(half)), apart, has(J + L, t.Binomial(two, r))),
    (has(J, t.StudentT(nine)), has(J**2, t.FisherF(nine, ONE))),
    (normal, has(L, t.ChiSquare(nine)), has(J / t.Sqrt(L / 9), t.StudentT(nine))),
    (normal, has(L, t.ChiSquare(nine)), apart, has(J / t.Sqrt(L), t.StudentT(nine))),
    (normal, has(L, t.ChiSquare(nine)), apart, has((J + 1) / t.Sqrt(L / 9), t.StudentT(nine))),
    (normal, has(L, t.ChiSquare(nine)), apart, has(t.Sqrt(J**2) / t.Sqrt(L / 9), t.StudentT(nine))),
    (equal(NamedDensity(g.a, t.Uniform(zero, two)), half),),
    (equal(t.Integral(NamedDensity(g.s, t.Uniform(zero, ONE)), g.s, t.Between(g.s, zero, two)), 2),),
    (equal(NamedDensity(g.a, t.Beta(g.b, g.c)), NamedDensity(g.a, t.Beta(g.c, g.b))),),
]


def terms(maker, shape, part):
    options = [lambda: E(part(SCALAR, J, L) * part(shape, J))]
    if shape == SCALAR:
        options += [
            lambda: Var(part(SCALAR, J, L)),
            lambda: P(J > maker.choice((zero, half, ONE, two))),
            lambda: NamedDensity(part(), maker.choice(LAWS)),
        ]
    return options
