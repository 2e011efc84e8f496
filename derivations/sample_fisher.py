"""The ratio of the variation between the samples to that within is greatest at l ∝ S⁻¹d."""

from derivations import notation
from derivations.errata.fisher import SAMPLE_FISHER
from derivations.notation import D2, S, c, d, form, k, l, lam, n, x
from stepcheck.derivation import Derivation
from stepcheck.terms import Define, Gradient, Proportional, equal, scalar, unequal

Q, phi, v = scalar("Q"), scalar(r"\phi"), scalar("v")
between, within = scalar("B"), scalar("W")

derivation = Derivation(
    "sample_fisher",
    "Fisher's criterion in the samples",
    statement=r"The mean square between the samples, divided by that within them, is "
    r"$Q = k(l'd)^2/(l'Sl)$. It is greatest at $l \propto S^{-1}d$, where it equals $kD^2$.",
    givens=[*notation.SIZES, *notation.SAMPLE_DISTANCE, Define(Q, k * (l.T * d) ** 2 / (l.T * S * l))],
    side_conditions=[
        notation.D_IS_SQUARED + " So $kD^2$ is Hotelling's $T^2$.",
        notation.S_IS_INVERTIBLE,
        r"The sample means must differ and $l \ne 0$. The stationary points with $d'l = 0$ are the minimum.",
    ],
    source=notation.notes("387–477"),
    errata=SAMPLE_FISHER,
)

derivation.part(
    "The criterion",
    [Define(between, k * (l.T * d) ** 2), Define(within, n * l.T * S * l), unequal(l, 0)],
    "The sums of squares between and within the samples have 1 and $n$ degrees of freedom.",
)
(
    derivation.chain(between / (within / n), "criterion")
    .eq(k * (l.T * d * d.T * l / (l.T * S * l)), "a scalar is its own transpose", at=447)
    .eq(Q, "the criterion")
)

derivation.part(
    "The stationary point",
    [
        Define(phi, l.T * d * d.T * l - lam * (l.T * S * l - c)),
        Define(v, d.T * l),
        unequal(v, 0),
        unequal(lam, 0),
    ],
    r"Hold the denominator at $c$, with a multiplier $\lambda$.",
)
slope = 2 * d * d.T * l - 2 * lam * S * l
(
    derivation.suppose(
        equal(Gradient(phi, l), 0), "direction", question="Find the direction of the stationary $l$."
    )
    .iff(equal(slope, 0), "differentiate both quadratic forms", marks=2, at=455)
    .iff(equal(v * d, lam * S * l), "$d'l$ is the scalar $v$", marks=1, at=457)
    .iff(equal(l, v / lam * S.inv * d), r"multiply by $S^{-1}/\lambda$", marks=1, at=463)
    .implies(Proportional(l, S.inv * d), r"$v/\lambda$ is a non-zero scalar", marks=1, at=469)
)

derivation.part("It is the maximum", [unequal(l, 0)])
(
    derivation.chain(Q, "maximum", question="Show that $Q$ never exceeds $kD^2$.")
    .le(k * (l.T * S * l) * (form(d, S)) / (l.T * S * l), "the Cauchy–Schwarz inequality", marks=2)
    .eq(k * D2, "cancel the mean square within", marks=1)
)

derivation.part("The best discriminant", [unequal(d, 0), Define(l, S.inv * d)])
derivation.chain(Q, "attained").eq(k * D2, "both $l'd$ and $l'Sl$ are $D^2$, so the bound is attained")
derivation.chain(x.T * l, "discriminant").eq(
    x.T * S.inv * d, "the first term of the plug-in statistic $V$", at=475
)
