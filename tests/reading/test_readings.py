"""Notation with two readings, loose notation, built-in names and the document's own functions."""

import pytest

REALS = r"a, b, c \in \mathbb{R}"
VECTORS = r"x, y \in \mathbb{R}^p"


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (r"a/bc = \frac{a}{bc}", [REALS]),
        (r"a/bc = \frac{ac}{b}", [REALS]),
        (r"\log a/b = \log a - \log b", ["a > 0", "b > 0"]),
        (r"x^t y = y^t x", [VECTORS]),
        (r"E[Y - \mu]^2 = \sigma^2", [r"\mu, \sigma \in \mathbb{R}", r"Y \sim N(\mu, \sigma^2)"]),
        (r"E[Y]^2 = \mu^2", [r"\mu, \sigma \in \mathbb{R}", r"Y \sim N(\mu, \sigma^2)"]),
        (r"\frac{\partial}{\partial x} y'x = y'", [VECTORS]),
    ],
)
def test_a_step_that_holds_under_either_usual_reading_is_proved_and_says_which(steps, claim, given):
    (step,) = steps(rf"\[ {claim} \]", *given)
    assert step.verdict == "proved"
    assert step.notes or "E[Y]" in claim


def test_a_step_that_fails_under_both_readings_is_refuted(verdicts):
    assert verdicts(r"\[ a/bc = \frac{b}{ac} \]", REALS) == "refuted"


def test_the_reach_of_a_sum_is_never_held_against_the_author(verdicts):
    given = (r"c \in \mathbb{R}", r"x_i \in \mathbb{R}, i = 1, \dots, n")
    assert verdicts(r"\[ \sum_{i=1}^n x_i + c = nc + \sum_{i=1}^n x_i \]", *given) == "unchecked"


def test_a_squared_vector_keeps_its_verdict_with_a_note(steps):
    (step,) = steps(r"\[ (x - y)^2 = (x - y)(x - y)' \]", VECTORS)
    assert step.verdict == "ill-formed"
    assert "vv'" in step.notes[0]


def test_a_dropped_constant_keeps_its_verdict_with_a_note(steps):
    _, step = steps(r"\[ f(x) = (x - y)'(x - y) = x'x - 2x'y \]", VECTORS)
    assert step.verdict == "refuted"
    assert "additive constant" in step.notes[0]


def test_decimals_are_exact_unless_the_step_has_no_free_name(verdicts):
    assert (
        verdicts(r"\[ 1/3 = 0.333 \] \[ 1/3 = 0.34 \] \[ a/3 = 0.333a \]", REALS)
        == "supported refuted refuted"
    )


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("E(x + y) = Ex + Ey", [VECTORS, r"E \in \mathbb{R}^{p \times p}"]),
        ("e'e = \\|e\\|^2", [r"e \in \mathbb{R}^p"]),
        (r"\pi (1 - \pi) \le 1/4", [r"\pi \in \mathbb{R}"]),
    ],
)
def test_a_declaration_beats_a_built_in_name(verdicts, claim, given):
    assert verdicts(rf"\[ {claim} \]", *given) == "proved"


def test_a_raised_t_that_is_declared_is_a_power_of_a_scalar(verdicts):
    assert (
        verdicts(r"\[ u^T = u \] \[ x^T y = y'x \]", r"T \in \mathbb{R}", "u > 0", VECTORS)
        == "refuted proved"
    )


def test_a_bare_e_before_something_random_is_its_mean(verdicts):
    assert verdicts(r"\[ E\|X\|^2 = p \]", r"X \sim N_p(0, I)") == "proved"


def test_a_declared_name_has_no_built_in_value(verdicts):
    assert verdicts(r"\[ Ix = x \]", VECTORS, r"I \in \mathbb{R}^{p \times p}") == "refuted"
    assert verdicts(r"\[ \log e = 1 \]", r"e > 0") == "refuted"


def test_bold_and_plain_are_one_name_unless_both_are_declared(verdicts):
    claim = r"\[ \mathbf{x}'y = y'x \]"
    assert verdicts(claim, VECTORS) == "proved"
    assert verdicts(claim, VECTORS, r"\mathbf{x} \in \mathbb{R}^p") == "refuted"


def test_densities_of_different_variables_are_different_functions(verdicts):
    text = r"\[ p(y|x) = x + y \] \[ p(x|y) = xy \] \[ s = p(y|x) \, p(x|y) = x^2 y + x y^2 \]"
    assert verdicts(text, r"x, y \in \mathbb{R}") == "assumed assumed assumed proved"


def test_a_function_of_a_variance_is_differentiated_in_it(verdicts):
    text = r"""\[ L(\sigma^2) = -\log \sigma^2 - \frac{s}{\sigma^2} \]
        \[ \frac{dL(\sigma^2)}{d\sigma^2} = -\frac{1}{\sigma^2} + \frac{s}{\sigma^4} \]"""
    assert verdicts(text) == "assumed proved"


def test_a_function_of_a_variance_is_not_one_of_its_root(verdicts):
    assert verdicts(r"\[ L(\sigma^2) = 3\sigma^2 \] \[ s = L(4) = 12 \]") == "assumed assumed proved"


def test_a_function_that_is_a_mean_takes_a_random_argument(verdicts):
    text = r"""Let $X$ be a random vector, $A$ a constant matrix and $M(X) = E[XX']$.
        \[ C = M(AX) = A \, M(X) A' \]"""
    assert verdicts(text) == "assumed assumed proved"


def test_the_derivative_of_a_name_that_nothing_defines_is_not_zero(verdicts):
    assert "proved" not in verdicts(r"\[ g = \frac{\partial Q}{\partial x} + x = x \]")


def test_a_constant_is_free_of_the_arguments_at_the_head(verdicts):
    text = r"""\[ \log p(w \mid t) = -(t - w)'(t - w) + \text{const} = -w'w %s 2t'w + \text{const} \]"""
    assert verdicts(text % "+") == "unchecked proved"
    assert verdicts(text % "-") == "unchecked refuted"


def test_a_mixed_number_is_accused_only_if_both_readings_fail(verdicts):
    assert verdicts(r"\[ 7/2 = 3\tfrac12 \]") == "proved"
    assert verdicts(r"\[ 9/2 = 3\tfrac12 \]") == "refuted"


def test_an_odd_root_keeps_the_sign(verdicts):
    assert verdicts(r"\[ \sqrt[3]{t^3} = t \]", r"t \in \mathbb{R}") == "proved"
    assert verdicts(r"\[ \sqrt[3]{t^3} = |t| \]", r"t \in \mathbb{R}") == "refuted"
    assert verdicts(r"\[ \sqrt[3]{-8} = -2 \]") == "proved"
    assert verdicts(r"\[ \sqrt[3]{u} = u^{1/3} \]", "u > 0") == "proved"
