"""A supposition proves nothing outside the place where it is made."""

import pytest

GIVEN = (r"a, x \in \mathbb{R}", r"A \in \mathbb{R}^{p \times p}")
ITEMS = r"\begin{enumerate} \item Suppose $A' = A$. Then $A'A = A^2$. \item "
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
        r"If $a = 1$ then $ax = x$. In general, $2ax = 2x$.",
        r"It is defined unless $x = 0$. We have \[ x^2 = x^3 \]",
        ITEMS + r"For a general matrix, $A'A = A^2$. \end{enumerate}",
        "We have $(a-x)^2 \\ge 0$, with equality iff $a = x$.\n\nWe find \\[ a^2 - x^2 = 0 \\cdot a \\]",
        "Now $(a-x)^2 \\ge 0$, and equality holds at $a = x$.\n\nWe find \\[ a^2 - x^2 = 0 \\cdot a \\]",
        "The minimum of $(a-x)^2$ is attained at $a = x$.\n\nWe find \\[ a^2 - x^2 = 0 \\cdot a \\]",
        r"\[ H_0: a = x \] We have \[ a^2 - x^2 = 0 \cdot a \]",
    ],
)
def test_the_last_step_is_not_proved(verdicts, text):
    assert not verdicts(text, *GIVEN).endswith("proved")


def test_a_goal_that_a_later_step_has_used_is_no_proof_of_itself(verdicts):
    text = r"Show that \[ p(y \mid M) = \frac{c}{a + 1}. \] Then \[ B = \frac{c}{p(y \mid M)} = a + 1 \]"
    assert verdicts(text) == "unchecked unchecked proved"


def test_what_a_theorem_concludes_stays_in_it(verdicts):
    theorem = r"\begin{theorem} %s \end{theorem}"
    wrong = theorem % r"\[ (u+v)^2 = u^2 + uv + v^2 \]"
    assert verdicts(theorem % "Suppose that $u = 0$. Then $uv = 0$." + wrong) == "assumed proved refuted"
    assert verdicts(theorem % "Thus $uv = 0$." + wrong) == "unchecked refuted"


def test_an_item_may_go_on_from_the_one_before(verdicts):
    assert verdicts(ITEMS + r"Also $AA' = A^2$. \end{enumerate}", *GIVEN) == "assumed proved proved"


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


@pytest.mark.parametrize(
    "condition", [r"\quad \text{if } x \ge 0 \]", r"\qquad (x > 0) \]", r"\] for $x \ge 0$."]
)
def test_a_condition_after_a_statement_holds_for_that_one_alone(verdicts, condition):
    text = rf"\[ \sqrt{{x^2}} + 1 = x + 1 {condition} Next, \[ |x| + 1 = x + 1 \]"
    assert verdicts(text, *GIVEN) == "proved assumed refuted"


@pytest.mark.parametrize(
    "text",
    [
        r"Suppose $u_i'u_j = 0$ for $i \ne j$. \[ s = \sum_{i=1}^n u_i'u_i = 0 \]",
        r"Suppose $x_i = 0$ for some $i$. \[ s = \sum_{j=1}^n x_j = 0 \]",
        r"Suppose $g(x_0) = 0$. \[ s = g(y) + 1 = 1 \]",
        r"Let $z \in \mathbb{C}$. \[ |z|^2 = z^2 \]",
        r"Let $z$ be a complex number. \[ r = |z|^2 = z^2 \]",
        r"Let $A$ be a matrix that depends on $t$. \[ G = \frac{d}{dt}(tA) = A \]",
        r"Let $x \sim N(m, V)$, and let $S$ be the sample covariance matrix. \[ u = E[S^{-1}x] = S^{-1}m \]",
        r"\[ s = xy' - yx' = 0 \]",
        r"\[ g = \nabla_w \|Xw - y\|^2 = 2(Xw - y)X^T \]",
    ],
)
def test_nothing_is_generalised_or_narrowed_to_get_a_proof(verdicts, text):
    assert not verdicts(text).endswith("proved")


def test_a_name_defined_from_an_old_value_is_neither_proved_nor_refuted(verdicts):
    text = r"Let $s = a + x$ and $t = 2s$. Now let $s = a - x$. Then \[ t + 1 = 2a + 2x + 1 \]"
    assert verdicts(text, *GIVEN).endswith("assumed unchecked")


def test_two_derivations_side_by_side(verdicts):
    text = r"\begin{align*} (a+x)^2 &= (a+x)(a+x) & 2a &= a + a \\ &= (x+a)^2 & &= 3a - a \end{align*}"
    assert verdicts(text, *GIVEN) == "proved proved proved proved"


@pytest.mark.parametrize("denial", ["is not symmetric", "is no longer assumed to be symmetric"])
@pytest.mark.parametrize("quality", ["symmetric", "positive definite"])
def test_a_property_that_is_taken_back_proves_nothing_more(verdicts, quality, denial):
    before = rf"Let $M$ be a {quality} $p \times p$ matrix. Then \[ u'Mv = v'Mu. \]"
    after = rf"Now suppose $M$ {denial}. Then \[ u'Mv + v'Mu = 2v'Mu. \]"
    assert verdicts(before + after, r"u, v \in \mathbb{R}^p") == "proved unchecked"


def test_a_case_beside_a_where_is_for_that_formula_alone(verdicts):
    text = r"Take $t = m + 1$, where $m = E(X)$ when $X \in \pi_1$." + "\n\n"
    text += r"Then \[ a'(X + X) = a'X + a'X = a'X \]"
    givens = r"a, X, \mu \in \mathbb{R}^p", r"\Sigma \in \mathbb{R}^{p \times p}", r"X \sim (\mu, \Sigma)"
    assert verdicts(text, *givens).endswith("proved refuted")


@pytest.mark.parametrize("reason", [r"\] because $Q'Q = I$.", r"\quad \text{since } Q'Q = I \]"])
def test_a_step_rests_on_the_reason_that_follows_it(verdicts, reason):
    assert verdicts(rf"Let $y = Qx$. \[ y'y = x'x {reason}") == "assumed proved assumed"


def test_a_reason_that_is_false_proves_nothing(verdicts):
    text = r"\[ (a+x)^2 - x^2 = a^2 \] since $(a+x)^2 = a^2 + x^2$."
    assert "proved" not in verdicts(text)
