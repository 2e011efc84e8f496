from stepcheck.derivation import Derivation
from stepcheck.terms import (
    ChiSquare,
    Count,
    Define,
    Distributed,
    Expectation,
    ForAll,
    Independent,
    Index,
    Normal,
    Sum,
    Variance,
    as_term,
    family,
    scalar,
)

n, i, one = Count("n"), Index("i"), as_term(1)
x, mu, v, mean, Q = family("x_{#1}"), scalar(r"\mu"), scalar("v"), scalar(r"\bar{x}"), scalar("Q")

derivation = Derivation(
    "sample_variance",
    givens=[
        v > 0,
        n >= 2,
        ForAll(Distributed(x[i], Normal(mu, v)), i, one, n),
        Independent((x,)),
        Define(mean, Sum(x[i], i, one, n) / n),
        Define(Q, Sum((x[i] - mean) ** 2, i, one, n)),
    ],
)
derivation.chain(Variance(mean)).eq(v / n, "the observations are independent")
expected = derivation.chain(Expectation(Q))
expected.eq(n * v - n * Variance(mean), r"measure from $\mu$").eq((n - 1) * v, "the variance of the mean")
derivation.claim(Distributed(Q / v, ChiSquare(n - 1)), "the deviations span $n - 1$ dimensions")
