"""The mean, the variance and the law of the discriminant U under each population."""

from derivations import notation
from derivations.errata.discriminant import DISCRIMINANT_MOMENTS
from derivations.notation import Delta, Sigma, U, delta, form, half, mu1, mu2, outer, x
from stepcheck.derivation import Derivation
from stepcheck.terms import Distributed, Expectation, Normal, Term, Variance

derivation = Derivation(
    "discriminant_moments",
    "The distribution of the discriminant",
    statement=r"$U \sim N(\Delta/2, \Delta)$ under $\pi_1$ and $U \sim N(-\Delta/2, \Delta)$ under $\pi_2$, "
    r"where $\Delta$ is the squared Mahalanobis distance.",
    givens=[*notation.DISTANCE, notation.DISCRIMINANT],
    side_conditions=[
        notation.DELTA_IS_SQUARED + r" The standard deviation of $U$ is $\sqrt{\Delta}$.",
        r"The means must differ, or $U$ is the constant 0.",
        "The mean and the variance need only the first two moments of $x$. The law needs normality.",
    ],
    source=notation.notes("224–298"),
    errata=DISCRIMINANT_MOMENTS,
)
W = Sigma.inv
midpoint_term = half * (mu1 + mu2).T * W * delta


def under(i: int, mean: Term, other: Term, expected: Term) -> None:
    """The notes make the same argument for both populations."""

    def line(*in_each_case: int) -> int:
        return in_each_case[i - 1]

    derivation.part(f"Under population {i}", [Distributed(x, Normal(mean, Sigma))])
    substituted = mean.T * W * delta - midpoint_term
    factored = (mean.T - half * (mu1 + mu2).T) * W * delta
    (
        derivation.chain(Expectation(U), f"mean_{i}", question=rf"Find the mean of $U$ under $\pi_{i}$.")
        .eq(substituted, "$U$ is linear in $x$", marks=1, at=line(232, 270))
        .eq(factored, r"take out the factor $\Sigma^{-1}\delta$", at=line(234, 272))
        .eq(half * (mean - other).T * W * delta, "collect the means", marks=1, at=line(236, 274))
        .eq(expected, r"$\Delta$ is the squared Mahalanobis distance", marks=1, at=line(238, 276))
    )
    centred = (x - mean).T * W * delta
    moment = delta.T * W * Expectation(outer(x - mean)) * W * delta
    sandwich = delta.T * W * Sigma * W * delta
    (
        derivation.chain(Variance(U), f"variance_{i}", question=rf"Find the variance of $U$ under $\pi_{i}$.")
        .eq(Variance(x.T * W * delta), "a constant has no variance", marks=1, at=line(244, 282))
        .eq(Expectation(centred**2), "the mean square about the mean", at=line(250, 289))
        .eq(
            Expectation(delta.T * W * (x - mean) * (x - mean).T * W * delta),
            "a scalar is its own transpose",
            at=line(254, 291),
        )
        .eq(moment, "constants leave the expectation", marks=1, at=line(256, 292))
        .eq(sandwich, "the covariance matrix of $x$", marks=1, at=line(258, 293))
        .eq(form(delta, Sigma), r"$\Sigma\Sigma^{-1} = I$", marks=1, at=line(260, 294))
        .eq(Delta, "the squared Mahalanobis distance", at=line(262, 295))
    )
    derivation.claim(
        Distributed(U, Normal(expected, Delta)),
        "a linear function of a normal vector is normal",
        f"law_{i}",
        at=line(264, 298),
    )


under(1, mu1, mu2, Delta / 2)
under(2, mu2, mu1, -(Delta / 2))
