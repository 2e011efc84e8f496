"""The Bayes rule for J populations with a matrix of costs."""

from derivations.notation import SHORT_NOTES, Sigma, form, half, notes, one, p, x
from stepcheck import terms as t
from stepcheck.derivation import Derivation

J, i, j = t.Count("J"), t.Index("i"), t.Index("j")
q, cost, mu = t.family("q_{#1}"), t.family("c(#1|#2)"), t.family(r"\mu^{(#1)}", p)
density, h, m = t.Function("p_{#1}"), t.Function("h_{#1}"), t.Function("m")
R = t.Region("R_{#1}")


def over_all(body: t.Term, index: t.Index) -> t.Term:
    return t.Sum(body, index, one, J)


def for_each(statement: t.Statement, index: t.Index) -> t.Statement:
    return t.ForAll(statement, index, one, J)


derivation = Derivation(
    "several_populations",
    "Several populations with a matrix of costs",
    statement=r"Let $c(i|j)$ be the cost of classifying a member of $\pi_j$ into $\pi_i$. The expected loss "
    r"is least when each $x$ goes to the $\pi_i$ for which $h_i(x) = \sum_j q_j c(i|j) p_j(x)$ is least.",
    side_conditions=[
        "The regions partition the space. A tie may be broken in any way.",
        "The linear scores need normal populations with one covariance matrix, and equal costs for all "
        "mistakes.",
    ],
    source=notes("15 and 77", SHORT_NOTES) + ", which name the costs but derive no rule",
)
LOCAL_COST = t.Define(h(i, x), over_all(q[j] * cost[i, j] * density(j, x), j))
PARTITION = t.ForEvery(t.equal(over_all(R(i, x), i), 1), x)

derivation.part("The expected loss", [LOCAL_COST])
by_region = over_all(t.Integral(h(i, x), x, R(i, x)), i)
(
    derivation.chain(
        over_all(q[j] * over_all(cost[i, j] * t.Integral(density(j, x), x, R(i, x)), i), j),
        "loss",
        question="Write the expected loss as one integral over each region.",
    )
    .eq(
        over_all(over_all(t.Integral(q[j] * cost[i, j] * density(j, x), x, R(i, x)), j), i),
        "exchange the sums",
        marks=1,
        at=77,
    )
    .eq(by_region, "each point costs the $h_i$ of its region", marks=1)
)

derivation.part(
    "No procedure does better",
    [PARTITION, for_each(t.ForEvery(h(i, x) >= m(x), x), i)],
    "Let $m(x)$ be the least of the $h_i(x)$. The bound does not depend on the regions, and the rule that "
    "chooses the least $h_i$ makes the one inequality an equality.",
)
(
    derivation.chain(by_region, "optimal", question="Bound the expected loss of any procedure from below.")
    .ge(over_all(t.Integral(m(x), x, R(i, x)), i), "compare the integrands in each region", marks=2)
    .eq(t.Integral(m(x), x), "the regions make up the space", marks=1)
)

derivation.part(
    "Equal costs",
    [LOCAL_COST, t.Define(cost[i, j], 1 - t.Indicator(t.equal(i, j))), i >= 1, i <= J],
    "If every mistake costs 1, the least $h_i$ is the greatest posterior probability.",
)
derivation.chain(h(i, x), "equal_costs").eq(
    over_all(q[j] * density(j, x), j) - q[i] * density(i, x), "only the last term depends on $i$"
)

W = Sigma.inv
score = x.T * W * mu[i] - half * form(mu[i], Sigma) + t.Log(q[i])
derivation.part(
    "Normal populations",
    [
        t.definite(Sigma),
        for_each(q[j] > 0, j),
        t.Define(density(i, x), t.NormalDensity(x, mu[i], Sigma)),
        i >= 1,
        i <= J,
    ],
    "Divide by a factor that all the populations share. What is left is a linear score, and the "
    "greatest wins.",
)
(
    derivation.chain(
        t.Log(q[i] * density(i, x) / t.NormalDensity(x, t.Zero(x.shape), Sigma)),
        "score",
        question="Find the linear score.",
    )
    .eq(t.Log(q[i]) - half * form(x - mu[i], Sigma) + half * form(x, Sigma), "the constants cancel", marks=1)
    .eq(score, "so does the term that is quadratic in $x$", marks=2)
)
