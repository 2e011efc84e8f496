"""Shapes that are inferred are the most general, and only stated ones make a step ill-formed."""

import pytest

from stepcheck.reading.elaborate.shape_inference import UNIT, Kind, Option, Shapes, Times, pair_of, search


@pytest.mark.parametrize(
    "claim",
    [
        r"(AB)' = B'A'",
        r"\operatorname{tr}(ABC) = \operatorname{tr}(CAB)",
        r"(y - X\beta)'(y - X\beta) = y'y - 2\beta'X'y + \beta'X'X\beta",
        r"x'y = \sum_{i=1}^n x_i y_i",
        r"\theta'x = \sum_{i=0}^n \theta_i x_i",
        r"\sum_{i,j=1}^n a_i b_j = \sum_{i=1}^n a_i \sum_{j=1}^n b_j",
        r"\det \begin{pmatrix} a & b \\ c & d \end{pmatrix} = ad - bc",
        r"\begin{vmatrix} A & B \\ C & D \end{vmatrix} = |D| \cdot |A - BD^{-1}C|",
    ],
)
def test_an_identity_needs_no_declaration(verdicts, claim):
    assert verdicts(rf"\[ {claim} \]") == "proved"


@pytest.mark.parametrize("claim", ["AB = BA", "(AB)' = A'B'", "(A + B)^2 = A^2 + 2AB + B^2"])
def test_what_holds_only_for_scalars_is_not_proved(verdicts, claim):
    assert verdicts(rf"\[ {claim} \]") in ("unchecked", "refuted")


def test_a_vector_is_not_taken_for_a_scalar_to_make_a_step_fit(verdicts):
    assert verdicts(r"\[ s = y'y \] \[ b = X'y = yX' \]") == "assumed assumed unchecked"


def test_shapes_stated_in_words_make_a_step_ill_formed(steps):
    (step,) = steps(r"Let $X$ be an $n \times p$ matrix and $y$ an $n$-vector. \[ X'y = X y \]")
    assert step.verdict == "ill-formed"


def test_the_part_that_does_not_fit_is_underlined_and_mended(steps):
    text = r"\[ (A + \lambda) x = Ax + \lambda x \]"
    (step,) = steps(text, r"A \in \mathbb{R}^{p \times p}", r"x \in \mathbb{R}^p", r"\lambda \in \mathbb{R}")
    assert step.verdict == "ill-formed"
    assert text[step.guilty.column - 1 : step.guilty.end_column - 1] == r"\lambda"
    assert "I" in str(step.suggestion.statement)


@pytest.mark.parametrize(
    "text",
    [
        r"For a vector $\theta$ and a vector $u$ we need $\theta \le u$.",
        r"Let $z \in \mathbb{R}^n$ and \[ w = \exp(z) \]",
        r"Let $C$ be a $q \times p$ matrix and $V^{CR}$ a matrix. \[ Q = C V^{CR} C' \]",
        r"Let $X \in \mathbb{R}^n$ and $\mu \in \mathbb{R}^{n+m}$. \[ X, Y \sim N(\mu, \Sigma) \]",
    ],
)
def test_common_usage_is_not_ill_formed(verdicts, text):
    assert "ill-formed" not in verdicts(text)


def test_the_last_entry_of_a_vector(verdicts):
    assert verdicts(r"\[ x_p^2 \le x'x \]", r"x \in \mathbb{R}^p") in ("proved", "supported")


def test_a_name_defined_from_an_ill_formed_line_accuses_no_other(verdicts):
    text = r"\[ x'A = Ax = m \] \[ m'm + 1 = 1 + m'm \]"
    assert (
        verdicts(text, r"x \in \mathbb{R}^p", r"A \in \mathbb{R}^{p \times p}") == "ill-formed assumed proved"
    )


@pytest.mark.parametrize(
    ("chain", "expected"),
    [
        (r"\operatorname{tr}(I - H) = \operatorname{tr}(I) - \operatorname{tr}(H) = n - p", "proved proved"),
        (r"\operatorname{tr}(H) = \operatorname{tr}(I) = p", "proved proved"),
        (r"\operatorname{tr}(H) = \operatorname{tr}(I) = n", "proved refuted"),
        (r"\operatorname{tr}(I - H) = \operatorname{tr}(I) - \operatorname{tr}(I) = n - p", "proved proved"),
    ],
)
def test_a_bare_identity_takes_the_size_that_fits_and_keeps_it(verdicts, chain, expected):
    assert verdicts(rf"\[ {chain} \]", r"X \in \mathbb{R}^{n \times p}", "H := X(X'X)^{-1}X'") == expected


def test_the_two_norm_of_a_matrix_is_not_the_frobenius_norm(verdicts):
    text = r"\[ \|A\|_2^2 = \operatorname{tr}(A'A) \] \[ \|A\|_F^2 = \operatorname{tr}(A'A) \]"
    assert verdicts(text, r"A \in \mathbb{R}^{p \times p}") == "unchecked proved"


def test_the_subscript_of_a_normal_law_is_its_size(verdicts):
    given = (r"A \in \mathbb{R}^{k \times p}", r"X \sim N_p(0, I)")
    assert verdicts(r"\[ AX \sim N_k(0, AA') \] And \[ AX \sim N_p(0, AA') \]", *given) == "proved ill-formed"
    assert verdicts(r"\[ 2AX \sim N_p(0, 4AA') \] \[ 2AX \sim N_k(0, 4AA') \]", *given) == "ill-formed proved"


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        (r"x'x = \sum_i x_i^2", "proved"),
        (r"x'x = 2 \sum_i x_i^2", "refuted"),
        (r"\operatorname{tr}(A'A) = \sum_{i,j} a_{ij}^2", "proved"),
        (r"\frac{1}{n} \sum_i (x - x_i) = x - \frac{1}{n} \sum_i x_i", "proved"),
    ],
)
def test_a_sum_with_no_limits_runs_over_the_entries_of_what_is_declared(verdicts, claim, verdict):
    assert verdicts(rf"\[ {claim} \]", r"x \in \mathbb{R}^p", r"A \in \mathbb{R}^{m \times k}") == verdict


def test_a_name_that_cannot_fit_is_found_out_however_many_others_come_before_it():
    either = (Kind.COLUMN, Kind.SCALAR)
    others = [Option(pair_of(f"x_{k}"), either) for k in range(20)]
    a, b = pair_of("a"), pair_of("b")
    shapes = Shapes({})
    shapes.add([Times((a, b), UNIT)])
    assert search(shapes, [*others, Option(a, (Kind.COLUMN,)), Option(b, either)]) is None
    found = search(shapes, [Option(a, either), *others, Option(b, either)])
    assert [found.kind(pair) for pair in (a, b, others[-1].pair)] == [Kind.SCALAR, Kind.SCALAR, Kind.COLUMN]
