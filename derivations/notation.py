"""The notes' notation. A name in capitals is a given, a list of them, or a side condition in words.

The notes use some letters for several things at once. Here Δ is the squared Mahalanobis distance (their α),
l is Fisher's coefficient (their d), and C is the scatter within the samples.
"""

from fractions import Fraction

from stepcheck import terms as t

LONG_NOTES, SHORT_NOTES = "classification.md", "discriminant-analysis.md"
NOT_IN_THE_NOTES = "An addition: the notes do not derive it."

one, half = t.as_term(1), t.as_term(Fraction(1, 2))
two_pi = t.as_term(2) * t.Pi()
p = t.Count("p")
x = t.vector("x", p)


def form(v: t.Term, A: t.Term) -> t.Term:
    """The quadratic form v'A⁻¹v."""
    return v.T * A.inv * v


def notes(lines: int | str, file: str = LONG_NOTES) -> str:
    """A place in the notes."""
    return f"{file}, {'line' if isinstance(lines, int) else 'lines'} {lines}"


def outer(v: t.Term) -> t.Term:
    return v * v.T


# Two populations with any densities, their priors, and the costs of the two mistakes.
p1, p2 = t.Function("p_1"), t.Function("p_2")
q1, q2 = t.scalar("q_1"), t.scalar("q_2")
c21, c12 = t.scalar("c(2|1)"), t.scalar("c(1|2)")
R1, R2 = t.Region("R_1"), t.Region("R_2")
R1_star, R2_star = t.Region("R_1^*"), t.Region("R_2^*")

DENSITIES = [
    t.ForEvery(p1(x) >= 0, x),
    t.ForEvery(p2(x) >= 0, x),
    t.equal(t.Integral(p1(x), x), 1),
    t.equal(t.Integral(p2(x), x), 1),
]
PRIORS = [q1 > 0, q2 > 0, t.equal(q1 + q2, 1)]
COSTS = [c21 > 0, c12 > 0]


def over(region: t.Region, integrand: t.Term) -> t.Term:
    return t.Integral(integrand, x, region(x))


def partition(first: t.Region, second: t.Region) -> t.Statement:
    """Every point lies in exactly one of the two regions."""
    return t.ForEvery(t.equal(first(x) + second(x), 1), x)


def bayes_regions(first: t.Term, second: t.Term) -> list[t.Statement]:
    """R1 is where `first` is at least `second`, and R2 is the rest."""
    return [t.Define(R1(x), t.Indicator(first >= second)), t.Define(R2(x), t.Indicator(first < second))]


# The conditional risks of a procedure R and of a rival R*, and their expected losses.
r1, r2 = t.scalar("r(1,R)"), t.scalar("r(2,R)")
r1_star, r2_star = t.scalar("r(1,R^*)"), t.scalar("r(2,R^*)")
L, L_star = t.scalar("L"), t.scalar("L^*")

RISKS = [t.Define(r1, c21 * over(R2, p1(x))), t.Define(r2, c12 * over(R1, p2(x)))]
RIVAL_RISKS = [t.Define(r1_star, c21 * over(R2_star, p1(x))), t.Define(r2_star, c12 * over(R1_star, p2(x)))]

# Two populations with means μ1 and μ2 and one covariance matrix.
mu1, mu2 = t.vector(r"\mu^{(1)}", p), t.vector(r"\mu^{(2)}", p)
Sigma = t.matrix(r"\Sigma", p, p)
delta = t.vector(r"\delta", p)
Delta = t.scalar(r"\Delta")
U = t.scalar("U")
c = t.scalar("c")
l = t.vector("l", p)
lam = t.scalar(r"\lambda")

DELTA = t.Define(delta, mu1 - mu2)
DISTANCE = [t.definite(Sigma), DELTA, t.Define(Delta, form(delta, Sigma))]
DISCRIMINANT = t.Define(U, x.T * Sigma.inv * delta - half * (mu1 + mu2).T * Sigma.inv * delta)
BAYES_CUTOFF = t.Define(c, t.Log(q2 * c12 / (q1 * c21)))
DELTA_IS_SQUARED = (
    r"$\Delta = \delta'\Sigma^{-1}\delta$ is the squared Mahalanobis distance, "
    r"which many books write $\Delta^2$."
)


