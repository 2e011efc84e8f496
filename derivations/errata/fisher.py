"""Fisher's criterion: lines 300–355 and 443–477, and the shorter notes.

The longer notes write d both for the coefficient l and for the difference of the means.
"""

from derivations import notation
from derivations.errata.entries import SQUARE_OF_THE_MEAN, error, slip
from derivations.notation import N1, N2, S, Sigma, c, d, half, l, lam, mu1, mu2, outer, p, x, xbar1, xbar2
from stepcheck import terms as t

X, W = t.vector("X", p), Sigma.inv
Q, phi, v = t.scalar("Q"), t.scalar(r"\phi"), t.scalar("v")
two, deviation = t.as_term(2), X.T - t.Expectation(X.T)


def side_by_side(*factors: t.Term) -> t.Term:
    """A product with no brackets, whether or not its shapes fit."""
    return t.Mul(factors)


numerator = side_by_side(l.T, d, d.T, l)
POPULATIONS = [t.definite(Sigma), t.Define(d, mu1 - mu2)]
RANDOM = [t.definite(Sigma), t.Distributed(X, t.Moments(mu1, Sigma))]
mean_square = t.Expectation((deviation * d) ** 2)
stationary = t.equal(side_by_side(d, d.T, l), lam * Sigma * l)

# The shorter notes write the populations' numbers as subscripts.
first, second = t.vector(r"\mu_1", p), t.vector(r"\mu_2", p)
gap = first - second
criterion = (l.T * first - l.T * second) ** 2 / (l.T * Sigma * l)

FISHER_LAGRANGE = [
    slip(
        307,
        "The coefficient $l$ is copied as $d$, which below is also the difference of the means.",
        written=t.equal(l.T * X, X.T * d),
        corrected=t.equal(l.T * X, X.T * l),
        givens=[],
        check=307,
    ),
    slip(
        "312–333",
        "With $d$ for both vectors, the criterion no longer depends on $l$. Here is line 329.",
        written=t.equal(Q, side_by_side(d.T, d, d.T, d) / (d.T * Sigma * d)),
        corrected=t.equal(Q, numerator / (l.T * Sigma * l)),
        givens=[*POPULATIONS, t.Define(Q, (l.T * d) ** 2 / (l.T * Sigma * l))],
        check="the lines agree with one another once $d$ is the difference of the means, as line 314 says",
    ),
    slip(
        321,
        SQUARE_OF_THE_MEAN,
        written=t.equal(t.Variance(X.T * d), t.Expectation(deviation * d) ** 2),
        corrected=t.equal(t.Variance(X.T * d), mean_square),
        givens=RANDOM,
        check="many authors write the mean of a square in this way, so it is read as that",
    ),
    error(
        322,
        r"Row times column is the scalar whose mean is $\operatorname{tr}\Sigma$. The covariance matrix "
        r"is column times row.",
        written=t.equal(mean_square, d.T * t.Expectation(outer(deviation)) * d),
        corrected=t.equal(mean_square, d.T * t.Expectation(deviation.T * deviation) * d),
        givens=RANDOM,
        check=322,
    ),
    slip(
        "339–343",
        "The letter $d$ stands for both vectors, and a transpose has moved.",
        written=t.equal(t.Gradient(phi, d), side_by_side(two, d.T, d.T, d) - 2 * lam * Sigma * d),
        corrected=t.equal(t.Gradient(phi, l), side_by_side(two, d, d.T, l) - 2 * lam * Sigma * l),
        givens=[t.definite(Sigma), t.Define(phi, numerator - lam * (l.T * Sigma * l - c))],
        check=339,
    ),
    slip(
        "345–349",
        r"With $d$ for both vectors, the solution says that $d$ is an eigenvector of $\Sigma$.",
        written=t.equal(d, v / lam * W * d),
        corrected=t.equal(l, v / lam * W * d),
        givens=[t.definite(Sigma), t.Define(v, d.T * l), t.unequal(lam, 0), stationary],
        check=345,
    ),
    slip(
        "349–353",
        "The coefficient $l$ is again copied as $d$.",
        written=t.equal(x.T * d, x.T * W * d),
        corrected=t.equal(x.T * l, x.T * W * d),
        givens=[t.definite(Sigma), t.Define(l, W * d)],
        check=353,
    ),
    error(
        355,
        "A factor of one half appears. The direction is unchanged, but the line differs from the one above.",
        written=t.equal(x.T * W * d, x.T * W * (half * (mu1 - mu2))),
        corrected=t.equal(x.T * W * d, x.T * W * (mu1 - mu2)),
        givens=POPULATIONS,
        check=355,
    ),
    error(
        "47–53",
        r"The square is put on the vector $\mu_1 - \mu_2$. It belongs on the scalar $l'(\mu_1 - \mu_2)$.",
        written=t.equal(criterion, l.T * gap**2 / (l.T * Sigma * l)),
        corrected=t.equal(criterion, (l.T * gap) ** 2 / (l.T * Sigma * l)),
        givens=[t.definite(Sigma)],
        check=47,
        file=notation.SHORT_NOTES,
    ),
    error(
        57,
        "The difference of the means is transposed, so the product does not exist.",
        written=t.equal(l, W * gap.T),
        corrected=t.equal(l, W * gap),
        givens=[t.definite(Sigma), t.equal(Sigma * l, gap)],
        check=57,
        file=notation.SHORT_NOTES,
    ),
    error(
        61,
        "The factors are in the wrong order, which makes a matrix of a scalar.",
        written=t.equal(l.T * X, side_by_side(W, gap.T, X)),
        corrected=t.equal(l.T * X, gap.T * W * X),
        givens=[t.definite(Sigma), t.Define(l, W * gap)],
        check=61,
        file=notation.SHORT_NOTES,
    ),
]

