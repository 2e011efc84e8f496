"""Lines 56–168: the expected loss and the Bayes rule, for any two densities."""

from derivations import notation
from derivations.errata.entries import error
from derivations.notation import R1, R2, L, R1_star, R2_star, c12, c21, over, p1, p2, partition, q1, q2, x
from stepcheck.terms import Define, Integral, equal, scalar

P21, P12 = scalar("P(2|1,R)"), scalar("P(1|2,R)")

EXPECTED_LOSS = [
    error(
        86,
        "The first term has no prior.",
        written=equal(L, c21 * P21 + c12 * P12 * q2),
        corrected=equal(L, c21 * P21 * q1 + c12 * P12 * q2),
        givens=[*notation.PRIORS, *notation.COSTS, Define(L, q1 * c21 * P21 + q2 * c12 * P12)],
        check="the line defines $L$, and only the sentences above it say what $L$ should be",
    )
]

line_146 = (
    q1 * over(R2_star, p1(x))
    - q2 * over(R2_star, p2(x))
    + q2 * over(R2_star, p2(x))
    + q2 * over(R1_star, p2(x))
)
difference = over(R2_star, q1 * p1(x) - q2 * p2(x))

BAYES_RULE = [
    error(
        148,
        "The last integral is taken over $R_1^*$. It is over the whole space, and so then becomes 1.",
        written=equal(line_146, difference + q2 * over(R1_star, p2(x))),
        corrected=equal(line_146, difference + q2 * Integral(p2(x), x)),
        givens=[*notation.PRIORS, *notation.DENSITIES, partition(R1_star, R2_star)],
        check=148,
    )
]

BAYES_COSTS = [
    error(
        157,
        "The regions are swapped, so the correct decisions are charged. The next line swaps them back.",
        written=equal(L, c21 * q1 * over(R1, p1(x)) + c12 * q2 * over(R2, p2(x))),
        corrected=equal(L, c21 * q1 * over(R2, p1(x)) + c12 * q2 * over(R1, p2(x))),
        givens=[
            *notation.PRIORS,
            *notation.COSTS,
            *notation.DENSITIES,
            partition(R1, R2),
            Define(P21, over(R2, p1(x))),
            Define(P12, over(R1, p2(x))),
            Define(L, q1 * c21 * P21 + q2 * c12 * P12),
        ],
        check=158,
    )
]
