"""The expected loss of a procedure, its conditional risks, and admissibility."""

from derivations import notation
from derivations.errata.procedures import EXPECTED_LOSS
from derivations.notation import (
    R1,
    R2,
    L,
    L_star,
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
from stepcheck.terms import And, Define, Implies, scalar

P11, P21 = scalar("P(1|1,R)"), scalar("P(2|1,R)")
P22, P12 = scalar("P(2|2,R)"), scalar("P(1|2,R)")

derivation = Derivation(
    "expected_loss",
    "The expected loss of a procedure",
    statement=r"A procedure $R$ classifies $x$ into $\pi_i$ when it falls in $R_i$. Its expected loss is "
    r"$L = q_1 c(2|1) P(2|1,R) + q_2 c(1|2) P(1|2,R)$, and a procedure that makes $L$ least is admissible.",
    givens=[*notation.PRIORS, *notation.COSTS, Define(L, q1 * r1 + q2 * r2)],
    side_conditions=[
        "$R_1$ and $R_2$ partition the space, and a correct decision costs nothing.",
        "Admissibility needs both priors to be positive.",
    ],
    source=notation.notes("56–110"),
    errata=EXPECTED_LOSS,
)

derivation.part(
    "Probabilities and risks",
    [
        *notation.DENSITIES,
        partition(R1, R2),
        Define(P11, over(R1, p1(x))),
        Define(P21, over(R2, p1(x))),
        Define(P22, over(R2, p2(x))),
        Define(P12, over(R1, p2(x))),
        Define(r1, c21 * P21),
        Define(r2, c12 * P12),
    ],
    r"The conditional risk $r(i,R)$ is the expected loss when $x$ comes from $\pi_i$.",
)
(
    derivation.chain(
        P11 + P21, "total_1", question=r"Show that the two probabilities under $\pi_1$ add to 1."
    )
    .eq(over(R1, p1(x)) + over(R2, p1(x)), "each is the mass of $p_1$ in a region", marks=1, at=74)
    .eq(1, "the two regions make up the space, and $p_1$ is a density", marks=1)
)
derivation.chain(P22 + P12, "total_2").eq(1, r"likewise under $\pi_2$")
weighted = q1 * c21 * P21 + q2 * c12 * P12
(
    derivation.chain(L, "loss", question="Write the expected loss in terms of the densities.")
    .eq(weighted, "weight each risk by its prior", marks=1, at=86)
    .eq(
        q1 * c21 * over(R2, p1(x)) + q2 * c12 * over(R1, p2(x)),
        "a mistake is made when $x$ falls in the other region",
        marks=2,
        at=158,
    )
)

derivation.part(
    "Admissibility",
    [Define(L_star, q1 * r1_star + q2 * r2_star)],
    "$R^*$ is better than $R$ if neither of its risks is larger and one is smaller. It would then have the "
    "smaller expected loss, so nothing is better than a procedure whose loss is least.",
)
derivation.claim(Implies(And((r1_star < r1, r2_star <= r2)), L_star < L), "$q_1$ is positive", "better_1")
derivation.claim(Implies(And((r1_star <= r1, r2_star < r2)), L_star < L), "$q_2$ is positive", "better_2")
