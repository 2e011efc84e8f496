"""Leaving one observation out changes the scatter by rank one, so nothing need be refitted."""

from derivations.notation import NOT_IN_THE_NOTES, C, alpha, form, one, outer, p, x, xbar
from stepcheck.derivation import Derivation
from stepcheck.terms import Count, Define, Det, Sum, Term, definite, family, matrix, scalar, vector

m = Count("m")
rest = family("x_{#1}", p)
xbar_rest, C_rest = vector(r"\bar{x}_{-}", p), matrix("C_{-}", p, p)
u, w = vector("u", p), vector("w", p)
g, h = scalar("g"), scalar("h")

derivation = Derivation(
    "leave_one_out",
    "Leaving one observation out",
    statement="Leaving $x$ out of its sample takes a term of rank one from the scatter $C$. Its distances "
    "from all the means, with $x$ left out, then follow from the one inverse $C^{-1}$.",
    givens=[Define(g, (m + 1) / m)],
    side_conditions=[
        "The sample holds $x$ and at least one other observation.",
        "The scatter without $x$ is invertible exactly when $gh < 1$.",
        "The pooled covariance matrix without $x$ has one degree of freedom fewer, so a squared Mahalanobis "
        "distance is that number of degrees of freedom times a form below.",
    ],
    source=NOT_IN_THE_NOTES,
)


def over_rest(body: Term) -> Term:
    return Sum(body, alpha, one, m)


derivation.part(
    "The mean and the scatter",
    [
        Define(xbar, (over_rest(rest[alpha]) + x) / (m + 1)),
        Define(xbar_rest, over_rest(rest[alpha]) / m),
        Define(u, x - xbar),
    ],
    r"The sample holds $x$ and $m$ others. Its mean is $\bar{x}$ with $x$, and $\bar{x}_{-}$ without.",
)
derivation.chain(x - xbar_rest, "offset").eq(g * u, "the mean moves away from $x$")
with_x = over_rest(outer(rest[alpha] - xbar)) + outer(u)
(
    derivation.chain(
        over_rest(outer(rest[alpha] - xbar_rest)), "scatter", question="Find the scatter without $x$."
    )
    .eq(
        over_rest(outer(rest[alpha] - xbar)) - m * outer(xbar_rest - xbar),
        "measure from the mean with $x$",
        marks=2,
    )
    .eq(with_x - g * outer(u), "the two means differ by $u/m$", marks=1)
)

derivation.part(
    "The distances",
    [definite(C), Define(h, form(u, C)), Define(C_rest, C - g * outer(u)), g * h < 1],
    "Let $w$ be the offset of $x$ from the mean of another sample, which does not move.",
)
inverse = C.inv + g * C.inv * u * u.T * C.inv / (1 - g * h)
derivation.chain(C_rest.inv, "inverse").eq(inverse, "the Sherman–Morrison formula")
(
    derivation.chain(
        form(g * u, C_rest), "own_distance", question="Find the form for the sample that $x$ has left."
    )
    .eq(g**2 * (h + g * h**2 / (1 - g * h)), "put in the inverse", marks=1)
    .eq(g**2 * h / (1 - g * h), "a common denominator", marks=1)
)
derivation.chain(form(w, C_rest), "other_distance").eq(
    form(w, C) + g * (w.T * C.inv * u) ** 2 / (1 - g * h), "put in the inverse"
)
derivation.chain(Det(C_rest) / Det(C), "determinant").eq(
    1 - g * h, "the matrix determinant lemma; the quadratic rule needs this too"
)
