"""The notes' notation. A name in capitals is a given, a list of them, or a side condition in words.

The notes use some letters for several things at once. Here Δ is the squared Mahalanobis distance (their α),
l is Fisher's coefficient (their d), and C is the scatter within the samples.
"""

from fractions import Fraction

from stepcheck.terms import (
    Count,
    Define,
    Det,
    Distributed,
    Exp,
    ForAll,
    ForEvery,
    Function,
    Independent,
    Index,
    Indicator,
    Integral,
    Log,
    Normal,
    Phi,
    Pi,
    Region,
    Sqrt,
    Statement,
    Sum,
    Term,
    as_term,
    definite,
    equal,
    family,
    matrix,
    scalar,
    vector,
)

LONG_NOTES, SHORT_NOTES = "classification.md", "discriminant-analysis.md"
NOT_IN_THE_NOTES = "An addition: the notes do not derive it."

one, half = as_term(1), as_term(Fraction(1, 2))
two_pi = as_term(2) * Pi()
p = Count("p")
x = vector("x", p)


def form(v: Term, A: Term) -> Term:
    """The quadratic form v'A⁻¹v."""
    return v.T * A.inv * v


def notes(lines: int | str, file: str = LONG_NOTES) -> str:
    """A place in the notes."""
    return f"{file}, {'line' if isinstance(lines, int) else 'lines'} {lines}"


def outer(v: Term) -> Term:
    return v * v.T


# Two populations with any densities, their priors, and the costs of the two mistakes.
p1, p2 = Function("p_1"), Function("p_2")
q1, q2 = scalar("q_1"), scalar("q_2")
c21, c12 = scalar("c(2|1)"), scalar("c(1|2)")
R1, R2 = Region("R_1"), Region("R_2")
R1_star, R2_star = Region("R_1^*"), Region("R_2^*")

DENSITIES = [
    ForEvery(p1(x) >= 0, x),
    ForEvery(p2(x) >= 0, x),
    equal(Integral(p1(x), x), 1),
    equal(Integral(p2(x), x), 1),
]
PRIORS = [q1 > 0, q2 > 0, equal(q1 + q2, 1)]
COSTS = [c21 > 0, c12 > 0]


def over(region: Region, integrand: Term) -> Term:
    return Integral(integrand, x, region(x))


def partition(first: Region, second: Region) -> Statement:
    """Every point lies in exactly one of the two regions."""
    return ForEvery(equal(first(x) + second(x), 1), x)


def bayes_regions(first: Term, second: Term) -> list[Statement]:
    """R1 is where `first` is at least `second`, and R2 is the rest."""
    return [Define(R1(x), Indicator(first >= second)), Define(R2(x), Indicator(first < second))]


# The conditional risks of a procedure R and of a rival R*, and their expected losses.
r1, r2 = scalar("r(1,R)"), scalar("r(2,R)")
r1_star, r2_star = scalar("r(1,R^*)"), scalar("r(2,R^*)")
L, L_star = scalar("L"), scalar("L^*")

RISKS = [Define(r1, c21 * over(R2, p1(x))), Define(r2, c12 * over(R1, p2(x)))]
RIVAL_RISKS = [Define(r1_star, c21 * over(R2_star, p1(x))), Define(r2_star, c12 * over(R1_star, p2(x)))]

# Two populations with means μ1 and μ2 and one covariance matrix.
mu1, mu2 = vector(r"\mu^{(1)}", p), vector(r"\mu^{(2)}", p)
Sigma = matrix(r"\Sigma", p, p)
delta = vector(r"\delta", p)
Delta = scalar(r"\Delta")
U = scalar("U")
c = scalar("c")
l = vector("l", p)
lam = scalar(r"\lambda")

DELTA = Define(delta, mu1 - mu2)
DISTANCE = [definite(Sigma), DELTA, Define(Delta, form(delta, Sigma))]
DISCRIMINANT = Define(U, x.T * Sigma.inv * delta - half * (mu1 + mu2).T * Sigma.inv * delta)
BAYES_CUTOFF = Define(c, Log(q2 * c12 / (q1 * c21)))
DELTA_IS_SQUARED = (
    r"$\Delta = \delta'\Sigma^{-1}\delta$ is the squared Mahalanobis distance, "
    r"which many books write $\Delta^2$."
)


