"""Fisher's criterion for J classes: the canonical variates solve a generalised eigenvalue problem."""

from derivations.notation import NOT_IN_THE_NOTES, alpha, d, form, k, l, lam, n, one, outer, p, x
from stepcheck import terms as t
from stepcheck.derivation import Derivation

N = t.Count("N_j")
member, class_mean, centre = t.family("x_{#1}", p), t.vector(r"\bar{x}_j", p), t.vector(r"\bar{x}", p)
B, W, L, Lambda = (t.matrix(name, p, p) for name in ("B", "W", "L", r"\Lambda"))
Q, lam1, lam2 = t.scalar("Q"), t.scalar(r"\lambda_1"), t.scalar(r"\lambda_2")
l1, l2, a, m = (t.vector(name, p) for name in ("l_1", "l_2", "a", "m"))

derivation = Derivation(
    "canonical_variates",
    "Canonical variates for several classes",
    statement=r"Let $B$ and $W$ be the scatter between and within $J$ classes. The criterion $Q = l'Bl/l'Wl$ "
    r"is stationary where $Bl = \lambda Wl$, and its greatest value is the greatest such $\lambda$. The "
    "canonical variates $l'x$ of different eigenvalues are uncorrelated within the classes.",
    givens=[t.definite(W), t.Define(Q, l.T * B * l / (l.T * W * l))],
    side_conditions=[
        r"$W^{-1}$ needs $N - J \ge p$. At most $\min(p, J - 1)$ eigenvalues are positive.",
        r"A canonical variate is fixed only up to its scale and sign. Software usually makes $l'Sl = 1$, "
        r"with $S = W/(N - J)$.",
        "No law is assumed for the samples. One covariance matrix for all the classes gives $W$ its meaning.",
    ],
    source=NOT_IN_THE_NOTES,
)

derivation.part(
    "Between and within",
    [t.Define(class_mean, t.Sum(member[alpha], alpha, one, N) / N)],
    r"Take the $N_j$ members of class $j$, and the mean $\bar{x}$ of all the classes. Added over $j$, the "
    "two terms below are $W$ and $B$.",
)
derivation.chain(
    t.Sum(outer(member[alpha] - centre), alpha, one, N), "scatter", question="Split the scatter of one class."
).eq(
    t.Sum(outer(member[alpha] - class_mean), alpha, one, N) + N * outer(class_mean - centre),
    "deviations from the class's own mean sum to 0",
    marks=2,
)

derivation.part("The stationary points", [t.semidefinite(B), t.unequal(l, 0)])
derivation.chain(t.Gradient(Q, l), "gradient", question="Differentiate the criterion.").eq(
    2 * (B * l - Q * W * l) / (l.T * W * l), "the quotient rule", marks=2
)
derivation.suppose(t.equal(t.Gradient(Q, l), 0), "stationary").iff(
    t.equal(B * l, Q * W * l), "the denominator is positive"
)
(
    derivation.suppose(
        t.equal(B * l, lam * W * l), "eigenvalue", question="Find the criterion at a solution."
    )
    .implies(t.equal(l.T * B * l, lam * l.T * W * l), "multiply by $l'$", marks=1)
    .implies(t.equal(Q, lam), "so the eigenvalue is the criterion", marks=1)
)

derivation.part(
    "Two solutions",
    [
        t.semidefinite(B),
        t.equal(B * l1, lam1 * W * l1),
        t.equal(B * l2, lam2 * W * l2),
        t.unequal(lam1, lam2),
    ],
)
both = (
    derivation.chain((lam1 - lam2) * l1.T * W * l2)
    .eq((B * l1).T * l2 - l1.T * B * l2, "use each equation once")
    .eq(0, "$B$ is symmetric")
)
derivation.claim(t.equal(l1.T * W * l2, 0), "the eigenvalues differ", using=[both])

derivation.part(
    "All the solutions at once",
    [t.equal(L.T * W * L, t.identity(p)), t.Define(Lambda, L.T * B * L), t.semidefinite(B)],
    r"The columns of $L$ are the solutions, scaled so that $L'WL = I$. Then $\Lambda$ is diagonal, with "
    "the eigenvalues on its diagonal.",
)
inverse = derivation.chain(L * L.T, "inverse").eq(W.inv, "$L$ is square, so $LL'W = I$ too")
derivation.chain(t.Norm(L.T * (x - m)) ** 2, "distance").eq(
    form(x - m, W), "plain distance in the variates is distance in the metric of $W$", using=[inverse]
)
derivation.chain(t.Trace(Lambda), "trace").eq(
    t.Trace(W.inv * B), "the eigenvalues add up to the Lawley–Hotelling trace", using=[inverse]
)
(
    derivation.chain(1 / t.Det(t.identity(p) + Lambda), "wilks")
    .eq(t.Det(L.T * W * L) / t.Det(L.T * (W + B) * L), "write both matrices with $L$")
    .eq(t.Det(W) / t.Det(W + B), "$|L|$ cancels: this is Wilks's statistic")
)

derivation.part(
    "The first is the maximum",
    [
        t.equal(L.T * W * L, t.identity(p)),
        t.Define(Lambda, L.T * B * L),
        t.semidefinite(lam1 * t.identity(p) - Lambda),
        t.Define(l, L * a),
        t.unequal(a, 0),
    ],
    r"Let $\lambda_1$ be the greatest eigenvalue. Any $l$ is a combination $La$ of the solutions.",
)
(
    derivation.chain(Q, "maximum", question="Show that the criterion never exceeds the greatest eigenvalue.")
    .eq(a.T * Lambda * a / (a.T * a), "an average of the eigenvalues, with weights $a_i^2$", marks=2)
    .le(lam1, "none of them is greater", marks=1)
)

derivation.part(
    "The variates are uncorrelated",
    [t.equal(L.T * W * L, t.identity(p)), n > 0, t.Distributed(x, t.Moments(m, W / n))],
    "Let $x$ come from a class whose covariance matrix is the pooled one, with $n = N - J$.",
)
(
    derivation.chain(t.Variance(L.T * x), "variance")
    .eq(L.T * (W / n) * L, "constants leave the variance")
    .eq(t.identity(p) / n, r"so the variates $\sqrt{n}\,L'x$ are standardised")
)

derivation.part(
    "Two classes",
    [t.Define(B, k * outer(d)), t.Define(l, W.inv * d), t.unequal(d, 0)],
    "Then $B$ has rank one, and the only canonical variate is Fisher's discriminant.",
)
derivation.chain(B * l).eq(k * form(d, W) * W * l, "so $l$ is a solution")
derivation.chain(Q, "two_classes").eq(k * form(d, W), "its eigenvalue")