mu_i = t.vector(r"\mu_i", p)

NEARER_MEAN = [
    error(
        65,
        r"The factors are in the wrong order, and the random vector outlives its expectation. Here $X$ "
        r"is from $\pi_i$.",
        written=t.equal(t.Expectation(side_by_side(W, gap.T, X)), side_by_side(W, gap.T, X, mu_i)),
        corrected=t.equal(t.Expectation(gap.T * W * X), gap.T * W * mu_i),
        givens=[t.definite(Sigma), t.Distributed(X, t.Moments(mu_i, Sigma))],
        check=65,
        file=notation.SHORT_NOTES,
    )
]

A, mu, weight = t.scalar("A"), t.scalar(r"\mu"), N1 * N2 / (N1 + N2)
ybar1, ybar2 = t.scalar(r"\bar{y}^{(1)}"), t.scalar(r"\bar{y}^{(2)}")
between = weight * (ybar1 - ybar2) ** 2
AT_THE_MAXIMUM = [t.definite(S), t.unequal(lam, 0), t.equal(side_by_side(d, d.T, l), lam * S * l)]

SAMPLE_FISHER = [
    slip(
        445,
        "The denominator is missing, and the criterion $Q$ has the name of its equation, $A$.",
        written=t.equal(A, between),
        corrected=t.equal(Q, between / (l.T * S * l)),
        givens=[t.definite(S), t.Define(Q, weight * ((ybar1 - ybar2) ** 2 / (l.T * S * l))), t.Define(A, Q)],
        check="$A$ is a new letter, so the line is a definition",
    ),
    slip(
        "447–461",
        "The letter $d$ stands for both vectors, and every factor is transposed. Here is line 447.",
        written=t.equal(Q, weight * (side_by_side(d.T, d.T, d.T, d.T) / (d.T * S * d))),
        corrected=t.equal(Q, weight * (numerator / (l.T * S * l))),
        givens=[t.definite(S), t.Define(Q, weight * (l.T * d) ** 2 / (l.T * S * l))],
        check=447,
    ),
    slip(
        449,
        "The difference of the means is transposed, so it is no longer a column.",
        written=t.equal(d, (xbar1 - xbar2).T),
        corrected=t.equal(d, xbar1 - xbar2),
        givens=[t.Define(d, xbar1 - xbar2)],
        check=449,
    ),
    slip(
        457,
        "With $d$ for both vectors, the equation for the stationary point has no $l$ in it.",
        written=t.equal(d, lam * S * d / (d.T * d)),
        corrected=t.equal(d, lam * S * l / (d.T * l)),
        givens=AT_THE_MAXIMUM,
        check=457,
    ),
    error(
        "463–467",
        "In solving for $l$, the inverse of $S$ is lost. The line is wrong even with $l$ on the left.",
        written=t.equal(d, mu / lam * S * d),
        corrected=t.equal(l, mu / lam * S.inv * d),
        givens=[*AT_THE_MAXIMUM, t.Define(mu, d.T * l)],
        check="the lines are conditions on an unknown, and the equation that they rest on is ill-formed",
    ),
]
