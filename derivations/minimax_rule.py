"""The minimax rule is the Bayes rule whose two risks are equal."""

from derivations import notation
from derivations.notation import (
    Delta,
    R1_star,
    R2_star,
    bayes_regions,
    c,
    c12,
    c21,
    p1,
    p2,
    partition,
    q1,
    q2,
    r1,
    r1_star,
    r2,
    r2_star,
    type_one,
    type_two,
    x,
)
from stepcheck.derivation import Derivation
from stepcheck.terms import Define, Exp, Function, Implies, Log, Max, Min, Phi, Sqrt, equal, scalar

t, h = scalar("t"), Function("h")

derivation = Derivation(
    "minimax_rule",
    "The minimax rule",
    statement=r"A Bayes rule with equal conditional risks makes the larger risk least. For normal "
    r"populations its cut-off solves "
    r"$c(2|1) \Phi((c - \Delta/2)/\sqrt{\Delta}) = c(1|2) \Phi(-(c + \Delta/2)/\sqrt{\Delta})$, where "
    r"$\Delta$ is the squared Mahalanobis distance.",
    givens=notation.COSTS,
    side_conditions=[
        notation.DELTA_IS_SQUARED,
        "The means must differ. The equation then has exactly one root, which is 0 for equal costs.",
        "The notes define the rule. They give neither the argument nor the equation.",
    ],
    source=notation.notes("170–177"),
)

derivation.part(
    "A lower bound on the larger risk",
    [
        *notation.PRIORS,
        *notation.DENSITIES,
        *bayes_regions(c21 * q1 * p1(x), c12 * q2 * p2(x)),
        partition(R1_star, R2_star),
        *notation.RISKS,
        *notation.RIVAL_RISKS,
    ],
    "Let $R$ be the Bayes rule for any priors, and $R^*$ any procedure.",
)
(
    derivation.chain(
        Max(r1_star, r2_star), "bound", question="Bound the larger risk of any procedure from below."
    )
    .ge(q1 * r1_star + q2 * r2_star, "the larger of two numbers is at least their weighted average", marks=1)
    .ge(q1 * r1 + q2 * r2, "the Bayes rule has the least expected loss", marks=2)
    .ge(Min(r1, r2), "a weighted average is at least the smaller number", marks=1)
)

derivation.part("Equal risks", text="If the risks of $R$ are equal, that bound is its own larger risk.")
derivation.claim(
    Implies(equal(r1, r2), equal(Min(r1, r2), Max(r1, r2))), "so $R$ is minimax", "equaliser", at=172
)

derivation.part(
    "Every cut-off is a Bayes rule",
    [Define(q1, c12 / (c12 + c21 * Exp(c))), Define(q2, 1 - q1)],
    r"For normal populations the rule $U \ge c$ is the Bayes rule for these priors.",
)
derivation.chain(notation.BAYES_CUTOFF.value, "least_favourable").eq(Log(Exp(c)), "put in the priors").eq(
    c, "cancel"
)

derivation.part(
    "The cut-off equation",
    [
        Delta > 0,
        Define(r1, c21 * type_one(c)),
        Define(r2, c12 * type_two(c)),
        Define(h(t), c21 * type_one(t) - c12 * type_two(t)),
    ],
    "The minimax cut-off is the root of $h$, the difference of the risks.",
)
derivation.chain(r1 - r2, "balance").eq(
    c21 * type_one(c) - c12 * type_two(c), "the two probabilities of error", at=174
)
derivation.claim(
    Implies(c < t, type_one(c) < type_one(t)), "the first error grows with the cut-off", "first_grows"
)
derivation.claim(Implies(c < t, type_two(c) > type_two(t)), "the second shrinks", "second_shrinks")
derivation.claim(Implies(c < t, h(c) < h(t)), "so there is at most one root", "unique")
derivation.cite("The intermediate value theorem", "$h$ runs from $-c(1|2)$ to $c(2|1)$, so there is a root")
derivation.chain(h(0), "equal_costs").eq(
    (c21 - c12) * Phi(-(Sqrt(Delta) / 2)), "with equal costs the root is 0"
)
