"""From the two normal densities to the linear discriminant and its regions."""

from derivations import notation
from derivations.errata.discriminant import LOG_DENSITY_RATIO
from derivations.notation import Sigma, U, c, c12, c21, form, half, k, mu1, mu2, p1, p2, q1, q2, x
from stepcheck.derivation import Derivation
from stepcheck.terms import Exp, Iff, Log, definite

derivation = Derivation(
    "log_density_ratio",
    "The log density ratio is linear",
    statement=r"For two normal populations with one covariance matrix, $\log(p_1(x)/p_2(x))$ is the linear "
    r"discriminant $U$. The region $p_1(x)/p_2(x) \ge k$ is the half-space $U \ge \log k$.",
    givens=[definite(Sigma), *notation.NORMAL_DENSITIES, notation.DELTA, notation.DISCRIMINANT],
    side_conditions=[
        r"Both populations have the same $\Sigma$. With two covariance matrices the terms in "
        r"$x'\Sigma^{-1}x$ do not cancel, and the boundary is quadratic.",
        r"The logarithm needs a positive threshold $k$. Ties are given to $R_1$.",
    ],
    source=notation.notes("179–222"),
    errata=LOG_DENSITY_RATIO,
)
W = Sigma.inv

derivation.part("The ratio of the densities")
gap = form(x - mu1, Sigma) - form(x - mu2, Sigma)
expanded = (
    x.T * W * x - x.T * W * mu1 - mu1.T * W * x + mu1.T * W * mu1
    - x.T * W * x + x.T * W * mu2 + mu2.T * W * x - mu2.T * W * mu2
)  # fmt: skip
collected = Exp(-(half * (-(2 * x.T * W * mu1) + 2 * x.T * W * mu2 + form(mu1, Sigma) - form(mu2, Sigma))))
linear = x.T * W * (mu1 - mu2)
squares = half * (form(mu1, Sigma) - form(mu2, Sigma))
crossed = form(mu1, Sigma) - mu1.T * W * mu2 + mu2.T * W * mu1 - form(mu2, Sigma)
discriminant = linear - half * (mu1 + mu2).T * W * (mu1 - mu2)
ratio = (
    derivation.chain(
        p1(x) / p2(x),
        "ratio",
        question="Show that the ratio of the densities is the exponential of a linear function.",
    )
    .eq(
        Exp(-(half * form(x - mu1, Sigma))) / Exp(-(half * form(x - mu2, Sigma))),
        "the constants cancel",
        at=185,
    )
    .eq(Exp(-(half * gap)), "subtract the exponents", marks=1, at=187)
    .eq(Exp(-(half * expanded)), "expand both quadratic forms", marks=2, at=189)
    .eq(collected, r"$x'\Sigma^{-1}x$ cancels, and a scalar is its own transpose", marks=2, at=191)
    .eq(Exp(linear - squares), "collect the terms in $x$", marks=1, at=194)
    .eq(Exp(linear - half * crossed), "add and subtract a cross term", at=195)
    .eq(Exp(discriminant), "factor the constant", marks=2, at=197)
)
(
    derivation.chain(Log(p1(x) / p2(x)), "log_ratio")
    .eq(discriminant, "take logarithms", at=210)
    .eq(U, "the definition of $U$", at=224)
)

derivation.part("The regions", [k > 0], r"Classify $x$ into $\pi_1$ when the ratio reaches a threshold $k$.")
(
    derivation.suppose(p1(x) / p2(x) >= k, "region", question="Deduce the region $R_1$ for a threshold $k$.")
    .iff(Exp(discriminant) >= k, "the ratio above", marks=1, at=208)
    .iff(discriminant >= Log(k), "the logarithm is increasing", marks=1, at=214)
)
derivation.claim(Iff(p1(x) / p2(x) < k, U < Log(k)), "$R_2$ is the rest of the space", "other_region", at=216)
derivation.claim(
    Iff(p1(x) >= p2(x), U >= 0), r"the case $k = 1$, where $\log k = 0$", "equal_threshold", at=220
)

derivation.part(
    "The Bayes cut-off",
    [*notation.PRIORS, *notation.COSTS, notation.BAYES_CUTOFF],
    "The priors and costs of the Bayes rule fix the threshold.",
)
derivation.chain(c, "cutoff").eq(
    Log(q2 / q1) + Log(c12 / c21), "priors and costs shift the cut-off separately"
)
(
    derivation.suppose(c21 * q1 * p1(x) >= c12 * q2 * p2(x), "bayes_region")
    .iff(p1(x) / p2(x) >= q2 * c12 / (q1 * c21), "divide by positive factors", at=166)
    .iff(U >= c, "take logarithms")
)
(
    derivation.chain(q1 * p1(x) / (q1 * p1(x) + q2 * p2(x)), "posterior")
    .eq(q1 / (q1 + q2 * p2(x) / p1(x)), r"the posterior probability of $\pi_1$, divided through by $p_1(x)$")
    .eq(q1 / (q1 + q2 * Exp(-U)), "the ratio above")
)
