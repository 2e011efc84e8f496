"""A supposition proves nothing outside the place where it is made."""

import pytest

GIVEN = (r"a, x \in \mathbb{R}", r"A \in \mathbb{R}^{p \times p}")
LEMMA = r"\begin{lemma} If $A^2 = A$ then \[ A^3 = A \] \end{lemma}"


@pytest.mark.parametrize(
    "text",
    [
        "\\[ a = 1 \\Rightarrow a^2 = 1 \\]\n\n\\[ a^3 = a \\]",
        LEMMA + r"We claim that \[ (I - A)^2 = I - A \]",
        LEMMA + r"\begin{proof} Clear. \end{proof} We find \[ (I - A)^2 = I - A \]",
        r"If $x > 0$ then $|x| = x$. Otherwise $|x| = x$.",
        r"If $A = I$ then all is well. In general, $A^2 = A$.",
        "For example, take $x = 1$.\n\nFor every $x$ we have $x^2 = x$.",
        r"\[ H_0: a = x \] We have \[ a^2 - x^2 = 0 \cdot a \]",
    ],
)
def test_the_last_step_is_not_proved(verdicts, text):
    assert not verdicts(text, *GIVEN).endswith("proved")


def test_a_theorem_s_hypothesis_holds_in_its_proof(verdicts):
    text = LEMMA + r"Here is why. \begin{proof} \[ A^3 = A A^2 = A \] \end{proof}"
    assert verdicts(text, *GIVEN) == "assumed proved proved proved"


def test_an_estimate_keeps_its_value_in_the_next_section(verdicts):
    text = r"""Setting \[ X'(y - Xb) = 0 \] \[ \hat b = (X'X)^{-1}X'y \]
        \section{Fit} \[ f = X \hat b = X(X'X)^{-1}X'y \]"""
    assert verdicts(text) == "assumed proved assumed proved"


def test_the_signs_of_a_list_of_names_stay_in_force(verdicts):
    assert verdicts(r"Let $u, v > 0$. \[ \log(uv) = \log u + \log v \]") == "assumed proved"


def test_a_law_in_the_text_is_not_independent_of_an_explicit_one(steps):
    _, step = steps(r"Let $Y \sim N(0, 1)$. \[ \operatorname{Cov}(X, Y) = 0 \]", r"X \sim N(0, 1)")
    assert step.verdict == "unchecked"
    assert "independent" in step.missing_givens[0]
