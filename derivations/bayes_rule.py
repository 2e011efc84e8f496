"""With unit costs, choosing the population with the larger posterior probability is best."""

from derivations.errata.procedures import BAYES_RULE
from derivations.notation import (
    DENSITIES,
    PRIORS,
    R1,
    R2,
    L,
    L_star,
    R1_star,
    R2_star,
    bayes_regions,
    notes,
    over,
    p1,
    p2,
    partition,
    q1,
    q2,
    x,
)
from stepcheck.derivation import Derivation
from stepcheck.terms import Define, Function, Integral, as_term

g = Function("g")

derivation = Derivation(
    "bayes_rule",
    "The Bayes rule",
    statement=r"With unit costs the probability of misclassification is least when $R_1$ is the region "
    r"$q_1 p_1(x) \ge q_2 p_2(x)$.",
    givens=[*PRIORS, *DENSITIES, Define(g(x), q1 * p1(x) - q2 * p2(x))],
    side_conditions=[
        "Equal costs are both scaled to 1.",
        "Ties are given to $R_1$. If they have probability 0, the rule is unique up to null sets.",
    ],
    source=notes("112–155"),
    errata=BAYES_RULE,
)

mixture = q1 * p1(x) + q2 * p2(x)
derivation.part("The rule", [mixture > 0], "Choose the population with the larger posterior probability.")
(
    derivation.suppose(q1 * p1(x) / mixture >= q2 * p2(x) / mixture, "region")
    .iff(q1 * p1(x) >= q2 * p2(x), "the denominator is positive", at=136)
    .iff(g(x) >= 0, "subtract")
)

derivation.part(
    "No procedure does better",
    [
        *bayes_regions(g(x), as_term(0)),
        partition(R1_star, R2_star),
        Define(L, q1 * over(R2, p1(x)) + q2 * over(R1, p2(x))),
        Define(L_star, q1 * over(R2_star, p1(x)) + q2 * over(R1_star, p2(x))),
    ],
    "Let $R$ be that rule and $R^*$ any other procedure.",
)
padded = (
    q1 * over(R2_star, p1(x))
    - q2 * over(R2_star, p2(x))
    + q2 * over(R2_star, p2(x))
    + q2 * over(R1_star, p2(x))
)
gathered = over(R2_star, g(x)) + q2 * Integral(p2(x), x)
(
    derivation.chain(
        L_star, "optimal", question="Show that no procedure has a smaller expected loss than $R$."
    )
    .eq(padded, "add and subtract an integral over $R_2^*$", marks=1, at=146)
    .eq(gathered, "the two regions make up the space", marks=2, at=148)
    .eq(over(R2_star, g(x)) + q2, "$p_2$ is a density", marks=1, at=150)
    .ge(
        over(R2, g(x)) + q2,
        "$R_2$ holds all the points where $g$ is negative, and no others",
        marks=2,
        at=152,
    )
    .eq(L, "the same steps for $R$, in reverse")
)
derivation.chain(L_star - L, "excess").eq(
    Integral(abs(g(x)), x, R1(x) * R2_star(x)) + Integral(abs(g(x)), x, R2(x) * R1_star(x)),
    "the excess comes from the points where the procedures differ",
)
derivation.cite(
    "The vanishing integral theorem",
    "a non-negative function with integral 0 is 0 almost everywhere, so a procedure as good as $R$ differs "
    "from it only on ties and on a null set",
    at=155,
)
