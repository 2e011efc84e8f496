"""Explicit givens, givens in words, and givens inferred from use."""

import pytest

from stepcheck.errors import InputError
from stepcheck.reading import check

SQUARE = (r"x, y \in \mathbb{R}^p", r"A \in \mathbb{R}^{p \times p}")
SYMMETRY = r"\[ q = x'Ay = y'Ax \]"


def shown(step):
    return {(given.latex, given.origin) for given in step.givens}


def test_a_range_of_lines_limits_the_givens_after_it(verdicts):
    text = "\\[ x'Ay = y'Ax \\]\n" * 3
    assert verdicts(text, *SQUARE, "[lines 2-2]", "A' = A", "[all]") == "refuted proved refuted"


def test_a_law_for_later_lines_replaces_what_the_text_defined_before(verdicts):
    text = "Let $X = 2c$. Then\n\n\\[ \\operatorname{Var}(2X) = 2 \\]"
    assert verdicts(text, r"c \in \mathbb{R}", "[lines 3-3]", r"X \sim N(0, 1)") == "assumed refuted"


def test_a_later_given_replaces_one_that_it_conflicts_with(verdicts):
    text = "% given: c > 0\n\\[ |c| = c \\]\n% given: c < 0\n\\[ |c| = c \\]\n\\[ |c| = -c \\]"
    assert verdicts(text, r"c \in \mathbb{R}") == "proved refuted proved"


def test_a_name_can_be_declared_anew(verdicts):
    text = r"""% given: a, b \in \mathbb{R}
        \[ ab = ba \]
        % given: a, b \in \mathbb{R}^{p \times p}
        \[ ab = ba \]"""
    assert verdicts(text) == "proved refuted"


@pytest.mark.parametrize(
    "given",
    [
        ("a > b", "b > c", "c > a"),
        ("a := b + 1", "b := a + 1"),
        ("a^2 + b^2 + c^2 < 0",),
    ],
)
def test_nothing_is_proved_from_givens_that_cannot_hold(verdicts, given):
    assert verdicts(r"\[ a + b + c = a + b + c + 1 \]", r"a, b, c \in \mathbb{R}", *given) != "proved"


def test_a_given_of_a_file_that_cannot_be_read_is_an_error_with_its_line():
    with pytest.raises(InputError, match="<given>:2"):
        check("$a = a$", [r"a \in \mathbb{R}", r"b \in \frac{1}"])


def test_a_given_comment_that_cannot_be_read_is_unchecked_and_nobody_is_accused(verdicts):
    assert verdicts("% given: A \\in \\mathrm{Sym}(p)\n" + SYMMETRY) == "unchecked assumed unchecked"


def test_a_given_in_words_is_used_and_shown(steps):
    _, step = steps(r"Let $A$ be a symmetric $p \times p$ matrix." + SYMMETRY)
    assert step.verdict == "proved"
    assert shown(step) >= {("A' = A", "text"), (r"x \in \mathbb{R}^{p}", "inferred")}


@pytest.mark.parametrize(
    ("text", "missing"),
    [
        (SYMMETRY, "A' = A"),
        (r"\[ s = \sum_{i=1}^n (x_i - \bar{x})^2 = \sum_{i=1}^n x_i^2 - n\bar{x}^2 \]", r"\bar{x} :="),
        (r"\[ s = \sum_{k=1}^K x'A_k y = \sum_{k=1}^K y'A_k x \]", "A_{k}'"),
        (r"\[ v = \operatorname{Var}(X + Y) = \operatorname{Var}(X) + \operatorname{Var}(Y) \]", "X"),
    ],
)
def test_an_unsaid_meaning_is_named_and_not_accused(steps, text, missing):
    _, step = steps(text)
    assert step.verdict == "unchecked"
    assert missing in step.missing_givens[0]


def test_explicit_givens_leave_nothing_unsaid(verdicts):
    assert verdicts(SYMMETRY, *SQUARE) == "assumed refuted"


