"""Classification as a test: does x belong with the first sample (H0) or with the second (H1)?"""

from derivations import notation
from derivations.errata.samples import LIKELIHOOD_RATIO
from derivations.notation import (
    N1,
    N2,
    C,
    Sigma,
    a1,
    a2,
    alpha,
    form,
    half,
    lam,
    mu1,
    mu2,
    one,
    outer,
    p,
    scatter1,
    scatter2,
    sum1,
    sum2,
    two_pi,
    u1,
    u2,
    x,
    x1,
    x2,
    xbar1,
    xbar2,
)
from stepcheck import terms as t
from stepcheck.derivation import Derivation

M = N1 + N2 + 1
A, B = t.matrix("A", p, p), t.matrix("B", p, p)
L0, L1, lam0 = t.scalar("L_0"), t.scalar("L_1"), t.scalar(r"\lambda_0")
Sigma0, Sigma1 = t.matrix(r"\hat{\Sigma}_{H_0}", p, p), t.matrix(r"\hat{\Sigma}_{H_1}", p, p)
hat1, hat2 = t.vector(r"\hat{\mu}_{H_0}^{(1)}", p), t.vector(r"\hat{\mu}_{H_1}^{(2)}", p)
log_likelihood = t.Function(r"\ell")
W = Sigma.inv

derivation = Derivation(
    "likelihood_ratio",
    "The likelihood-ratio criterion",
    statement=r"Test $H_0$, that $x$ shares the mean of the first sample, against $H_1$, that it shares the "
    r"mean of the second. The maximised likelihoods satisfy $(L_0/L_1)^{2/(N_1 + N_2 + 1)} = "
    r"(1 + a_2 u_2'C^{-1}u_2)/(1 + a_1 u_1'C^{-1}u_1)$.",
    givens=notation.NEW_POINT,
    side_conditions=[
        "The observations are independent and normal, with one unknown covariance matrix.",
        notation.S_IS_INVERTIBLE,
        r"The estimates of $\Sigma$ have the divisor $N_1 + N_2 + 1$, not the $N_1 + N_2 - 2$ of $S$.",
        r"$\lambda = \min(1, L_0/L_1)$ has an atom at 1, so a threshold above 1 empties $R_1$. "
        r"Unequal priors or costs need the ratio without its cap.",
        r"The law of $\lambda$ under $H_0$ depends on the unknown squared Mahalanobis distance $\Delta$, and "
        r"so does the threshold $\lambda_0$ of a given size.",
    ],
    source=notation.notes("561–631"),
    errata=LIKELIHOOD_RATIO,
)

derivation.part(
    "The likelihood",
    [t.definite(Sigma), t.Define(A, scatter1(mu1) + outer(x - mu1) + scatter2(mu2))],
    r"Under $H_0$ the data enter through $A$, their scatter about the means. Under $H_1$ the term in $x$ has "
    r"$\mu^{(2)}$ for $\mu^{(1)}$.",
)
constant = two_pi ** -(p * M / 2)
exponents = sum1(form(x1[alpha] - mu1, Sigma)) + form(x - mu1, Sigma) + sum2(form(x2[alpha] - mu2, Sigma))
(
    derivation.chain(
        t.Product(t.NormalDensity(x1[alpha], mu1, Sigma), alpha, one, N1)
        * t.NormalDensity(x, mu1, Sigma)
        * t.Product(t.NormalDensity(x2[alpha], mu2, Sigma), alpha, one, N2),
        "likelihood",
    )
    .eq(constant * t.Det(Sigma) ** -(M / 2) * t.Exp(-(half * exponents)), "multiply the densities")
    .eq(constant * t.Det(Sigma) ** -(M / 2) * t.Exp(-(half * t.Trace(W * A))), "a quadratic form is a trace")
)


def estimate(j: int, hypothesis: str, hat: t.Var, estimated: t.Var) -> None:
    """The estimates when x joins sample j."""
    size, mean, mu, a, u = ((N1, xbar1, mu1, a1, u1), (N2, xbar2, mu2, a2, u2))[j - 1]
    scatter, other, other_mean, other_mu, other_size = (
        (scatter1, scatter2, xbar2, mu2, N2),
        (scatter2, scatter1, xbar1, mu1, N1),
    )[j - 1]

    def line(first: int, second: int | None = None) -> int | None:
        return (first, second)[j - 1]

    under = hypothesis[-1]
    joined = scatter(hat) + outer(x - hat)
    derivation.part(
        f"The estimates when $x$ joins sample {j}",
        [
            t.definite(Sigma),
            *notation.MEANS,
            notation.WITHIN_SCATTER,
            t.Define(hat, (size * mean + x) / (size + 1)),
            t.Define(estimated, (joined + other(other_mean)) / M),
            t.Define(A, scatter(mu) + outer(x - mu) + other(other_mu)),
        ],
        rf"Under ${hypothesis}$, whatever $\Sigma$ is, the best means are those that make "
        r"$\operatorname{tr}(\Sigma^{-1}A)$ least.",
    )
    least = M * t.Trace(W * estimated)
    (
        derivation.chain(t.Trace(W * A), f"best_means_{under}")
        .eq(
            least + (size + 1) * form(hat - mu, Sigma) + other_size * form(other_mean - other_mu, Sigma),
            "deviations from a group's own mean sum to 0",
        )
        .ge(least, "both forms are 0 at the estimates, and positive elsewhere", at=line(579, 611))
    )
    derivation.chain(hat, f"mean_{under}").eq(mean - u / (size + 1), "the mean moves a little towards $x$")
    shifted = scatter(mean) + size * outer(mean - hat)
    weighted = scatter(mean) + size / (size + 1) ** 2 * outer(u) + size**2 / (size + 1) ** 2 * outer(u)
    gathered = scatter(mean) + size / (size + 1) ** 2 * (1 + size) * outer(u)
    marks = 1 if j == 1 else 0
    (
        derivation.chain(
            joined, f"scatter_update_{under}", question=f"Find the scatter of sample {j} with $x$ added."
        )
        .eq(shifted + outer(x - hat), "measure the sample from its own mean", marks=2 * marks, at=line(587))
        .eq(weighted, "put in the estimate of the mean", marks=2 * marks, at=line(591))
        .eq(gathered, "take out the common factor", at=line(593))
        .eq(scatter(mean) + a * outer(u), f"cancel $N_{j} + 1$", marks=marks, at=line(595))
    )
    derivation.chain(estimated, f"covariance_{under}").eq(
        (C + a * outer(u)) / M, "add the other sample's scatter", at=line(605, 613)
    )


