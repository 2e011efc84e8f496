"""Lines 357–374 and 479–631: the pooled covariance matrix, the regression and the likelihood ratio."""

from derivations import notation
from derivations.errata.entries import error, slip
from derivations.notation import N1, N2, C, S, alpha, c, lam, one, outer, p, scatter1, x, xbar, xbar1, xbar2
from stepcheck.terms import (
    Define,
    Det,
    Family,
    Iff,
    Index,
    Max,
    Min,
    Mul,
    Sum,
    Term,
    as_term,
    definite,
    equal,
    family,
    matrix,
    scalar,
    vector,
)

# Where the notes number the samples with i, the sizes and the means are families.
i, two = Index("i"), as_term(2)
size, member, mean = family("N_{#1}"), family("x_{#1}^{(#2)}", p), family(r"\bar{x}^{(#1)}", p)
estimate = family(r"\hat{\mu}_{H_0}^{(#1)}", p)
first, total = size[1], size[1] + size[2]
SIZES = [size[1] >= 1, size[2] >= 2]


def scatter(samples: Term, members: Term, centre: Family = mean) -> Term:
    """The notes' double sum, with these two upper limits."""
    return Sum(Sum(outer(member[alpha, i] - centre[i]), alpha, one, members), i, one, samples)


n, k, d = N1 + N2 - 2, N1 * N2 / (N1 + N2), xbar1 - xbar2

PLUG_IN_STATISTIC = [
    slip(
        365,
        "The outer sum is taken to $N_1$, and should run over the two samples. The slip recurs at lines 583, "
        "603 and 607.",
        written=equal(S, 1 / (total - 2) * scatter(first, size[i])),
        corrected=equal(S, 1 / (total - 2) * scatter(two, size[i])),
        givens=[*SIZES, Define(S, scatter(two, size[i]) / (total - 2))],
        check="the line defines $S$, and only the sentence above it says that there are two samples",
    )
]

t, b = vector(r"\bar{t}", p), vector(r"\hat{b}", p)
spread = size[1] * outer(mean[1] - xbar) + size[2] * outer(mean[2] - xbar)
between = N1 * outer(xbar1 - xbar) + N2 * outer(xbar2 - xbar)
line_541 = equal(k * d, n * S * t + k * d * d.T * t)
factor, bracket = N1 * N2 / ((N1 + N2) * n), 1 - d.T * t

REGRESSION_COEFFICIENT = [
    slip(
        "505–541",
        "A vector is squared, where its product with its own transpose is meant. Here are lines 525 and 533.",
        written=equal(between, k * d**2),
        corrected=equal(between, k * d * d.T),
        givens=[notation.POOLED_MEAN],
        check=505,
    ),
    error(
        "519–523",
        "$N_i$ stands outside the sum over $i$. Here are lines 523 and 525.",
        written=equal(size[i] * Sum(outer(mean[i] - xbar), i, one, two), spread),
        corrected=equal(Sum(size[i] * outer(mean[i] - xbar), i, one, two), spread),
        givens=[i >= 1, i <= 2, size[1] > 0, size[2] > 0],
        check=519,
    ),
    slip(
        "539–555",
        r"The coefficient $\hat{b}$ is copied as $\bar{t}$.",
        written=equal(k * d, (n * S + C) * t),
        corrected=equal(k * d, (n * S + C) * b),
        givens=[n > 0, definite(S), Define(C, k * outer(d)), Define(b, k * (n * S + C).inv * d)],
        check=r"$\bar{t}$ is a new letter, which might be meant as another name for it",
    ),
    error(
        543,
        "The second term has lost its factor $N_1N_2/(N_1 + N_2)$. The square of a vector is read as its "
        "product with its own transpose.",
        written=equal(S * t, 1 / n * (k * d - d * d.T * t)),
        corrected=equal(S * t, 1 / n * (k * d - k * d * d.T * t)),
        givens=[n > 0, definite(S), line_541],
        check=543,
    ),
    slip(
        545,
        "A transpose is missing.",
        written=equal(S * t, factor * d * (1 - d * t)),
        corrected=equal(S * t, factor * d * bracket),
        givens=[n > 0, definite(S), line_541],
        check=545,
    ),
    error(
        "547–549",
        "The whole right side is said in words to be a scalar, which is written $v$ here. It is a vector: "
        "the scalar leaves out the difference of the means.",
        written=equal(factor * d * bracket, scalar("v")),
        corrected=equal(factor * d * bracket, scalar("v") * d),
        givens=[n > 0, Define(scalar("v"), factor * bracket)],
        check="the claim is made in words, and has no relation in it",
    ),
]

M, u1, u2 = N1 + N2 + 1, xbar1 - x, xbar2 - x
a1, a2 = N1 / (N1 + 1), N2 / (N2 + 1)
hat, miscopied = vector(r"\hat{\mu}_{H_0}^{(1)}", p), vector(r"\hat{\mu}_{H_0}", p)
Sigma0 = matrix(r"\hat{\Sigma}_{H_0}", p, p)
L0, L1, lam0 = scalar("L_0"), scalar("L_1"), scalar(r"\lambda_0")
COVARIANCE = Define(Sigma0, (C + a1 * outer(u1)) / M)
LIKELIHOODS = [L0 > 0, L1 > 0, lam0 > 0, Define(lam, L0 / Max(L0, L1))]
BOTH_LIMITS = "Both sums are taken to $N_1$. As at line 365, $i$ should run to 2, and $\\alpha$ to $N_i$."
A_DEFINITION = "the line is a definition, and only the text says that there are two samples"

