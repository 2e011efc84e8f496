"""The variation of Y = l'x splits into parts within and between the samples."""

from derivations import notation
from derivations.notation import (
    N1,
    N2,
    S,
    alpha,
    d,
    k,
    l,
    n,
    scatter1,
    scatter2,
    sum1,
    sum2,
    x1,
    x2,
    xbar1,
    xbar2,
)
from stepcheck.derivation import Derivation
from stepcheck.terms import Define, family, scalar

Y1, Y2 = family("Y_{#1}^{(1)}"), family("Y_{#1}^{(2)}")
mean1, mean2, mean = scalar(r"\bar{Y}^{(1)}"), scalar(r"\bar{Y}^{(2)}"), scalar(r"\bar{Y}")
N = N1 + N2

derivation = Derivation(
    "variance_decomposition",
    "Total variation is within plus between",
    statement=r"For $Y = l'x$, the total sum of squares is $n\,l'Sl$ within the samples plus $k(l'd)^2$ "
    "between them.",
    givens=[
        *notation.SIZES,
        *notation.SAMPLES,
        notation.DIFFERENCE,
        Define(Y1[alpha], l.T * x1[alpha]),
        Define(Y2[alpha], l.T * x2[alpha]),
        Define(mean1, l.T * xbar1),
        Define(mean2, l.T * xbar2),
        Define(mean, (N1 * mean1 + N2 * mean2) / N),
    ],
    side_conditions=[
        "This is algebra about the samples. No law is assumed for them, and $S$ may be singular."
    ],
    source=notation.notes("392–441"),
)
within = sum1((Y1[alpha] - mean1) ** 2) + sum2((Y2[alpha] - mean2) ** 2)
between = N1 * (mean1 - mean) ** 2 + N2 * (mean2 - mean) ** 2
total = sum1((Y1[alpha] - mean) ** 2) + sum2((Y2[alpha] - mean) ** 2)

derivation.part("The total")
(
    derivation.chain(total, "total", question="Split the total sum of squares into two parts.")
    .eq(
        sum1((Y1[alpha] - mean1 + mean1 - mean) ** 2) + sum2((Y2[alpha] - mean2 + mean2 - mean) ** 2),
        "add and subtract each sample's mean",
        marks=1,
        at=403,
    )
    .eq(within + between, "the cross terms vanish, as deviations from a mean sum to 0", marks=2, at=405)
)

derivation.part("Between the samples")
(
    derivation.chain(between, "between", question="Reduce the sum of squares between the samples.")
    .eq(
        N1 * (N2 * (mean1 - mean2) / N) ** 2 + N2 * (N1 * (mean2 - mean1) / N) ** 2,
        "put in the pooled mean",
        marks=1,
        at=417,
    )
    .eq(N1 * N2 / N**2 * (mean1 - mean2) ** 2 * (N2 + N1), "take out the common factor", at=419)
    .eq(k * (mean1 - mean2) ** 2, "cancel $N_1 + N_2$", marks=1, at=421)
    .eq(k * (l.T * d) ** 2, "the means of $Y$ are the projected means", marks=1)
)

derivation.part("Within the samples")
(
    derivation.chain(within, "within", question="Reduce the sum of squares within the samples.")
    .eq(
        sum1((l.T * (x1[alpha] - xbar1)) ** 2) + sum2((l.T * (x2[alpha] - xbar2)) ** 2),
        "$Y$ is linear in $x$",
        at=430,
    )
    .eq(l.T * (scatter1(xbar1) + scatter2(xbar2)) * l, "$l$ leaves the sums", marks=1, at=432)
    .eq(n * l.T * S * l, "the pooled covariance matrix", marks=1, at=434)
)
derivation.chain(total, "decomposition").eq(n * l.T * S * l + k * (l.T * d) ** 2, "the two parts together")
