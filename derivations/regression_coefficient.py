"""Least squares on a dummy response gives Fisher's direction."""

from derivations import notation
from derivations.errata.samples import REGRESSION_COEFFICIENT
from derivations.notation import (
    D2,
    N1,
    N2,
    S,
    V,
    alpha,
    d,
    half,
    k,
    n,
    outer,
    p,
    scatter1,
    scatter2,
    sum1,
    sum2,
    x,
    x1,
    x2,
    xbar,
    xbar1,
    xbar2,
)
from stepcheck import terms as t
from stepcheck.derivation import Derivation

b, h, Q = t.vector("b", p), t.vector("h", p), t.scalar("Q")
y1, y2 = t.scalar("y^{(1)}"), t.scalar("y^{(2)}")
T = t.matrix("T", p, p)
N = N1 + N2
e1, e2 = x1[alpha] - xbar, x2[alpha] - xbar

derivation = Derivation(
    "regression_coefficient",
    "Regression gives the same direction",
    statement=r"Regress a dummy variable for the population on $x$. The least squares coefficient is "
    r"$b = \frac{k}{n + kD^2} S^{-1}d$, a positive multiple of the sample discriminant's.",
    givens=[*notation.SIZES, notation.DIFFERENCE, notation.POOLED_MEAN],
    side_conditions=[
        notation.S_IS_INVERTIBLE,
        notation.D_IS_SQUARED,
        r"Regression gives the direction, not the cut-off. The fitted value is 0 at the pooled mean, "
        r"which is the rule $V \ge 0$ only when $N_1 = N_2$.",
        "This is algebra about the samples. No law is assumed for them.",
    ],
    source=notation.notes("479–559"),
    errata=REGRESSION_COEFFICIENT,
)

REGRESSION = [
    *notation.SAMPLES,
    t.Define(y1, N2 / N),
    t.Define(y2, -(N1 / N)),
    t.Define(Q, sum1((y1 - b.T * e1) ** 2) + sum2((y2 - b.T * e2) ** 2)),
    t.Define(T, scatter1(xbar) + scatter2(xbar)),
]
derivation.part(
    "The normal equations",
    REGRESSION,
    "The dummy response has mean 0, so no intercept is needed. $Q$ is the residual sum of squares, and $T$ "
    "is the total scatter.",
)
cross = sum1(y1 * e1) + sum2(y2 * e2)
(
    derivation.chain(
        t.Gradient(Q, b), "gradient", question="Differentiate the residual sum of squares in $b$."
    )
    .eq(
        -(2 * sum1(e1 * (y1 - b.T * e1))) - 2 * sum2(e2 * (y2 - b.T * e2)),
        "differentiate each square",
        marks=1,
        at=503,
    )
    .eq(2 * T * b - 2 * (cross), "$b$ leaves the sums", marks=1, at=507)
)
(
    derivation.chain(cross, "cross_product", question="Reduce the sum of the products of $y$ and $x$.")
    .eq(sum1(N2 / N * e1) - sum2(N1 / N * e2), "the values of the dummy", at=511)
    .eq(
        N1 * N2 / N * (xbar1 - xbar) - N1 * N2 / N * (xbar2 - xbar),
        "a sum is its size times its mean",
        marks=1,
        at=513,
    )
    .eq(k * d, "the pooled mean cancels", marks=1, at=515)
)
between = N1 * outer(xbar1 - xbar) + N2 * outer(xbar2 - xbar)
(
    derivation.chain(
        T, "total_scatter", question="Split the total scatter into its parts within and between."
    )
    .eq(
        scatter1(xbar1) + scatter2(xbar2) + between,
        "deviations from a sample's own mean sum to 0",
        marks=2,
        at=519,
    )
    .eq(n * S + between, "the pooled covariance matrix", at=521)
    .eq(n * S + N1 * outer(N2 * d / N) + N2 * outer(N1 * d / N), "put in the pooled mean", marks=1, at=529)
    .eq(n * S + k * d * d.T, "$N_1 N_2^2 + N_2 N_1^2 = N_1 N_2 (N_1 + N_2)$", marks=1, at=533)
)
normal_equations = t.equal((n * S + k * d * d.T) * b, k * d)
(
    derivation.suppose(t.equal(t.Gradient(Q, b), 0), "normal_equations")
    .iff(t.equal(T * b, cross), "set the gradient to 0", at=507)
    .iff(normal_equations, "the two sums above", at=539)
)
derivation.chain(t.Gradient(t.Gradient(Q, b), b), "curvature").eq(2 * T, "differentiate again")
derivation.claim(t.semidefinite(T), "a sum of squares", "minimum")
(
    derivation.chain(t.At(Q, b, b + h) - Q - h.T * t.Gradient(Q, b), "least")
    .eq(h.T * T * h, "$Q$ is quadratic in $b$")
    .eq(sum1((h.T * e1) ** 2) + sum2((h.T * e2) ** 2), "$T$ is the total scatter")
    .ge(sum2((h.T * e2) ** 2), "the first sum is one of squares")
    .ge(0, "so is the second: no step $h$ from a solution lowers $Q$")
)

derivation.part(
    "Solving them",
    notation.SAMPLE_DISTANCE,
    "From here the samples matter only through their means and a positive definite $S$.",
)
moved = t.equal(S * b, k / n * (d - d * d.T * b))
scale = k * (1 - d.T * b) / n
coefficient = k / (n + k * D2) * S.inv * d
(
    derivation.suppose(normal_equations, "coefficient", question=r"Solve the normal equations for $b$.")
    .iff(moved, "move the term of rank one to the right", marks=1, at=543)
    .iff(t.equal(S * b, scale * d), "$d'b$ is a scalar", marks=1, at=545)
    .iff(t.equal(b, scale * S.inv * d), "multiply by $S^{-1}$", marks=2, at=553)
    .iff(t.equal(b, coefficient), r"multiplying by $d'$ gives $1 - d'b = n/(n + kD^2)$", marks=1)
)

derivation.part(
    "What the solution says", [*notation.SAMPLE_DISTANCE, t.Define(b, coefficient), notation.PLUG_IN]
)
derivation.claim(k / (n + k * D2) > 0, r"$k$ and $n$ are positive and $D^2 \ge 0$", "positive")
derivation.claim(t.Proportional(b, S.inv * d), "so $b$ has Fisher's direction", "direction", at=553)
derivation.chain(d.T * b, "r_squared").eq(k * D2 / (n + k * D2), "this is the regression's $R^2$")
(
    derivation.chain(d.T * S.inv * (x - xbar), "cutoff_shift")
    .eq(
        V + d.T * S.inv * (half * (xbar1 + xbar2) - xbar),
        "the fitted value, rescaled, against the plug-in $V$",
    )
    .eq(V - (N1 - N2) * D2 / (2 * N), "the pooled mean lies nearer to the larger sample")
)

derivation.part(
    "The theorem",
    [*REGRESSION, *notation.SAMPLE_DISTANCE],
    "$Q$ is least where its gradient is 0, and the normal equations have one solution.",
)
derivation.claim(
    t.Iff(t.equal(t.Gradient(Q, b), 0), t.equal(b, coefficient)),
    "the normal equations, and their one solution",
    "theorem",
    using=[derivation["normal_equations"], derivation["coefficient"]],
    at=553,
)
