"""When the likelihood-ratio rule is the plug-in rule."""

from derivations import notation
from derivations.notation import N1, N2, C, S, V, a1, a2, form, n, u1, u2
from stepcheck.derivation import Derivation
from stepcheck.terms import Define, Iff, definite, equal

derivation = Derivation(
    "likelihood_plug_in",
    "The likelihood-ratio rule and the plug-in rule",
    statement=r"At the threshold 1 the likelihood-ratio rule is "
    r"$a_2 u_2'S^{-1}u_2 \ge a_1 u_1'S^{-1}u_1$. When $N_1 = N_2$ this is the plug-in rule $V \ge 0$. "
    "Otherwise its boundary is quadratic.",
    givens=[
        notation.SIZES[0],
        n > 0,
        definite(S),
        Define(C, n * S),
        notation.DIFFERENCE,
        notation.PLUG_IN,
        *notation.NEW_POINT,
    ],
    side_conditions=[
        "The two rules agree at every $x$ when $N_1 = N_2$, the threshold is 1 and the cut-off is 0.",
        notation.S_IS_INVERTIBLE,
    ],
    source=notation.NOT_IN_THE_NOTES,
)
first, second = form(u1, S), form(u2, S)
favours_first = (1 + a2 * u2.T * C.inv * u2) / (1 + a1 * u1.T * C.inv * u1) >= 1
weighted = a2 * u2.T * S.inv * u2 - a1 * u1.T * S.inv * u1

derivation.part("Any two sample sizes", text=r"At the threshold 1, $x$ goes to $\pi_1$ when $L_0 \ge L_1$.")
(
    derivation.suppose(
        favours_first, "rule", question="Simplify the likelihood-ratio rule at the threshold 1."
    )
    .iff(a2 * u2.T * C.inv * u2 >= a1 * u1.T * C.inv * u1, "the denominator is positive", marks=1)
    .iff(weighted >= 0, "$C$ is a positive multiple of $S$", marks=1)
)
(
    derivation.chain(weighted, "statistic", question="Compare that statistic with $V$.")
    .eq((a1 + a2) / 2 * (second - first) + (a2 - a1) / 2 * (second + first), "split the weights", marks=1)
    .eq((a1 + a2) * V + (a2 - a1) / 2 * (second + first), "the second term is quadratic in $x$", marks=2)
)
derivation.chain(a2 - a1, "weights").eq((N2 - N1) / ((N1 + 1) * (N2 + 1)), "it vanishes only for equal sizes")

derivation.part("Equal sample sizes", [equal(N2, N1)])
derivation.chain(weighted, "equal_sizes").eq(2 * a1 * V, "the weights are equal")
derivation.claim(Iff(favours_first, V >= 0), "so the two rules are one", "same_rule")
