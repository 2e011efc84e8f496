"""Assigning x to the nearer projected mean is the rule U ≥ 0."""

from derivations import notation
from derivations.errata.fisher import NEARER_MEAN
from derivations.notation import Delta, Sigma, U, delta, mu1, mu2, x
from stepcheck.derivation import Derivation
from stepcheck.terms import Define, Distributed, Expectation, Moments, scalar, unequal

m1, m2, y = scalar("m_1"), scalar("m_2"), scalar("y")
W = Sigma.inv

derivation = Derivation(
    "nearer_mean",
    "The nearer projected mean",
    statement=r"Fisher's discriminant $y$ has means $m_1$ and $m_2$, which differ by the squared Mahalanobis "
    r"distance $\Delta$. Assigning $x$ to the nearer of them is the rule $U \ge 0$.",
    givens=[
        *notation.DISTANCE,
        notation.DISCRIMINANT,
        Define(y, delta.T * W * x),
        Define(m1, delta.T * W * mu1),
        Define(m2, delta.T * W * mu2),
    ],
    side_conditions=[
        notation.DELTA_IS_SQUARED,
        "Normality is not needed, only the two means and a common covariance matrix.",
        r"$m_1 = m_2$ means that the populations have the same mean, and the rule then decides nothing.",
    ],
    source=notation.notes("63–71", notation.SHORT_NOTES),
    errata=NEARER_MEAN,
)

derivation.part("Under population 1", [Distributed(x, Moments(mu1, Sigma))])
derivation.chain(Expectation(y), "mean_1").eq(delta.T * W * Expectation(x), "the mean is linear", at=65).eq(
    m1, "the mean of $x$", at=65
)
derivation.part("Under population 2", [Distributed(x, Moments(mu2, Sigma))])
derivation.chain(Expectation(y), "mean_2").eq(m2, "in the same way", at=65)

derivation.part("The rule", [unequal(delta, 0)])
(
    derivation.chain(m1 - m2, "gap", question="Find the difference of the projected means.")
    .eq(delta.T * W * (mu1 - mu2), "take out the common factor", marks=1, at=69)
    .eq(Delta, "the squared Mahalanobis distance", marks=1, at=69)
)
derivation.claim(m1 > m2, r"$\Sigma^{-1}$ is positive definite", "order", at=71)
(
    derivation.suppose(
        (y - m1) ** 2 <= (y - m2) ** 2,
        "rule",
        question="Show that the nearer mean gives the rule $U \\ge 0$.",
    )
    .iff((m1 - m2) * (2 * y - m1 - m2) >= 0, "a difference of two squares", marks=1)
    .iff(y >= (m1 + m2) / 2, "divide by $m_1 - m_2$, which is positive", marks=1, at=71)
    .iff(U >= 0, "$U$ is $y$ less the midpoint")
)
