"""Lines 179–298 and 376–385: the discriminant U, its law, and the limit of the plug-in statistic."""

from derivations.errata.entries import SQUARE_OF_THE_MEAN, error, slip
from derivations.notation import S, Sigma, U, V, d, form, half, mu1, mu2, outer, p, x
from stepcheck.derivation import Erratum
from stepcheck.terms import (
    Define,
    Distributed,
    Exp,
    Expectation,
    Normal,
    Term,
    Variance,
    definite,
    equal,
    scalar,
    vector,
)

W, gap, X = Sigma.inv, mu1 - mu2, vector("X", p)
miscopied_x, alpha, sigma = vector(r"\alpha", p), scalar(r"\alpha"), scalar(r"\sigma")


def discriminant(point: Term) -> Term:
    return point.T * W * gap - half * (mu1.T + mu2.T) * W * gap


def line_194(point: Term, squares: Term) -> Term:
    return Exp(point.T * W * gap - half * squares)


first, second = form(mu1, Sigma), form(mu2, Sigma)
line_191 = Exp(-(half * (-(2 * x.T * W * mu1) + 2 * x.T * W * mu2 + first - second)))

LOG_DENSITY_RATIO = [
    error(
        194,
        "The two quadratic forms in the means are added, where the line above subtracts them.",
        written=equal(line_191, line_194(miscopied_x, first + second)),
        corrected=equal(line_191, line_194(x, first - second)),
        givens=[definite(Sigma), Define(miscopied_x, x)],
        check=194,
    ),
    slip(
        "194–224",
        r"The observation $x$ is copied as $\alpha$. Here is line 197.",
        written=equal(line_191, Exp(discriminant(miscopied_x))),
        corrected=equal(line_191, Exp(discriminant(x))),
        givens=[definite(Sigma)],
        check=194,
    ),
    slip(
        224,
        "The discriminant is divided by the vector $x$, which was probably an underline.",
        written=equal(U, discriminant(miscopied_x) / x),
        corrected=equal(U, discriminant(x)),
        givens=[definite(Sigma), Define(U, discriminant(x))],
        check="the line is a heading, with the name $U$ outside the formula",
    ),
]


def under(mean: Term, other: Term, factoring: int, variance: int) -> list[Erratum]:
    """The two faults that the notes make for each population, at these lines."""
    givens = [definite(Sigma), Distributed(x, Normal(mean, Sigma)), Define(U, discriminant(x))]
    factor = mean.T - half * (mu1.T + mu2.T)
    return [
        error(
            factoring,
            "Half of the other mean is subtracted a second time.",
            written=equal(discriminant(mean), (factor - half * other.T) * W * gap),
            corrected=equal(discriminant(mean), factor * W * gap),
            givens=[definite(Sigma)],
            check=factoring,
        ),
        slip(
            f"{variance}–{variance + 6}",
            "The mean stands where the random vector belongs, so each of these lines is 0. The first two "
            "also have a square that does not belong.",
            written=equal(Variance(U), Variance(discriminant(mean) ** 2)),
            corrected=equal(Variance(U), Variance(discriminant(x))),
            givens=givens,
            check=variance,
        ),
    ]


line_258 = gap.T * W * Sigma * W * gap
centred = (x - mu2).T * W * gap

DISCRIMINANT_MOMENTS = [
    slip(
        226,
        r"The mean has lost its label. This is the case of an observation $X$ from $\pi_1$.",
        written=Distributed(x, Normal(vector(r"\mu", p), Sigma)),
        corrected=Distributed(x, Normal(mu1, Sigma)),
        givens=[definite(Sigma), Distributed(X, Normal(mu1, Sigma)), Define(x, X)],
        check="the line states a hypothesis, and only the lines below show which one is meant",
    ),
    *under(mu1, mu2, factoring=234, variance=242),
    slip(
        "250–258",
        r"The constant $\mu^{(1)} - \mu^{(2)}$ stands for the random factor $x - \mu^{(1)}$. Here are lines "
        "256 and 258.",
        written=equal(gap.T * W * Expectation(outer(gap)) * W * gap, line_258),
        corrected=equal(gap.T * W * Expectation(outer(x - mu1)) * W * gap, line_258),
        givens=[definite(Sigma), Distributed(x, Normal(mu1, Sigma))],
        check=258,
    ),
    *under(mu2, mu1, factoring=272, variance=280),
    slip(
        289,
        SQUARE_OF_THE_MEAN,
        written=equal(Variance(U), Expectation(centred) ** 2),
        corrected=equal(Variance(U), Expectation(centred**2)),
        givens=[definite(Sigma), Distributed(x, Normal(mu2, Sigma)), Define(U, discriminant(x))],
        check="many authors write the mean of a square in this way, so it is read as that",
    ),
    slip(
        "295–298",
        r"The squared distance $\alpha$ is copied as $d$, which from line 314 is a vector.",
        written=equal(form(gap, Sigma), d),
        corrected=equal(form(gap, Sigma), alpha),
        givens=[definite(Sigma), Define(alpha, form(gap, Sigma)), Define(d, gap)],
        check="$d$ is a new letter at that point, so the line only names the distance again",
    ),
]

sample_gap = vector(r"\bar{X}^{(1)}", p) - vector(r"\bar{X}^{(2)}", p)
IN_THE_LIMIT = [
    definite(Sigma),
    Distributed(x, Normal(mu1, Sigma)),
    Define(V, discriminant(x)),
]

WALD_LIMIT = [
    slip(
        "382–383",
        r"The squared distance $\alpha$ has dropped out of the mean, and is copied as $\sigma$ in the "
        r"variance. Here $V$ stands for its limit under $\pi_1$.",
        written=Distributed(V, Normal(half, sigma)),
        corrected=Distributed(V, Normal(alpha / 2, alpha)),
        givens=[*IN_THE_LIMIT, Define(alpha, form(gap, Sigma))],
        check="the lines cite a limit theorem, and a limit in law is not checked",
    ),
    error(
        385,
        "The variance of the limit is given as the squared distance between the sample means, which only "
        "estimates it. Here $V$ stands for its limit.",
        written=equal(alpha, form(sample_gap, S)),
        corrected=equal(alpha, form(gap, Sigma)),
        givens=[*IN_THE_LIMIT, definite(S), Define(alpha, Variance(V))],
        check=r"the line defines $\alpha$, and only the theorem cited above it says what $\alpha$ must be",
    ),
]
