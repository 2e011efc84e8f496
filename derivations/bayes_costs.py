"""The Bayes rule when the two mistakes have different costs."""

from derivations import notation
from derivations.errata.procedures import BAYES_COSTS
from derivations.notation import (
    R2,
    L,
    L_star,
    R1_star,
    R2_star,
    bayes_regions,
    c12,
    c21,
    over,
    p1,
    p2,
    partition,
    q1,
    q2,
    r1,
    r1_star,
    r2,
    r2_star,
    x,
)
from stepcheck.derivation import Derivation
from stepcheck.terms import Define, Function, as_term

g = Function("g")
first, second = c21 * q1 * p1(x), c12 * q2 * p2(x)

derivation = Derivation(
    "bayes_costs",
    "The Bayes rule with costs",
    statement=r"With any positive costs the expected loss is least when $R_1$ is the region "
    r"$p_1(x)/p_2(x) \ge q_2 c(1|2)/(q_1 c(2|1))$.",
    givens=[*notation.PRIORS, *notation.COSTS, *notation.DENSITIES, Define(g(x), first - second)],
    side_conditions=[
        r"The ratio form needs $p_2(x) > 0$ and $q_1 c(2|1) > 0$. The form $g(x) \ge 0$ needs neither.",
        "Ties are given to $R_1$.",
    ],
    source=notation.notes("156–168"),
    errata=BAYES_COSTS,
)

derivation.part(
    "No procedure does better",
    [
        *bayes_regions(g(x), as_term(0)),
        partition(R1_star, R2_star),
        *notation.RISKS,
        *notation.RIVAL_RISKS,
        Define(L, q1 * r1 + q2 * r2),
        Define(L_star, q1 * r1_star + q2 * r2_star),
    ],
    "Let $R$ be the rule that follows the sign of $g$, and $R^*$ any other procedure.",
)
loss = c21 * q1 * over(R2_star, p1(x)) + c12 * q2 * over(R1_star, p2(x))
(
    derivation.chain(
        L_star, "optimal", question="Show that no procedure has a smaller expected loss than $R$."
    )
    .eq(loss, "the expected loss", marks=1, at=158)
    .eq(over(R2_star, g(x)) + c12 * q2, "$p_2$ integrates to 1 over the two regions", marks=2)
    .ge(over(R2, g(x)) + c12 * q2, "$R_2$ holds all the points where $g$ is negative, and no others", marks=2)
    .eq(L, "the same steps for $R$, in reverse")
)

derivation.part("The region as a ratio", [p2(x) > 0])
(
    derivation.suppose(g(x) >= 0, "region", question="Write $R_1$ in terms of the ratio of the densities.")
    .iff(first >= second, "the definition of $g$", at=161)
    .iff(p1(x) / p2(x) >= q2 * c12 / (q1 * c21), "divide by positive factors", marks=1, at=166)
)
