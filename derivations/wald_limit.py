"""As the samples grow, the plug-in statistic V has the law of U."""

from derivations import notation
from derivations.errata.discriminant import WALD_LIMIT
from derivations.notation import N1, N2, Delta, S, Sigma, U, V, d, delta, half, mu1, mu2, p, x, xbar1, xbar2
from stepcheck import terms as t
from stepcheck.derivation import Derivation

m, m_hat = t.vector("m", p), t.vector(r"\hat{m}", p)
W = Sigma.inv

derivation = Derivation(
    "wald_limit",
    "The limit of the plug-in statistic",
    statement=r"As $N_1$ and $N_2$ grow, $V$ tends in law to $U$: to $N(\Delta/2, \Delta)$ under "
    r"$\pi_1$ and to $N(-\Delta/2, \Delta)$ under $\pi_2$, where $\Delta$ is the squared Mahalanobis "
    "distance (Wald).",
    givens=[*notation.DISTANCE, notation.DIFFERENCE, t.unequal(delta, 0)],
    side_conditions=[
        notation.DELTA_IS_SQUARED,
        "Both samples must grow while $p$ stays fixed, and $x$ is independent of them.",
        r"$D^2 = d'S^{-1}d$ only estimates $\Delta$. It has no place in the limit.",
    ],
    source=notation.notes("376–385"),
    errata=WALD_LIMIT,
)

derivation.part("The estimates converge", [*notation.NORMAL_SAMPLES, *notation.MEANS])
derivation.chain(t.Expectation(d), "mean_difference").eq(delta, "each sample mean is unbiased")
(
    derivation.chain(t.Variance(d), "variance_difference", question="Find the covariance matrix of $d$.")
    .eq(t.Variance(xbar1) + t.Variance(xbar2), "the samples are independent", marks=1)
    .eq((1 / N1 + 1 / N2) * Sigma, "which tends to 0", marks=1)
)
derivation.cite(
    "The weak law of large numbers",
    r"$\bar{x}^{(1)}$, $\bar{x}^{(2)}$ and $S$ tend in probability to $\mu^{(1)}$, $\mu^{(2)}$ and $\Sigma$",
)

MIDPOINTS = [t.Define(m, half * (mu1 + mu2)), t.Define(m_hat, half * (xbar1 + xbar2))]
derivation.part(
    "The difference vanishes",
    [t.definite(S), notation.DISCRIMINANT, notation.PLUG_IN, *MIDPOINTS],
    "Every term of $V - U$ has the error of one estimate as a factor.",
)
(
    derivation.chain(V - U, "difference", question="Write $V - U$ in terms of the errors of the estimates.")
    .eq((x - m_hat).T * S.inv * d - (x - m).T * W * delta, "measure $x$ from the midpoints", marks=1)
    .eq(
        (x - m_hat).T * (S.inv * d - W * delta) - (m_hat - m).T * W * delta,
        "add and subtract a cross term",
        marks=1,
    )
    .eq(
        (x - m_hat).T * S.inv * (d - delta - (S - Sigma) * W * delta) - (m_hat - m).T * W * delta,
        "take out the factor $S^{-1}$",
        marks=1,
    )
)
derivation.cite(
    "The continuous mapping theorem", r"$S^{-1}$ tends to $\Sigma^{-1}$, so $V - U$ tends to 0 in probability"
)
derivation.cite("Slutsky's theorem", "$V = U + (V - U)$ has the limiting law of $U$", at=380)

derivation.part(
    "Before the limit",
    [
        *notation.SAMPLE_DISTANCE,
        notation.DISCRIMINANT,
        notation.PLUG_IN,
        *MIDPOINTS,
        t.Distributed(x, t.Normal(mu1, Sigma)),
    ],
    r"With the samples held fixed and $x$ from $\pi_1$, $V$ is normal, but its moments are not yet "
    "those of $U$.",
)
derivation.chain(t.Expectation(V), "conditional_mean").eq(
    (mu1 - m_hat).T * S.inv * d, r"which tends to $\Delta/2$"
)
derivation.chain(t.Variance(V), "conditional_variance").eq(
    d.T * S.inv * Sigma * S.inv * d, r"which tends to $\Delta$"
)
derivation.claim(t.Distributed(U, t.Normal(Delta / 2, Delta)), "the limiting law", "limit", at=382)