new_point, update = outer(x - estimate[1]), first / (first + 1) * outer(mean[1] - x)
within = scatter1(xbar1)
line_587 = within + N1 * outer(xbar1 - hat) + outer(x - hat)
moved = (N1 * xbar1 + x) / (N1 + 1)
line_591 = within + N1 / (N1 + 1) ** 2 * outer(u1) + N1**2 * outer(u1) / (N1 + 1) ** 2
line_621 = Det(C + a2 * outer(u2)) / Det(C + a1 * outer(u1))

THRESHOLD = error(
    "627–631",
    r"The size is set on $\lambda$, but a power of $\lambda$ is compared with the same $\lambda_0$. This is "
    "the one error that changes a conclusion: the test does not have the size that is claimed. The Monte "
    "Carlo table gives the simulated size of both rules.",
    written=Iff(lam >= lam0, lam ** (2 / M) >= lam0),
    corrected=Iff(lam >= lam0, lam ** (2 / M) >= lam0 ** (2 / M)),
    givens=LIKELIHOODS,
    check=r"each line defines a region or $\lambda_0$, and only their purpose says that they must agree",
)

LIKELIHOOD_RATIO = [
    slip(
        583,
        BOTH_LIMITS + " The label on the left is corrected here.",
        written=equal(Sigma0, 1 / (total + 1) * (scatter(first, first, estimate) + new_point)),
        corrected=equal(Sigma0, 1 / (total + 1) * (scatter(two, size[i], estimate) + new_point)),
        givens=[*SIZES, Define(Sigma0, (scatter(two, size[i], estimate) + new_point) / (total + 1))],
        check=A_DEFINITION,
    ),
    slip(
        "583–605",
        "The estimate of the covariance matrix is labelled as the estimate of the mean. Here is line 605.",
        written=equal(miscopied, 1 / M * (C + a1 * outer(u1))),
        corrected=equal(Sigma0, 1 / M * (C + a1 * outer(u1))),
        givens=[COVARIANCE],
        check=r"$\hat{\mu}_{H_0}$ is a new name, so it may stand for a matrix",
    ),
    error(
        589,
        "The new point's own term is missing. The next line brings it back.",
        written=equal(line_587, within + N1 * outer(xbar1 - moved)),
        corrected=equal(line_587, within + N1 * outer(xbar1 - moved) + outer(x - moved)),
        givens=[notation.MEANS[0], Define(hat, moved)],
        check=589,
    ),
    error(
        593,
        "The denominator has lost its square. The square of a vector is read as its product with its own "
        "transpose, and the stray $x$ as a sign of multiplication.",
        written=equal(line_591, within + a1 * outer(u1) * (1 + N1)),
        corrected=equal(line_591, within + N1 / (N1 + 1) ** 2 * outer(u1) * (1 + N1)),
        givens=[notation.MEANS[0]],
        check=593,
    ),
    slip(
        603,
        BOTH_LIMITS + " The label on the left and the square of a vector are corrected here.",
        written=equal(Sigma0, 1 / (total + 1) * (scatter(first, first) + update)),
        corrected=equal(Sigma0, 1 / (total + 1) * (scatter(two, size[i]) + update)),
        givens=[*SIZES, Define(C, scatter(two, size[i])), Define(Sigma0, (C + update) / (total + 1))],
        check=603,
    ),
    slip(
        "605–607",
        "The scatter matrix $C$ is copied as $c$, which elsewhere is a number.",
        written=equal(Sigma0, 1 / M * (c + a1 * outer(u1))),
        corrected=equal(Sigma0, 1 / M * (C + a1 * outer(u1))),
        givens=[COVARIANCE],
        check="line 607 defines $c$ as this matrix, and only line 613 calls it $C$",
    ),
    slip(
        607,
        BOTH_LIMITS,
        written=equal(matrix("c", p, p), scatter(first, first)),
        corrected=equal(C, scatter(two, size[i])),
        givens=[*SIZES, Define(C, scatter(two, size[i])), Define(matrix("c", p, p), C)],
        check=A_DEFINITION,
    ),
    slip(
        617,
        "The ratio has a spurious factor, with a likelihood $L_2$ that the notes do not have. "
        "Here is the second case of line 575.",
        written=equal(lam, scalar("L_2") * L0 / (L1 * L1)),
        corrected=equal(lam, L0 / L1),
        givens=[L0 > 0, L1 > L0, Define(lam, L0 / L1)],
        check="$L_2$ is a new name, which might stand for anything",
    ),
    error(
        "617–623",
        r"$\lambda$ is equated with the ratio of the likelihoods, which holds only where $L_0 \le L_1$.",
        written=equal(lam, L0 / L1),
        corrected=equal(lam, Min(one, L0 / L1)),
        givens=LIKELIHOODS,
        check="line 617 is too garbled to be compared with line 573, which caps the ratio",
    ),
    error(
        623,
        "The transposes are on the wrong side, so the products do not exist.",
        written=equal(line_621, abs(1 + Mul((a2, u2, C.inv, u2.T))) / abs(1 + Mul((a1, u1, C.inv, u1.T)))),
        corrected=equal(line_621, (1 + a2 * u2.T * C.inv * u2) / (1 + a1 * u1.T * C.inv * u1)),
        givens=[definite(C)],
        check=623,
    ),
    THRESHOLD,
]