estimate(1, "H_0", hat1, Sigma0)
estimate(2, "H_1", hat2, Sigma1)

derivation.part(
    "The estimate of the covariance matrix",
    [
        t.definite(Sigma),
        t.definite(A),
        t.Define(log_likelihood(Sigma), -(M / 2 * t.Log(t.Det(Sigma))) - half * t.Trace(W * A)),
        t.Define(B, W * A / M),
    ],
    r"With the means at their estimates, $A$ is fixed. The log likelihood $\ell$ is written without "
    "its constant.",
)
(
    derivation.suppose(t.equal(t.Gradient(log_likelihood(Sigma), Sigma), 0), "best_covariance")
    .iff(t.equal(half * W * A * W, M / 2 * W), "differentiate the log likelihood")
    .iff(t.equal(Sigma, A / M), r"multiply by $\Sigma$ on both sides")
)
derivation.chain(log_likelihood(A / M) - log_likelihood(Sigma), "shortfall").eq(
    M / 2 * (t.Trace(B) - p - t.Log(t.Det(B))), r"what any other $\Sigma$ loses"
)
derivation.claim(
    t.Log(t.Det(B)) <= t.Trace(B) - p,
    r"each eigenvalue $b$ of $B$ is positive, and $\log b \le b - 1$",
    "log_determinant",
)
derivation.claim(
    log_likelihood(Sigma) <= log_likelihood(A / M),
    "so the stationary point is the maximum",
    "greatest",
    using=[derivation["shortfall"], derivation["log_determinant"]],
)


def likelihood_at(estimated: t.Term) -> t.Term:
    return constant * t.Det(estimated) ** -(M / 2) * t.Exp(-(half * t.Trace(estimated.inv * (M * estimated))))


MAXIMA = [t.Define(L0, likelihood_at(Sigma0)), t.Define(L1, likelihood_at(Sigma1))]
derivation.part(
    "The maximised likelihoods",
    [t.definite(Sigma0), t.definite(Sigma1), *MAXIMA],
    r"At the maximum $A$ is $N_1 + N_2 + 1$ times the estimate of $\Sigma$.",
)
for name, maximum, estimated in (("maximum_0", L0, Sigma0), ("maximum_1", L1, Sigma1)):
    derivation.chain(maximum, name).eq(
        constant * t.Det(estimated) ** -(M / 2) * t.Exp(-(p * M / 2)), "the trace of the identity is $p$"
    )
determinants = t.Det(Sigma1) / t.Det(Sigma0)
(
    derivation.chain(
        (L0 / L1) ** (2 / M), "determinant_ratio", question="Reduce the ratio of the likelihoods."
    )
    .eq((determinants ** (M / 2)) ** (2 / M), "all but the determinants cancel", marks=1, at=617)
    .eq(determinants, "the powers cancel", marks=1, at=619)
)

ESTIMATES = [
    t.definite(C),
    t.Define(Sigma0, (C + a1 * outer(u1)) / M),
    t.Define(Sigma1, (C + a2 * outer(u2)) / M),
]
derivation.part("Two quadratic forms", ESTIMATES)
updated = t.Det(C + a2 * outer(u2)) / t.Det(C + a1 * outer(u1))
forms = (1 + a2 * u2.T * C.inv * u2) / (1 + a1 * u1.T * C.inv * u1)
(
    derivation.chain(
        determinants, "ratio", question="Reduce the ratio of determinants to two quadratic forms."
    )
    .eq(updated, "the divisors cancel", marks=1, at=621)
    .eq(
        t.Det(C) * (1 + a2 * u2.T * C.inv * u2) / (t.Det(C) * (1 + a1 * u1.T * C.inv * u1)),
        "the matrix determinant lemma",
    )
    .eq(forms, "$|C|$ cancels", marks=3, at=623)
)

derivation.part(
    "The test",
    [L0 > 0, L1 > 0, lam0 > 0, t.Define(lam, L0 / t.Max(L0, L1))],
    r"Choose $\lambda_0$ so that $P(\lambda \le \lambda_0)$ under $H_0$ is the size of the test.",
)
(
    derivation.chain(lam, "cap")
    .eq(t.Cases(((one, L0 >= L1),), L0 / L1), "whichever likelihood is the larger", at=575)
    .eq(t.Min(one, L0 / L1), "the ratio is capped at 1")
)
threshold = t.Iff(lam >= lam0, lam ** (2 / M) >= lam0 ** (2 / M))
derivation.claim(threshold, "the region $R_1$: a positive power is increasing", "threshold", at=627)

derivation.part("The theorem", [*ESTIMATES, *MAXIMA], "Put the estimates into the maximised likelihoods.")
derivation.claim(
    t.equal((L0 / L1) ** (2 / M), forms),
    "the ratio of the likelihoods is that of the determinants, which is reduced above",
    "theorem",
    using=[derivation["ratio"]],
    at=623,
)