def type_one(cutoff: Term) -> Term:
    """The probability that the rule U ≥ cutoff misclassifies a member of π1."""
    return Phi((cutoff - Delta / 2) / Sqrt(Delta))


def type_two(cutoff: Term) -> Term:
    return Phi(-((cutoff + Delta / 2) / Sqrt(Delta)))


def normal_density(mean: Term) -> Term:
    constant = one / (two_pi ** (p / 2) * Det(Sigma) ** half)
    return constant * Exp(-(half * (x - mean).T * Sigma.inv * (x - mean)))


NORMAL_DENSITIES = [Define(p1(x), normal_density(mu1)), Define(p2(x), normal_density(mu2))]

# A sample from each population.
N1, N2 = Count("N_1"), Count("N_2")
alpha = Index(r"\alpha")
x1, x2 = family("x_{#1}^{(1)}", p), family("x_{#1}^{(2)}", p)
xbar1, xbar2, xbar = vector(r"\bar{x}^{(1)}", p), vector(r"\bar{x}^{(2)}", p), vector(r"\bar{x}", p)
C, S = matrix("C", p, p), matrix("S", p, p)
d = vector("d", p)
n, k = scalar("n"), scalar("k")
D2 = scalar("D^2")
V = scalar("V")


def sum1(body: Term) -> Term:
    """The sum over the first sample."""
    return Sum(body, alpha, one, N1)


def sum2(body: Term) -> Term:
    """The sum over the second sample."""
    return Sum(body, alpha, one, N2)


def scatter1(centre: Term) -> Term:
    return sum1(outer(x1[alpha] - centre))


def scatter2(centre: Term) -> Term:
    return sum2(outer(x2[alpha] - centre))


SIZES = [Define(n, N1 + N2 - 2), Define(k, N1 * N2 / (N1 + N2)), n > 0]
MEANS = [Define(xbar1, sum1(x1[alpha]) / N1), Define(xbar2, sum2(x2[alpha]) / N2)]
DIFFERENCE = Define(d, xbar1 - xbar2)
POOLED_MEAN = Define(xbar, (N1 * xbar1 + N2 * xbar2) / (N1 + N2))
WITHIN_SCATTER = Define(C, scatter1(xbar1) + scatter2(xbar2))
POOLED_COVARIANCE = Define(S, C / n)
SAMPLES = [*MEANS, WITHIN_SCATTER, POOLED_COVARIANCE]

NORMAL_SAMPLES = [
    definite(Sigma),
    ForAll(Distributed(x1[alpha], Normal(mu1, Sigma)), alpha, one, N1),
    ForAll(Distributed(x2[alpha], Normal(mu2, Sigma)), alpha, one, N2),
    Independent((x1, x2)),
]

# Once the sums are done, a step holds for any two means and any positive definite S.
SAMPLE_DISTANCE = [definite(S), Define(D2, form(d, S))]
PLUG_IN = Define(V, x.T * S.inv * d - half * (xbar1 + xbar2).T * S.inv * d)
D_IS_SQUARED = "$D^2 = d'S^{-1}d$ is the squared Mahalanobis distance between the sample means."
S_IS_INVERTIBLE = (
    r"$S^{-1}$ and $C^{-1}$ need $N_1 + N_2 - 2 \ge p$, which for normal samples suffices with probability 1."
)

# The new point x joins sample i: its offset from that sample's mean, and its weight in the scatter.
u1, u2 = vector("u_1", p), vector("u_2", p)
a1, a2 = scalar("a_1"), scalar("a_2")

NEW_POINT = [
    Define(u1, xbar1 - x),
    Define(u2, xbar2 - x),
    Define(a1, N1 / (N1 + 1)),
    Define(a2, N2 / (N2 + 1)),
]
