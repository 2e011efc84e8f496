"""Vectors and matrices as people write them: with dots, by their rows, and with diag, vec and ⊗."""

import pytest

ROWS = r"Let $X = \begin{pmatrix} x_1^T \\ \vdots \\ x_n^T \end{pmatrix}$. Then "
LINE = r"Let $X = \begin{pmatrix} 1 & x_1 \\ 1 & x_2 \\ \vdots & \vdots \\ 1 & x_n \end{pmatrix}$. Then "
WEIGHTS = r"Let $W = \operatorname{diag}(w_1, \dots, w_n)$ and $X = [x_1 \dots x_n]$. Then "
SQUARE = r"\begin{pmatrix} a_{11} & \cdots & a_{1n} \\ \vdots & \ddots & \vdots \\ a_{n1} & \cdots & a_{nn} \end{pmatrix}"  # noqa: E501
SPARSE = r"\begin{pmatrix} d_1 & & 0 \\ & \ddots & \\ 0 & & d_n \end{pmatrix}"


@pytest.mark.parametrize(
    "text",
    [
        ROWS + r"\[ X^T X = \sum_{i=1}^n <<|i>> x_i x_i^T \]",
        ROWS + r"\[ \| y - X b \|^2 = \sum_{i=1}^n (y_i <<-|+>> x_i^T b)^2 \]",
        LINE
        + r"\[ X^T X = \begin{pmatrix} <<n|1>> & \sum_i x_i \\ \sum_i x_i & \sum_i x_i^2 \end{pmatrix} \]",
        WEIGHTS + r"\[ X W X^T = \sum_{i=1}^n w_i<<|^2>> x_i x_i^T \]",
        WEIGHTS + r"\[ W^{-1} = \operatorname{diag}(<<|->>1/w_1, \dots, <<|->>1/w_n) \]",
        rf"\operatorname{{tr}} {SQUARE} = \sum_{{i=1}}^n a_{{i<<i|1>>}}",
        rf"\det {SPARSE} = <<\prod|\sum>>_{{i=1}}^n d_i",
        r"(a_1, \dots, a_n) (b_1, \dots, b_n)^T = \sum_{i=1}^n a_i <<|\sum_{j=1}^n>> b_i",
        r"x^T \operatorname{diag}(d) x = \sum_{i=1}^n d_i x_i<<^2|>>",
        r"\operatorname{tr}(\operatorname{diag}(d) A) = \sum_{i=1}^n d_i A_{i<<i|1>>}",
        r"(a \odot b)^T c = a^T (<<b|a>> \odot c)",
        r"(A \otimes B)(C \otimes D) = <<AC \otimes BD|CA \otimes DB>>",
        r"\operatorname{vec}(AXB) = (B<<^T|>> \otimes A) \operatorname{vec}(X)",
        r"\operatorname{rank}(X<<^T|>> X) = \operatorname{rank}(X)",
        r"Let $X$ be an $n \times p$ matrix. \[ \operatorname{rank}(I - X(X^TX)^{-1}X^T) = n <<- p|>> \]",
    ],
)
def test_it_is_proved_and_its_twin_fails(twins, text):
    twins(text)


def test_a_kronecker_product_has_the_product_of_the_sizes(verdicts):
    given = r"A \in \mathbb{R}^{m \times m}", r"B \in \mathbb{R}^{n \times n}"
    assert (
        verdicts(
            r"\[ \operatorname{tr}(A \otimes B + I) = \operatorname{tr} A \operatorname{tr} B + mn \]", *given
        )
        == "proved"
    )
    assert verdicts(r"\[ A \otimes B = A \]", *given) == "ill-formed"


def test_dots_with_no_pattern_are_not_guessed_at(steps):
    (step,) = steps(r"\[ 2 (a, \dots, z)^T = (2a, \dots, 2z)^T \]")
    assert step.verdict == "unchecked" and "dots" in step.judgement.why


SPECTRUM = r"Let $A$ be a symmetric $n \times n$ matrix with eigenvalues $l_1, \dots, l_n$"
SVD = r"Let $X = U D V^T$, where $U^T U = I$, $V$ is orthogonal and $D$ is diagonal. "


@pytest.mark.parametrize(
    "text",
    [
        r"\sum_{i=1}^n (y_i <<-|+>> x_i^T b)^2 = (Y - X b)^T (Y - X b)",
        r"Let $W$ be the matrix with columns $w_i$. \[ W W^T = \sum_{i=1}^n <<|i>> w_i w_i^T \]",
        r"Let $A$ be the matrix whose $i$th row is $a_i^T$. \[ A^T y = \sum_{i=1}^n y_i<<|^2>> a_i \]",
        r"\theta^T x^{(i)} = \sum_{j=1}^d \theta_j<<|^2>> x_j^{(i)}",
        r"\|x_i\|^2 = \sum_{j=1}^p x_{ij}<<^2|>>",
        r"Let $L = \mathrm{diag}(l)$. \[ (K^{-1} + L^2)^{-1} = K - K (K + L^{<<-2|2>>})^{-1} K \]",
        r"Let $D$ and $E$ be diagonal matrices. \[ D E = E D<<|^2>> \]",
        SPECTRUM + r". \[ \operatorname{tr}(A^2) = <<\sum_{j=1}^n l_j|(\sum_{j=1}^n l_j)>>^2 \]",
        SPECTRUM + r". \[ \det(A + cI) = \prod_{j=1}^n (l_j <<+|->> c) \]",
        SPECTRUM + r" and orthonormal eigenvectors $u_1, \dots, u_n$. \[ A u_j = l_j<<|^2>> u_j \]",
        r"Let $p_i = e^{w^T x_i}$. \[ \sum_{i=1}^n (y_i <<-|+>> p_i) x_i = X^T (y - p) \]",
        r"\sum_{i=1}^m (t^T x^{(i)} - y^{(i)})^2 = \|X t <<-|+>> y\|^2",
        r"Let $A$ be symmetric, with eigenvalues $l_1 \ge \dots \ge l_n$. \[ x^T A x \le l_<<1|n>> x^T x \]",
        SVD + r"\[ X (X^T X + c I)^{-1} X^T = \sum_{j=1}^p \frac{d_j<<^2|>>}{d_j^2 + c} u_j u_j^T \]",
    ],
)
def test_rows_entries_and_eigenvalues_belong_to_their_matrix(twins, text):
    twins(text)


@pytest.mark.parametrize(
    "text",
    [
        r"Let $X$ be the matrix with columns $x_i$. \[ X^T X = \sum_{i=1}^n x_i x_i^T \]",
        r"\[ B^T B = \sum_{i=1}^n b_i b_i^T \]",
        r"Let $A$ have eigenvalues $l_1, \dots, l_n$. \[ \operatorname{tr}(A^T A) = \sum_i l_i^2 \]",
    ],
)
def test_what_the_text_does_not_say_of_a_matrix_proves_nothing(steps, text):
    assert steps(text)[-1].verdict not in ("proved", "supported")
