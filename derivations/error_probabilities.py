"""The two probabilities of error of the rule U ≥ c, and the cut-off of least expected cost."""

from derivations import notation
from derivations.notation import (
    Delta,
    L,
    Sigma,
    U,
    c,
    c12,
    c21,
    delta,
    mu1,
    mu2,
    q1,
    q2,
    r1,
    r2,
    type_one,
    type_two,
    x,
)
from stepcheck.derivation import Derivation
from stepcheck.terms import (
    Define,
    Distributed,
    Exp,
    Gradient,
    Normal,
    Phi,
    Pi,
    Probability,
    Sqrt,
    as_term,
    equal,
    unequal,
)

derivation = Derivation(
    "error_probabilities",
    "The two probabilities of error",
    statement=r"The rule $U \ge c$ errs with probability $\Phi((c - \Delta/2)/\sqrt{\Delta})$ under "
    r"$\pi_1$ and $\Phi(-(c + \Delta/2)/\sqrt{\Delta})$ under $\pi_2$, where $\Delta$ is the squared "
    r"Mahalanobis distance. At $c = 0$ both are $\Phi(-\sqrt{\Delta}/2)$.",
    side_conditions=[
        notation.DELTA_IS_SQUARED,
        "The populations are normal, with known parameters and different means.",
    ],
    source=notation.NOT_IN_THE_NOTES,
)
DISTINCT = [*notation.DISTANCE, notation.DISCRIMINANT, unequal(delta, 0)]
root = Sqrt(Delta)

derivation.part("Under population 1", [*DISTINCT, Distributed(x, Normal(mu1, Sigma))])
(
    derivation.chain(Probability(U < c), "error_1", question=r"Find the probability of error under $\pi_1$.")
    .eq(
        Probability((U - Delta / 2) / root < (c - Delta / 2) / root),
        r"standardise $U \sim N(\Delta/2, \Delta)$",
        marks=2,
    )
    .eq(type_one(c), "the left side is standard normal", marks=1)
)

derivation.part("Under population 2", [*DISTINCT, Distributed(x, Normal(mu2, Sigma))])
(
    derivation.chain(Probability(U >= c), "error_2", question=r"Find the probability of error under $\pi_2$.")
    .eq(
        Probability((U + Delta / 2) / root >= (c + Delta / 2) / root),
        r"standardise $U \sim N(-\Delta/2, \Delta)$",
        marks=2,
    )
    .eq(1 - Phi((c + Delta / 2) / root), "the left side is standard normal")
    .eq(type_two(c), "the normal law is symmetric", marks=1)
)

derivation.part("The cut-off 0", [Delta > 0, Define(c, as_term(0))])
derivation.chain(type_one(c), "error_at_zero").eq(Phi(-(root / 2)), r"$\sqrt{\Delta}$ is the distance itself")
derivation.chain(type_two(c), "other_error_at_zero").eq(Phi(-(root / 2)), "the two errors are equally likely")

cost = q1 * c21 * type_one(c) + q2 * c12 * type_two(c)
derivation.part(
    "The expected cost",
    [
        Delta > 0,
        *notation.PRIORS,
        *notation.COSTS,
        Define(L, q1 * r1 + q2 * r2),
        Define(r1, c21 * type_one(c)),
        Define(r2, c12 * type_two(c)),
    ],
    "As a function of the cut-off, the expected cost is stationary only at the Bayes cut-off.",
)
derivation.chain(L, "expected_cost").eq(cost, "weight each error by its prior and its cost")
height = Exp(-((c + Delta / 2) ** 2 / (2 * Delta))) / Sqrt(2 * Pi() * Delta)
derivation.chain(Gradient(L, c), "slope").eq(
    (q1 * c21 * Exp(c) - q2 * c12) * height, "at $c$ the two densities of $U$ are in the ratio $e^c$"
)
(
    derivation.suppose(equal(q1 * c21 * Exp(c) - q2 * c12, 0), "best_cutoff")
    .iff(equal(Exp(c), q2 * c12 / (q1 * c21)), "the slope has the sign of its first factor, which increases")
    .iff(equal(c, notation.BAYES_CUTOFF.value), "take logarithms")
)
