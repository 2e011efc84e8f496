"""An equation that opens a chain is an identity, a definition, a condition or a mistake."""

import pytest

VECTORS = r"x, y \in \mathbb{R}^p"
REALS = r"a, b, c \in \mathbb{R}"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\[ d = x - y \] \[ d'd = x'x - 2x'y + y'y \]", "assumed proved"),
        (r"\[ d'd = x'x - 2x'y + y'y \] where $d = x - y$.", "proved assumed"),
        (r"\[ d = x - y \] Hence \[ d = x + y \]", "assumed refuted"),
        (r"\[ d = x - y \] Now let $d = x + y$. Then \[ d - x = y \]", "assumed assumed proved"),
        (r"Suppose that $x'y = 0$. Then \[ (x+y)'(x+y) = x'x + y'y \]", "assumed proved"),
        (r"\[ (x+y)'(x+y) = x'x + y'y \]", "refuted"),
        (r"We maximise it subject to \[ x'x = 1 \]", "assumed"),
        (r"\[ x'x + y'y = c \quad \text{(say)} \] \[ 2c = 2x'x + 2y'y \]", "assumed proved"),
        (r"\[ (x+y)'(x+y) = x'x + y'y \] Hence \[ x'y = 0 \]", "assumed proved"),
        (r"\[ (x+y)'(x+y) = x'x + y'y \] Another line: \[ 2x'y + x'x = x'x \]", "refuted refuted"),
        (r"A common mistake is to write $(x+y)'(x+y) = x'x + y'y$.", "assumed"),
        (r"\[ x := x - 2y \] \[ x'y = 0 \cdot x'x \]", "assumed refuted"),
    ],
)
def test_with_declared_vectors(verdicts, text, expected):
    assert verdicts(text, VECTORS) == expected


def test_a_failed_identity_in_undeclared_names_is_unchecked_and_says_why(steps):
    (step,) = steps(r"\[ A x + b = B y \]")
    assert step.verdict == "unchecked"
    assert "one side only" in step.judgement.why


def test_an_inner_link_is_an_identity_even_in_undeclared_names(verdicts):
    assert verdicts(r"\[ Q = (x-y)'(x-y) = x'x + 2x'y + y'y \]") == "assumed refuted"


def test_a_declared_name_before_a_bracket_is_a_factor(verdicts):
    assert verdicts(r"\[ a(b + c) = ab + ac \] \[ a(b) = ab + 1 \]", REALS) == "proved refuted"


def test_a_product_that_looks_like_a_call_defines_nothing(verdicts):
    assert verdicts(r"\[ v = p - p^2 = p(1-p) \]") == "assumed proved"


def test_a_gradient_that_is_set_to_zero_is_a_condition(verdicts):
    text = r"\[ Q = (x-y)'(x-y) \] Now $\frac{\partial Q}{\partial x} = 0$ gives \[ x - y = 0 \]"
    assert verdicts(text, VECTORS) == "assumed assumed proved"


def test_a_wrong_gradient_is_no_condition(verdicts):
    text = r"Let $Q(x) = x'x$. At $x$ we have \[ \frac{\partial Q(x)}{\partial x} = -2x \]"
    assert verdicts(text) == "assumed refuted"


def test_a_theorem_is_no_premise_for_its_proof(verdicts):
    text = r"""\begin{theorem} \[ (a+b)^2 = a^2 + b^2 \] \end{theorem}
        \begin{proof} \[ 2 + (a+b)^2 = 1 + 1 + (a+b)^2 = 2 + a^2 + b^2 \] \end{proof}"""
    assert verdicts(text, REALS) == "refuted proved refuted"


def test_a_theorem_is_checked_with_the_definitions_of_its_proof(verdicts):
    text = r"""\begin{theorem} \[ P^2 = P \] \end{theorem}
        \begin{proof} Here \[ P = X(X'X)^{-1}X' \] \end{proof}"""
    assert verdicts(text) == "proved assumed"


def test_the_letters_of_a_cited_result_are_its_own(verdicts):
    text = r"""Let $A$ be an $n \times p$ matrix and $B$ an $m \times k$ matrix.
        Using the trace property $\operatorname{tr}(AB) = \operatorname{tr}(BA)$, we go on."""
    assert verdicts(text) == "proved"


def test_a_case_ends_with_its_paragraph(verdicts):
    text = "If $a = b$, nothing is lost.\n\nIn general, \\[ c = (a - b)^2 + 1 = 1 + 0 \\cdot ab \\]"
    assert verdicts(text, r"a, b \in \mathbb{R}") == "assumed assumed refuted"


def test_a_second_mean_replaces_the_first(verdicts):
    text = r"""Under one law $X$ has mean $\mu_1$. Under the other $X$ has mean $\mu_2$.
        \[ d = \mu_1 - \mu_2 = 0 \]"""
    assert "proved" not in verdicts(text)


def test_a_value_that_was_solved_for_ends_with_its_section(verdicts):
    text = r"""\section{One} Setting \[ a - b = 0 \] \[ a = b \]
        \section{Two} \[ c = (a+b)^2 = 4ab \]"""
    assert verdicts(text, r"a, b \in \mathbb{R}") == "assumed proved assumed refuted"
