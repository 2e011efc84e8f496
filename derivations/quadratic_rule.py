"""The rule for two normal populations whose covariance matrices differ."""

from derivations import notation
from derivations.notation import Sigma, U, c, c12, c21, delta, form, half, mu1, mu2, p, p1, p2, q1, q2, x
from stepcheck import terms as t
from stepcheck.derivation import Derivation

Sigma1, Sigma2 = t.matrix(r"\Sigma_1", p, p), t.matrix(r"\Sigma_2", p, p)
A, b, a, Q = t.matrix("A", p, p), t.vector("b", p), t.scalar("a"), t.scalar("Q")
log_determinants = t.Log(t.Det(Sigma2)) - t.Log(t.Det(Sigma1))

derivation = Derivation(
    "quadratic_rule",
    "Unequal covariance matrices give a quadratic rule",
    statement=r"For normal populations with covariance matrices $\Sigma_1$ and $\Sigma_2$, "
    r"$\log(p_1(x)/p_2(x))$ is the quadratic $Q = x'Ax + b'x + a$, with "
    r"$A = \tfrac12 (\Sigma_2^{-1} - \Sigma_1^{-1})$. The Bayes rule chooses $\pi_1$ when $Q \ge c$.",
    givens=[
        t.definite(Sigma1),
        t.definite(Sigma2),
        notation.DELTA,
        t.Define(p1(x), t.NormalDensity(x, mu1, Sigma1)),
        t.Define(p2(x), t.NormalDensity(x, mu2, Sigma2)),
        t.Define(A, half * (Sigma2.inv - Sigma1.inv)),
        t.Define(b, Sigma1.inv * mu1 - Sigma2.inv * mu2),
        t.Define(a, half * (log_determinants - form(mu1, Sigma1) + form(mu2, Sigma2))),
        t.Define(Q, x.T * A * x + b.T * x + a),
    ],
    side_conditions=[
        "$Q$ is not normal, so its mean and variance do not give the probabilities of error.",
        "With estimates for the parameters, each sample needs more than $p$ observations.",
    ],
    source=notation.NOT_IN_THE_NOTES,
)

derivation.part("The rule", [*notation.PRIORS, *notation.COSTS, notation.BAYES_CUTOFF])
distances = half * (log_determinants - form(x - mu1, Sigma1) + form(x - mu2, Sigma2))
(
    derivation.chain(
        t.Log(p1(x) / p2(x)), "log_ratio", question="Find the log of the ratio of the densities."
    )
    .eq(distances, r"the powers of $2\pi$ cancel, and the determinants do not", marks=2)
    .eq(x.T * A * x + b.T * x + a, "expand both forms, and collect the powers of $x$", marks=2)
    .eq(Q, "the definition of $Q$")
)
derivation.chain(Q, "distances").eq(distances, "each population measures distance in its own metric")
(
    derivation.suppose(c21 * q1 * p1(x) >= c12 * q2 * p2(x), "region")
    .iff(p1(x) / p2(x) >= q2 * c12 / (q1 * c21), "divide by positive factors")
    .iff(Q >= c, "take logarithms")
)

derivation.part(
    "One covariance matrix",
    [t.definite(Sigma), t.Define(Sigma1, Sigma), t.Define(Sigma2, Sigma), notation.DISCRIMINANT],
)
derivation.chain(Q, "linear").eq(U, "$A$ vanishes, which leaves the linear discriminant")

derivation.part(
    "Under population 1",
    [t.Distributed(x, t.Normal(mu1, Sigma1))],
    r"The mean of $Q$ is the Kullback–Leibler divergence. Under $\pi_2$, exchange the populations and "
    "the sign.",
)
ratio = Sigma2.inv * Sigma1
(
    derivation.chain(t.Expectation(Q), "mean", question=r"Find the mean of $Q$ under $\pi_1$.")
    .eq(
        half * (log_determinants - t.Trace(Sigma1.inv * Sigma1) + t.Trace(ratio) + form(delta, Sigma2)),
        "the mean of a quadratic form is a trace, plus the form at the mean",
        marks=2,
    )
    .eq(
        half * (t.Trace(ratio) - p + log_determinants + form(delta, Sigma2)),
        "the identity has trace $p$",
        marks=1,
    )
)
derivation.chain(t.Variance(Q), "variance").eq(
    2 * t.Trace(A * Sigma1 * A * Sigma1) + delta.T * Sigma2.inv * Sigma1 * Sigma2.inv * delta,
    "the quadratic and the linear part about the mean are uncorrelated",
)
