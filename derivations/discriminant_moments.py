"""The mean, the variance and the law of the discriminant U under each population."""

from derivations.notation import (
    DELTA_IS_SQUARED,
    DISCRIMINANT,
    DISTANCE,
    SQUARE_OF_THE_MEAN,
    Delta,
    Sigma,
    U,
    delta,
    form,
    half,
    mu1,
    mu2,
    notes,
    outer,
    p,
    x,
)
from stepcheck.derivation import Derivation
from stepcheck.terms import Distributed, Expectation, Normal, Term, Variance, equal, vector

derivation = Derivation(
    "discriminant_moments",
    "The distribution of the discriminant",
    statement=r"$U \sim N(\Delta/2, \Delta)$ under $\pi_1$ and $U \sim N(-\Delta/2, \Delta)$ under $\pi_2$, "
    r"where $\Delta$ is the squared Mahalanobis distance.",
    givens=[*DISTANCE, DISCRIMINANT],
    side_conditions=[
        DELTA_IS_SQUARED + r" The standard deviation of $U$ is $\sqrt{\Delta}$.",
        r"The means must differ, or $U$ is the constant 0.",
        "The mean and the variance need only the first two moments of $x$. The law needs normality.",
    ],
    source=notes("224–298"),
)
W = Sigma.inv
midpoint_term = half * (mu1 + mu2).T * W * delta


def under(i: int, mean: Term, other: Term, expected: Term) -> None:
    """The notes make the same argument for both populations."""
    derivation.part(f"Under population {i}", [Distributed(x, Normal(mean, Sigma))])
    substituted = mean.T * W * delta - midpoint_term
    factored = (mean.T - half * (mu1 + mu2).T) * W * delta
    (
        derivation.chain(Expectation(U), f"mean_{i}", question=rf"Find the mean of $U$ under $\pi_{i}$.")
        .eq(substituted, "$U$ is linear in $x$", marks=1)
        .eq(factored, r"take out the factor $\Sigma^{-1}\delta$")
        .eq(half * (mean - other).T * W * delta, "collect the means", marks=1)
        .eq(expected, r"$\Delta$ is the squared Mahalanobis distance", marks=1)
    )
    centred = (x - mean).T * W * delta
    moment = delta.T * W * Expectation(outer(x - mean)) * W * delta
    sandwich = delta.T * W * Sigma * W * delta
    (
        derivation.chain(Variance(U), f"variance_{i}", question=rf"Find the variance of $U$ under $\pi_{i}$.")
        .eq(Variance(x.T * W * delta), "a constant has no variance", marks=1)
        .eq(Expectation(centred**2), "the mean square about the mean")
        .eq(Expectation(delta.T * W * (x - mean) * (x - mean).T * W * delta), "a scalar is its own transpose")
        .eq(moment, "constants leave the expectation", marks=1)
        .eq(sandwich, "the covariance matrix of $x$", marks=1)
        .eq(form(delta, Sigma), r"$\Sigma\Sigma^{-1} = I$", marks=1)
        .eq(Delta, "the squared Mahalanobis distance")
    )
    derivation.claim(
        Distributed(U, Normal(expected, Delta)), "a linear function of a normal vector is normal", f"law_{i}"
    )
    derivation.error(
        notes((234, 272)[i - 1]),
        "Half of the other mean is subtracted a second time.",
        written=equal(substituted, (mean.T - half * (mu1 + mu2).T - half * other.T) * W * delta),
        corrected=equal(substituted, factored),
    )
    derivation.slip(
        notes(("242–248", "280–286")[i - 1]),
        "The mean stands where the random vector belongs, so each of these lines is 0.",
        written=equal(Variance(U), Variance(mean.T * W * delta)),
        corrected=equal(Variance(U), Variance(x.T * W * delta)),
    )
    if i == 1:
        derivation.slip(
            notes("250–258"),
            r"The constant $\delta$ stands for the random factor $x - \mu^{(1)}$.",
            written=equal(delta.T * W * Expectation(outer(delta)) * W * delta, sandwich),
            corrected=equal(moment, sandwich),
        )
        derivation.slip(
            notes(226),
            "The mean has lost its label, so it is that of neither population.",
            written=equal(Expectation(x), vector(r"\mu", p)),
            corrected=equal(Expectation(x), mean),
        )
    else:
        derivation.slip(
            notes(289),
            SQUARE_OF_THE_MEAN,
            written=equal(Variance(U), Expectation(centred) ** 2),
            corrected=equal(Variance(U), Expectation(centred**2)),
        )
        derivation.slip(
            notes("295–298"),
            r"The squared distance is copied as $d$, the notes' letter for the vector $\delta$.",
            written=equal(form(delta, Sigma), delta),
            corrected=equal(form(delta, Sigma), Delta),
        )


under(1, mu1, mu2, Delta / 2)
under(2, mu2, mu1, -(Delta / 2))
