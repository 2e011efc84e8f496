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
