"""Lines 179–298 and 376–385: the discriminant U, its law, and the limit of the plug-in statistic."""

from derivations.errata.entries import SQUARE_OF_THE_MEAN, error, slip
from derivations.notation import S, Sigma, U, V, d, form, half, mu1, mu2, outer, p, x
from stepcheck import terms as t
from stepcheck.derivation import Erratum

W, gap, X = Sigma.inv, mu1 - mu2, t.vector("X", p)
miscopied_x, alpha, sigma = t.vector(r"\alpha", p), t.scalar(r"\alpha"), t.scalar(r"\sigma")


def discriminant(point: t.Term) -> t.Term:
    return point.T * W * gap - half * (mu1.T + mu2.T) * W * gap


def line_194(point: t.Term, squares: t.Term) -> t.Term:
    return t.Exp(point.T * W * gap - half * squares)


first, second = form(mu1, Sigma), form(mu2, Sigma)
line_191 = t.Exp(-(half * (-(2 * x.T * W * mu1) + 2 * x.T * W * mu2 + first - second)))

LOG_DENSITY_RATIO = [
    error(
        194,
        "The two quadratic forms in the means are added, where the line above subtracts them.",
        written=t.equal(line_191, line_194(miscopied_x, first + second)),
        corrected=t.equal(line_191, line_194(x, first - second)),
        givens=[t.definite(Sigma), t.Define(miscopied_x, x)],
        check=194,
    ),
    slip(
        "194–224",
        r"The observation $x$ is copied as $\alpha$. Here is line 197.",
        written=t.equal(line_191, t.Exp(discriminant(miscopied_x))),
        corrected=t.equal(line_191, t.Exp(discriminant(x))),
        givens=[t.definite(Sigma)],
        check=194,
    ),
    slip(
        224,
        "The discriminant is divided by the vector $x$, which was probably an underline.",
        written=t.equal(U, discriminant(miscopied_x) / x),
        corrected=t.equal(U, discriminant(x)),
        givens=[t.definite(Sigma), t.Define(U, discriminant(x))],
        check="the line is a heading, with the name $U$ outside the formula",
    ),
]


def under(mean: t.Term, other: t.Term, factoring: int, variance: int) -> list[Erratum]:
    """The two faults that the notes make for each population, at these lines."""
    givens = [t.definite(Sigma), t.Distributed(x, t.Normal(mean, Sigma)), t.Define(U, discriminant(x))]
    factor = mean.T - half * (mu1.T + mu2.T)
    return [
        error(
            factoring,
            "Half of the other mean is subtracted a second time.",
            written=t.equal(discriminant(mean), (factor - half * other.T) * W * gap),
            corrected=t.equal(discriminant(mean), factor * W * gap),
            givens=[t.definite(Sigma)],
            check=factoring,
        ),
        slip(
            f"{variance}–{variance + 6}",
            "The mean stands where the random vector belongs, so each of these lines is 0. The first two "
            "also have a square that does not belong.",
            written=t.equal(t.Variance(U), t.Variance(discriminant(mean) ** 2)),
            corrected=t.equal(t.Variance(U), t.Variance(discriminant(x))),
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
        written=t.Distributed(x, t.Normal(t.vector(r"\mu", p), Sigma)),
        corrected=t.Distributed(x, t.Normal(mu1, Sigma)),
        givens=[t.definite(Sigma), t.Distributed(X, t.Normal(mu1, Sigma)), t.Define(x, X)],
        check="the line states a hypothesis, and only the lines below show which one is meant",
    ),
    *under(mu1, mu2, factoring=234, variance=242),
    slip(
        "250–258",
        r"The constant $\mu^{(1)} - \mu^{(2)}$ stands for the random factor $x - \mu^{(1)}$. Here are lines "
        "256 and 258.",
        written=t.equal(gap.T * W * t.Expectation(outer(gap)) * W * gap, line_258),
        corrected=t.equal(gap.T * W * t.Expectation(outer(x - mu1)) * W * gap, line_258),
        givens=[t.definite(Sigma), t.Distributed(x, t.Normal(mu1, Sigma))],
        check=258,
    ),
    *under(mu2, mu1, factoring=272, variance=280),
    slip(
        289,
        SQUARE_OF_THE_MEAN,
        written=t.equal(t.Variance(U), t.Expectation(centred) ** 2),
        corrected=t.equal(t.Variance(U), t.Expectation(centred**2)),
        givens=[t.definite(Sigma), t.Distributed(x, t.Normal(mu2, Sigma)), t.Define(U, discriminant(x))],
        check="many authors write the mean of a square in this way, so it is read as that",
    ),
    slip(
        "295–298",
        r"The squared distance $\alpha$ is copied as $d$, which from line 314 is a vector.",
        written=t.equal(form(gap, Sigma), d),
        corrected=t.equal(form(gap, Sigma), alpha),
        givens=[t.definite(Sigma), t.Define(alpha, form(gap, Sigma)), t.Define(d, gap)],
        check="$d$ is a new letter at that point, so the line only names the distance again",
    ),
]

sample_gap = t.vector(r"\bar{X}^{(1)}", p) - t.vector(r"\bar{X}^{(2)}", p)
IN_THE_LIMIT = [
    t.definite(Sigma),
    t.Distributed(x, t.Normal(mu1, Sigma)),
    t.Define(V, discriminant(x)),
]

WALD_LIMIT = [
    slip(
        "382–383",
        r"The squared distance $\alpha$ has dropped out of the mean, and is copied as $\sigma$ in the "
        r"variance. Here $V$ stands for its limit under $\pi_1$.",
        written=t.Distributed(V, t.Normal(half, sigma)),
        corrected=t.Distributed(V, t.Normal(alpha / 2, alpha)),
        givens=[*IN_THE_LIMIT, t.Define(alpha, form(gap, Sigma))],
        check="the lines cite a limit theorem, and a limit in law is not checked",
    ),
    error(
        385,
        "The variance of the limit is given as the squared distance between the sample means, which only "
        "estimates it. Here $V$ stands for its limit.",
        written=t.equal(alpha, form(sample_gap, S)),
        corrected=t.equal(alpha, form(gap, Sigma)),
        givens=[*IN_THE_LIMIT, t.definite(S), t.Define(alpha, t.Variance(V))],
        check=r"the line defines $\alpha$, and only the theorem cited above it says what $\alpha$ must be",
    ),
]
