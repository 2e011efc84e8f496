"""Fisher's discriminant: the stationary point by Lagrange, and that it is the maximum by Cauchy–Schwarz."""

from derivations import notation
from derivations.errata.fisher import FISHER_LAGRANGE
from derivations.notation import Delta, Sigma, c, delta, form, l, lam, mu1, mu2, outer, p, x
from stepcheck.derivation import Derivation
from stepcheck.terms import (
    Define,
    Distributed,
    Expectation,
    Gradient,
    Moments,
    Mul,
    Proportional,
    Variance,
    equal,
    scalar,
    unequal,
    vector,
)

Q, phi, v, t, r = scalar("Q"), scalar(r"\phi"), scalar("v"), scalar("t"), vector("r", p)
X1, X2 = vector("X^{(1)}", p), vector("X^{(2)}", p)
W = Sigma.inv

derivation = Derivation(
    "fisher_lagrange",
    "Fisher's linear discriminant",
    statement=r"Of all linear functions $l'x$, the one that best separates the populations has "
    r"$l \propto \Sigma^{-1}\delta$. Its criterion $Q$ is then $\Delta$, the squared Mahalanobis distance.",
    givens=[*notation.DISTANCE, Define(Q, (l.T * delta) ** 2 / (l.T * Sigma * l))],
    side_conditions=[
        notation.DELTA_IS_SQUARED,
        r"The means must differ and $l \ne 0$. Normality is not needed, only a common covariance matrix.",
        r"Lagrange's method finds only stationary points. The other branch, $\delta'l = 0$ with "
        r"$\lambda = 0$, is the minimum.",
        "The criterion fixes $l$ only up to a non-zero scale. A rule for classifying needs a positive one.",
    ],
    source=f"{notation.notes('300–355')}; {notation.notes('25–61', notation.SHORT_NOTES)}",
    errata=FISHER_LAGRANGE,
)

derivation.part(
    "The criterion",
    [Distributed(X1, Moments(mu1, Sigma)), Distributed(X2, Moments(mu2, Sigma))],
    "Fisher's criterion is the squared difference between the means of $l'X$, divided by its variance.",
)
(
    derivation.chain((Expectation(X1.T * l) - Expectation(X2.T * l)) ** 2, "numerator")
    .eq((l.T * (mu1 - mu2)) ** 2, "the mean is linear", at=312)
    .eq(l.T * delta * delta.T * l, "a scalar is its own transpose", at=314)
)
deviation = X1 - Expectation(X1)
mean_square = Expectation((deviation.T * l) ** 2)
(
    derivation.chain(Variance(X1.T * l), "denominator")
    .eq(Expectation((X1.T * l - Expectation(X1.T * l)) ** 2), "the mean square about the mean", at=320)
    .eq(mean_square, "take out the factor $l$", at=321)
    .eq(l.T * Expectation(outer(deviation)) * l, "constants leave the expectation", at=322)
    .eq(l.T * Sigma * l, "the covariance matrix, which both populations share", at=323)
)
derivation.chain(Q, "criterion").eq(l.T * delta * delta.T * l / (l.T * Sigma * l), "their ratio", at=329)

derivation.part(
    "The stationary point",
    [
        Define(phi, l.T * delta * delta.T * l - lam * (l.T * Sigma * l - c)),
        Define(v, delta.T * l),
        unequal(v, 0),
        unequal(lam, 0),
    ],
    r"Maximise the numerator with the denominator held at $c$, using a multiplier $\lambda$.",
)
slope = 2 * delta * delta.T * l - 2 * lam * Sigma * l
(
    derivation.chain(Gradient(phi, l), "gradient", question=r"Differentiate the Lagrangian $\phi$ in $l$.")
    .eq(slope, "the gradient of $l'Al$ is $2Al$ for a symmetric $A$", marks=2, at=339)
)  # fmt: skip
stationary = equal(delta * delta.T * l, lam * Sigma * l)
solved = equal(l, v / lam * W * delta)
(
    derivation.suppose(
        equal(Gradient(phi, l), 0), "direction", question="Find the direction of the stationary $l$."
    )
    .iff(stationary, "halve the gradient", marks=1, at=341)
    .iff(equal(v * delta, lam * Sigma * l), r"$\delta'l$ is the scalar $v$", at=343)
    .iff(solved, r"multiply by $\Sigma^{-1}/\lambda$", marks=2, at=345)
    .implies(Proportional(l, W * delta), r"$v/\lambda$ is a non-zero scalar", marks=1, at=349)
)
(
    derivation.suppose(solved, "multiplier")
    .implies(equal(v, v / lam * Delta), r"multiply by $\delta'$")
    .implies(equal(lam, Delta), "cancel $v$: the multiplier is the squared Mahalanobis distance")
)

derivation.part("It is the maximum", [unequal(l, 0)], "No direction does better than the stationary one.")
(
    derivation.chain(
        Q, "maximum", question=r"Show that $Q$ never exceeds the squared Mahalanobis distance $\Delta$."
    )
    .eq(
        (l.T * Sigma * (W * delta)) ** 2 / (l.T * Sigma * l),
        r"write $l'\delta$ as an inner product in $\Sigma$",
    )
    .le(
        Mul((l.T * Sigma * l, form(delta, Sigma))) / (l.T * Sigma * l),
        "the Cauchy–Schwarz inequality",
        marks=3,
        at=notation.notes(53, notation.SHORT_NOTES),
    )
    .eq(Delta, "cancel the variance", marks=1, at=notation.notes(53, notation.SHORT_NOTES))
)

derivation.part(
    "Only that direction attains it",
    [
        unequal(l, 0),
        unequal(delta, 0),
        Define(t, l.T * delta / (l.T * Sigma * l)),
        Define(r, delta - t * Sigma * l),
    ],
    r"The shortfall from $\Delta$ is the squared length of a residual $r$.",
)
(
    derivation.suppose(equal(Q, Delta), "uniqueness")
    .iff(equal(form(r, Sigma), 0), r"expanding gives $r'\Sigma^{-1}r = \Delta - Q$")
    .iff(equal(delta, t * Sigma * l), r"$\Sigma^{-1}$ is positive definite, so $r = 0$")
    .implies(Proportional(l, W * delta), r"$t \ne 0$, since $\delta \ne 0$")
)

derivation.part(
    "The best discriminant",
    [unequal(delta, 0), Define(l, W * delta)],
    "Any multiple would do. Take the scale to be 1.",
)
(
    derivation.chain(Q, "attained")
    .eq(Delta**2 / Delta, r"both $l'\delta$ and $l'\Sigma l$ are $\Delta$")
    .eq(Delta, "the bound is attained")
)
derivation.chain(l.T * x, "discriminant").eq(
    x.T * W * delta, "the part of the discriminant $U$ that depends on $x$", at=353
)
