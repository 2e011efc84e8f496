"""The discriminant with estimates in place of the parameters."""

from derivations import notation
from derivations.errata.samples import PLUG_IN_STATISTIC
from derivations.notation import (
    N1,
    N2,
    S,
    Sigma,
    V,
    alpha,
    c,
    d,
    form,
    half,
    l,
    mu1,
    mu2,
    n,
    outer,
    scatter1,
    scatter2,
    sum1,
    u1,
    u2,
    x,
    x1,
    xbar1,
    xbar2,
)
from stepcheck.derivation import Derivation
from stepcheck.terms import Define, Expectation, Iff

derivation = Derivation(
    "plug_in_statistic",
    "The plug-in statistic",
    statement=r"With the parameters unknown, put the unbiased estimates $\bar{x}^{(1)}$, $\bar{x}^{(2)}$ "
    r"and $S$ into $U$. The result $V = x'S^{-1}d - \tfrac12 (\bar{x}^{(1)} + \bar{x}^{(2)})'S^{-1}d$ is "
    "positive where $x$ is nearer to the first sample's mean, in the metric of $S$.",
    givens=[*notation.SIZES, notation.DIFFERENCE],
    side_conditions=[
        notation.S_IS_INVERTIBLE,
        notation.D_IS_SQUARED,
        r"$V$ is not an unbiased estimate of $U$, and the rule $V \ge c$ is best only in the limit.",
    ],
    source=notation.notes("357–374"),
    errata=PLUG_IN_STATISTIC,
)

derivation.part("The estimates are unbiased", [*notation.NORMAL_SAMPLES, *notation.SAMPLES])
(
    derivation.chain(Expectation(xbar1), "unbiased_mean")
    .eq(sum1(Expectation(x1[alpha])) / N1, "the mean is linear")
    .eq(mu1, "and likewise for the second sample", at=363)
)
about_means = scatter1(mu1) - N1 * outer(xbar1 - mu1) + scatter2(mu2) - N2 * outer(xbar2 - mu2)
(
    derivation.chain(
        Expectation(S), "unbiased_covariance", question=r"Show that $S$ is unbiased for $\Sigma$."
    )
    .eq(Expectation(about_means) / n, "measure each sample from its population's mean", marks=2)
    .eq(
        (N1 * Sigma - Sigma + N2 * Sigma - Sigma) / n, r"a mean of $N_i$ has covariance $\Sigma/N_i$", marks=2
    )
    .eq(Sigma, "this is why the divisor is $N_1 + N_2 - 2$", at=365)
)

derivation.part(
    "The statistic",
    [*notation.SAMPLE_DISTANCE, notation.PLUG_IN, *notation.NEW_POINT[:2], Define(l, S.inv * d)],
)
midpoint = half * (xbar1 + xbar2)
derivation.chain(l, "coefficient").eq(
    S.inv * (xbar1 - xbar2), "the sample discriminant's coefficient", at=371
)
derivation.chain(l.T * midpoint, "midpoint").eq(
    half * (xbar1 + xbar2).T * S.inv * d, "its value midway between the means", at=369
)
derivation.chain(l.T * xbar1 - l.T * xbar2, "distance").eq(form(d, S), "the projected means differ by $D^2$")
(
    derivation.chain(V, "statistic", question="Write $V$ as a difference of two squared distances.")
    .eq((x - midpoint).T * S.inv * d, r"take out the factor $S^{-1}d$", marks=1)
    .eq(half * (u2 + u1).T * S.inv * (u2 - u1), "measure both means from $x$", marks=1)
    .eq(half * (form(u2, S) - form(u1, S)), "a difference of two squares", marks=1)
)
derivation.claim(
    Iff(V >= c, l.T * x >= half * (xbar1 + xbar2).T * S.inv * d + c), "the region $R_1$", "region", at=373
)