def test_laws_are_independent_only_if_explicit_or_said_to_be(verdicts):
    claim = r"\[ \operatorname{Var}(X + Y) = 2 \]"
    assert verdicts(claim, r"X \sim N(0, 1)", r"Y \sim N(0, 1)") == "proved"
    assert verdicts(r"Let $X \sim N(0,1)$ and $Y \sim N(0,1)$." + claim) == "assumed assumed unchecked"
    assert verdicts(r"Let $X \sim N(0,1)$ and $Y \sim N(0,1)$ be independent." + claim).endswith("proved")


def test_a_normal_law_in_words(verdicts):
    text = r"""Let $X$ be normally distributed with mean $\mu$ and variance $\sigma^2$.
        \[ E[X^2] = \mu^2 + \sigma^2 \]"""
    assert verdicts(text) == "proved"


def test_a_covariance_is_symmetric_from_then_on(steps):
    *_, step = steps(r"Let $z \sim N(0, \sigma^2 V)$. Then \[ q = x'V^{-1}y = y'V^{-1}x \]")
    assert step.verdict == "proved"
    assert (r"V \succ 0", "inferred") in shown(step)


def test_a_size_that_nothing_states_is_not_guessed_but_named(steps, verdicts):
    _, step = steps(r"\[ D = \det(2A) = 2^n \det(A) \]")
    assert (step.verdict, step.missing_givens) == ("unchecked", (r"A \in \mathbb{R}^{n \times n}",))
    given = r"A \in \mathbb{R}^{p \times p}", r"n \in \mathbb{N}"
    assert verdicts(r"\[ \det(2A) = 2^n \det(A) \]", *given) == "refuted"


def test_the_logarithms_of_a_likelihood_have_values(steps):
    _, step = steps(r"\[ \ell(q) = \log(q^k (1-q)^m) = k \log q + m \log(1-q) \]")
    assert step.verdict == "proved"
    assert ("q > 0", "inferred") in shown(step)


def test_a_law_of_logarithms_needs_its_signs(verdicts):
    assert verdicts(r"\[ \log(ab) = \log a + \log b \]") == "unchecked"
    assert verdicts(r"\[ f(a) = \log(a^2) = 2 \log a \]", r"a \in \mathbb{R}") == "assumed unchecked"


def test_the_givens_of_a_document_agree_and_can_be_given_back(verdicts):
    text = r"""Let $W$ be a symmetric $n \times n$ matrix and \[ r = y - Xb \]
        \[ r'Wr = y'Wy - 2y'WXb + b'X'WXb \]
        \[ u_i = v_i + c \] \[ \sum_{i=1}^m u_i^2 = \sum_{i=1}^m (v_i + c)^2 \]"""
    givens = [given.latex for given in check(text).givens]
    assert {r"y \in \mathbb{R}^{n}", r"c \in \mathbb{R}", "W' = W"} <= set(givens)
    assert len({given.partition(r" \in ")[0] for given in givens}) == len(givens)
    assert verdicts(text, *givens) == "proved proved proved proved"


@pytest.mark.parametrize(
    "text",
    [
        r"\[ b = (X'X)^{-1}X'y \] \[ f = Xb = X(X'X)^{-1}Xy \]",
        r"\[ v = E[(X + Y)^2] - E[X + Y]^2 = V(X) + V(Y) + \operatorname{Cov}(X, Y) \]",
        r"\[ P = X(X'X)^{-1}X' \] and so \[ (I - P)^2 = I + P \]",
    ],
)
def test_no_unsaid_meaning_excuses_these(verdicts, text):
    assert verdicts(text).endswith("assumed refuted")


def test_a_declared_size_can_be_a_density_too():
    [step] = check(r"\[ p(x \mid y) = p(y \mid x) p(x) / p(y) \]", r"x \in \mathbb{R}^p").steps
    assert step.verdict == "proved"
