"""Do the two means differ at all? Hotelling's T² and its F law."""

from derivations import notation
from derivations.notation import D2, C, S, Sigma, d, delta, form, k, n, outer, p
from stepcheck import terms as t
from stepcheck.derivation import Derivation

T2, F, v, w = t.scalar("T^2"), t.scalar("F"), t.scalar("v"), t.scalar("w")
G = t.matrix("G", p, p)
m = n - p + 1

derivation = Derivation(
    "hotelling_t2",
    "Hotelling's test of equal means",
    statement=r"If the two normal populations have the same mean, Hotelling's $T^2 = kD^2$ has a known law: "
    r"$F = \frac{n - p + 1}{np} T^2$ has the $F$ distribution with $p$ and $n - p + 1$ degrees of freedom.",
    givens=notation.SIZES,
    side_conditions=[
        notation.D_IS_SQUARED,
        notation.S_IS_INVERTIBLE,
        "The samples are independent and normal, with one covariance matrix.",
    ],
    source=notation.NOT_IN_THE_NOTES,
)
HOTELLING = t.Define(T2, k * D2)

derivation.part(
    "The statistic", [*notation.SAMPLE_DISTANCE, HOTELLING, t.Define(C, n * S), t.unequal(t.Det(G), 0)]
)
derivation.chain(k * form(G * d, G * S * G.T), "invariance").eq(
    T2, "any invertible change of variables $G$ cancels"
)
(
    derivation.chain(
        t.Det(C) / t.Det(C + k * outer(d)), "wilks", question="Write Wilks's ratio in terms of $T^2$."
    )
    .eq(1 / (1 + k * form(d, C)), "the matrix determinant lemma", marks=2)
    .eq(1 / (1 + T2 / n), "so $T^2$ gives the likelihood-ratio test", marks=1)
)

derivation.part(
    "The difference of the means",
    [*notation.NORMAL_SAMPLES, *notation.MEANS, notation.DIFFERENCE, notation.DELTA],
)
derivation.claim(
    t.Distributed(d, t.Normal(delta, Sigma / k)), "a linear function of normal vectors", "law_of_d"
)

NUMERATOR = t.Define(v, k * form(d, Sigma))
derivation.part(
    "If the means are equal",
    [t.definite(Sigma), t.Distributed(d, t.Normal(t.Zero(d.shape), Sigma / k)), NUMERATOR],
    r"Were $\Sigma$ known, the test would use $v$.",
)
derivation.claim(t.Distributed(v, t.ChiSquare(p)), "a sum of $p$ squares of standard normals", "law_of_v")

derivation.part(
    "The price of estimating the covariance matrix",
    [
        *notation.SAMPLE_DISTANCE,
        t.definite(Sigma),
        t.unequal(d, 0),
        HOTELLING,
        t.Define(C, n * S),
        NUMERATOR,
        t.Define(w, form(d, Sigma) / form(d, C)),
    ],
)
(
    derivation.chain(T2, "ratio", question="Write $T^2$ as a ratio of two chi-square variables.")
    .eq(n * k * form(d, C), "$C$ is $n$ times $S$", marks=1)
    .eq(n * v / w, r"multiply and divide by $d'\Sigma^{-1}d$", marks=2)
)
derivation.cite(
    "Wishart's theorem",
    r"$C$ has the law $W_p(n, \Sigma)$ and is independent of $d$. So whatever $d$ is, $w$ has the law "
    r"$\chi^2_{n - p + 1}$, and $w$ is independent of $v$",
)

derivation.part(
    "The law of the statistic",
    [
        m > 0,
        t.Distributed(v, t.ChiSquare(p)),
        t.Distributed(w, t.ChiSquare(m)),
        t.Independent((v, w)),
        t.Define(T2, n * v / w),
        t.Define(F, m / (n * p) * T2),
    ],
)
derivation.chain(F, "statistic").eq((v / p) / (w / m), "each chi-square over its degrees of freedom")
derivation.claim(t.Distributed(F, t.FisherF(p, m)), "this is what defines the $F$ distribution", "law")
