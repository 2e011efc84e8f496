"""What a sentence is taken to say of its formulas, and what it must not be taken to say."""

import pytest

from stepcheck.reading.latex.source.loading import parse_document
from stepcheck.reading.latex.syntax.printing import to_latex
from stepcheck.reading.prose.contexts import contexts


def listed(nodes):
    return ",".join(map(to_latex, nodes)).replace(" ", "")


def said(text):
    """As in "A matrix[n,p] symmetric; m mean(X)"."""
    found = {}
    for context in contexts(parse_document(text, "a.tex")).values():
        for each in (
            each for each in context.said if not each.is_denied and each.quality.name != "INTRODUCED"
        ):
            sizes, of = f"[{listed(each.sizes)}]" * bool(each.sizes), f"({listed(each.of)})" * bool(each.of)
            found.setdefault(listed(each.subjects), []).append(each.quality.name.lower() + sizes + of)
    return "; ".join(" ".join([subject, *qualities]) for subject, qualities in found.items())


SAYS = r"""
Let $A$ be an $n \times n$ symmetric matrix and $x$ an $n$-vector. → A matrix[n,n] symmetric; x vector[n]
Let $X$ be $n\times p$, $y$ be $n \times 1$, and $b$ be $p\times 1$. → X matrix[n,p]; y vector[n]; b vector[p]
Let $A$ be an m-by-n matrix of rank $n$. → A matrix[m,n]
Let $X$ ($n\times p$) have full rank. → X matrix[n,p] full_rank
Let $x$ be a row vector of length $n$. → x vector matrix[1,n]
Let $u$ be a unit vector in $\mathbb{R}^p$. → u vector unit vector[p]
$X$ and $Z$ are matrices of sizes $n\times p$ and $n\times q$. → X matrix matrix[n,p]; Z matrix matrix[n,q]
Let $S$ be a p x p matrix, which is positive definite. → S matrix[p,p] positive_definite
$A$ is a real, symmetric, and positive semi-definite matrix. → A matrix symmetric positive_semidefinite
$S$ is symmetric (and invertible). → S symmetric invertible
Both $P$ and $R$ are assumed symmetric. → P symmetric; R symmetric
For $A$ symmetric and $B$ idempotent we have $a=b$. → A symmetric; B idempotent
By symmetry of $A$ and orthogonality of $Q$ this is $a=b$. → A symmetric; Q orthogonal
Using the fact that $S$ is symmetric, $a = b$. → S symmetric
\[ a = b, \quad A \text{ symmetric} \] → A symmetric
\[ a = b \quad A \text{ symmetric} \] → A symmetric
\[ a = b \quad \text{(by symmetry of $A$)} \] → A symmetric
\[ a = b \tag{$A$ is symmetric} \] → A symmetric
With $S$ the (invertible) square matrix, → S matrix invertible square
$U$ and $V$ are r.v.'s with variances $a$ and $b$. → U random; V random; a variance(U); b variance(V)
As $C$ is a covariance matrix, it is symmetric. → C matrix covariance_matrix symmetric
\begin{theorem} where $a$, $b$ are means, $A$ is symmetric. → a mean; b mean; A symmetric
The columns of $Q$ are orthonormal. → Q orthonormal_columns
$x$ is orthogonal to $y$. → x,y perpendicular
Let $a$ be a vector of constants and $e$ a vector of ones. → a vector constant; e vector ones
$A$ is symmetric, and so is $B$. → A symmetric; B symmetric
$A$ is invertible, as are $B$ and $C$. → A invertible; B invertible; C invertible
Suppose $X$ is $N(m, v)$. → X normal(m,v)
$x_1,...,x_n$ iid $N(m, v)$. → x_{i} random independent identically_distributed normal(m,v)
Let $X$, $Y$ be independent $\mathcal N(0, 1)$ variables. → X,Y independent normal(0,1)
Let $X_i$ be a random sample from $N_p(m, S)$. → X_{i} random independent identically_distributed normal(m,S)
$v$ is independent of $u$, and $P$, $R$ are symmetric. → v,u independent; P symmetric; R symmetric
Let $Q$ be an $n \times p$ orthogonal matrix. → Q matrix[n,p] other
We treat $X$ as fixed. → X constant
Let $X$ be a random variable with mean $m$ and variance $v$. → X random; m mean(X); v variance(X)
Let $X_1,\dots,X_n$ be independent with mean $m$. → X_{i} independent; m mean(X_{i})
Let $X_1$, \ldots, $X_n$ be drawn from a population with mean $m$. → m mean(X_{i})
$X$ and $Y$ are independent with means $a$ and $b$. → X,Y independent; a mean(X); b mean(Y)
The errors $e_i$ have mean zero and are uncorrelated. → 0 mean(e_{i}); e_{i} uncorrelated
$X$ is normally distributed with mean $m$ and variance $v$. → X normal(m,v); m mean(X); v variance(X)
Let $w$ be zero-mean noise independent of $x$. → 0 mean(w); w,x independent
The mean of $X$ is $m$. → m mean(X)
where $\bar x$ is the mean and $s$ is the sample variance of $x$. → \bar{x} sample_mean; s sample_variance(x)
Let $L$ be lower triangular. → L other
Let $A$ be a (not necessarily symmetric) square matrix. → A matrix square
with design matrix $X$ and covariance matrix $V$ → X matrix oblong; V matrix covariance_matrix
Let $W$ be the $d \times k$ projection matrix. → W matrix[d,k]
\begin{theorem} If $A$ is symmetric, then $B$ is symmetric. \end{theorem} → A symmetric
"""
SAYS_NOTHING = r"""
Show that $H$ is symmetric and idempotent.
If $A$ is not symmetric, then $a=b$.
We do not assume that $S$ is positive definite.
$A$ need not be symmetric.
Let $A$ be non-symmetric.
$A$ is either symmetric or skew-symmetric.
$A$ is approximately symmetric.
Is $A$ symmetric?
$A$ isn't symmetric.
\[ a = b \quad \text{even if $A$ is symmetric} \]
The inverse of $A$ is symmetric.
The eigenvalues of $A$ are positive.
$A$ is symmetric if $A = A'$.
$A$ is positive definite on the null space of $B$.
$f$ is symmetric about zero.
$a$ is a positive multiple of it.
$c$ is independent of $x$.
$X$ and $Y$ are independent given $Z$.
$X$ and $Y$ are not independent.
$e_i$ is uncorrelated with the regressors.
Take a model with independent observations \[ y = Xb \]
"""


@pytest.mark.parametrize("row", SAYS.strip().split("\n"))
def test_a_sentence_says(row):
    text, expected = row.split(" → ")
    assert said(text) == expected


@pytest.mark.parametrize("text", SAYS_NOTHING.strip().split("\n"))
def test_a_sentence_says_nothing(text):
    assert said(text) == ""


@pytest.mark.parametrize(
    "text",
    [
        "$X$ is approximately $N(0, 1)$.",
        "$X$ is not $N(0, 1)$.",
        "$X$ is $N(0, 1)$ under the null.",
        "Given $Z$, $X$ is $N(Z, 1)$.",
        "The square root of $X$ is $N(0, 1)$.",
        "Show that $X$ is $N(0, 1)$.",
    ],
)
def test_a_law_that_is_not_plainly_asserted_is_no_given(text):
    assert "normal" not in said(text)