def type_one(cutoff: t.Term) -> t.Term:
    """The probability that the rule U ≥ cutoff misclassifies a member of π1."""
    return t.Phi((cutoff - Delta / 2) / t.Sqrt(Delta))


def type_two(cutoff: t.Term) -> t.Term:
    return t.Phi(-((cutoff + Delta / 2) / t.Sqrt(Delta)))


def normal_density(mean: t.Term) -> t.Term:
    constant = one / (two_pi ** (p / 2) * t.Det(Sigma) ** half)
    return constant * t.Exp(-(half * (x - mean).T * Sigma.inv * (x - mean)))


NORMAL_DENSITIES = [t.Define(p1(x), normal_density(mu1)), t.Define(p2(x), normal_density(mu2))]

# A sample from each population.
N1, N2 = t.Count("N_1"), t.Count("N_2")
alpha = t.Index(r"\alpha")
x1, x2 = t.family("x_{#1}^{(1)}", p), t.family("x_{#1}^{(2)}", p)
xbar1, xbar2, xbar = t.vector(r"\bar{x}^{(1)}", p), t.vector(r"\bar{x}^{(2)}", p), t.vector(r"\bar{x}", p)
C, S = t.matrix("C", p, p), t.matrix("S", p, p)
d = t.vector("d", p)
n, k = t.scalar("n"), t.scalar("k")
D2 = t.scalar("D^2")
V = t.scalar("V")


def sum1(body: t.Term) -> t.Term:
    """The sum over the first sample."""
    return t.Sum(body, alpha, one, N1)


def sum2(body: t.Term) -> t.Term:
    """The sum over the second sample."""
    return t.Sum(body, alpha, one, N2)


def scatter1(centre: t.Term) -> t.Term:
    return sum1(outer(x1[alpha] - centre))


def scatter2(centre: t.Term) -> t.Term:
    return sum2(outer(x2[alpha] - centre))


SIZES = [t.Define(n, N1 + N2 - 2), t.Define(k, N1 * N2 / (N1 + N2)), n > 0]
MEANS = [t.Define(xbar1, sum1(x1[alpha]) / N1), t.Define(xbar2, sum2(x2[alpha]) / N2)]
DIFFERENCE = t.Define(d, xbar1 - xbar2)
POOLED_MEAN = t.Define(xbar, (N1 * xbar1 + N2 * xbar2) / (N1 + N2))
WITHIN_SCATTER = t.Define(C, scatter1(xbar1) + scatter2(xbar2))
POOLED_COVARIANCE = t.Define(S, C / n)
SAMPLES = [*MEANS, WITHIN_SCATTER, POOLED_COVARIANCE]

NORMAL_SAMPLES = [
    t.definite(Sigma),
    t.ForAll(t.Distributed(x1[alpha], t.Normal(mu1, Sigma)), alpha, one, N1),
    t.ForAll(t.Distributed(x2[alpha], t.Normal(mu2, Sigma)), alpha, one, N2),
    t.Independent((x1, x2)),
]

# Once the sums are done, a step holds for any two means and any positive definite S.
SAMPLE_DISTANCE = [t.definite(S), t.Define(D2, form(d, S))]
PLUG_IN = t.Define(V, x.T * S.inv * d - half * (xbar1 + xbar2).T * S.inv * d)
D_IS_SQUARED = "$D^2 = d'S^{-1}d$ is the squared Mahalanobis distance between the sample means."
S_IS_INVERTIBLE = (
    r"$S^{-1}$ and $C^{-1}$ need $N_1 + N_2 - 2 \ge p$, which for normal samples suffices with probability 1."
)

# The new point x joins sample i: its offset from that sample's mean, and its weight in the scatter.
u1, u2 = t.vector("u_1", p), t.vector("u_2", p)
a1, a2 = t.scalar("a_1"), t.scalar("a_2")

NEW_POINT = [
    t.Define(u1, xbar1 - x),
    t.Define(u2, xbar2 - x),
    t.Define(a1, N1 / (N1 + 1)),
    t.Define(a2, N2 / (N2 + 1)),
]
