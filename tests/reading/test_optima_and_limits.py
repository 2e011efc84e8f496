"""Signs that bind a variable: max, arg min and lim. Infinite series, and expansions with a remainder."""

import pytest


@pytest.mark.parametrize(
    "text",
    [
        r"Let $x = 1$. \[ \max_x (x - x^2) = <<1/4|\max_x 0>> \]",
        r"\arg\min_b \|y - X b\|^2 + 3 \|b\|^2 = (X^TX + <<3|6>> I)^{-1} X^T y",
        r"\arg\max_m \prod_{i=1}^n e^{-(x_i - m)^2} = \arg\min_m \sum_{i=1}^n (x_i <<-|+>> m)^2",
        r"\min_{a \in \mathbb{R}} -2 a c + a^2 = <<-|>> c^2",
        r"\lim_{n \to \infty} (1 + x/n)^n = e^{<<x|2x>>}",
        r"\lim_{x \to 0} \frac{1 - \cos x}{x^2} = <<1/2|1>>",
        r"\lim_{h \to 0^+} \frac{(x + h)^2 - x^2}{h} = <<2|3>> x",
        r"\sum_{k=1}^\infty k \frac{m^k e^{-m}}{k!} = m<<|^2>>",
        r"Let $0 < p < 1$. \[ \sum_{k=1}^\infty k p (1 - p)^{k - 1} = <<1|(1 - p)>>/p \]",
        r"(W + \epsilon H)^{-1} = W^{-1} <<-|+>> \epsilon W^{-1} H W^{-1} + O(\epsilon^2)",
        r"e^h (1 + O(h^2)) = 1 + h + O(h^<<2|2) + h + O(h^2>>)",
        r"\cos h = 1 + O(h^<<2|3>>)",
        r"\|x + d\|^2 = \|x\|^2 + <<2|>> x^T d + O(\|d\|^2)",
        r"\frac{\sin x}{x} = 1 - \frac{x^2}{<<6|3>>} + \dots",
    ],
)
def test_it_is_proved_and_its_twin_fails(twins, text):
    twins(text)


@pytest.mark.parametrize(
    "text",
    [
        r"Let $n = 5$. \[ \lim_{n \to \infty} \frac{n}{n + 1} = \lim_{n \to \infty} \frac{5}{6} \]",
        r"Let $x = 1$. \[ \max (x - x^2) = \max (0 x) \]",
        r"\[ \sum_{k=0}^\infty 2^k = -1 \]",
        r"\[ \sum_{k=0}^\infty r^k = \frac{1}{1 - r} \]",
        r"\[ \lim_{x \to 0} \frac{|x|}{x} = 1 \]",
        r"\[ \lim_{n \to \infty} (\hat\theta_n - \theta) = \hat\theta_n - \theta \]",
        r"\[ \lim_{t \to 0} S = S \]",
        r"\[ \min_n (n - 1/2)^2 = 0 \]",
        r"Let $A_{ij} = 1$ if there is an edge. \[ x^T A x = (\sum_i x_i)^2 \]",
        r"\[ n^2 + n \approx n \]",
        r"Let $v = \arg\min_w \|w\|^2$ subject to $Xw = y$. Then \[ X v = 0 \]",
        r"\[ \frac{\partial}{\partial s} \sum_{a \in A(s)} s f(a) = \sum_{a \in A(s)} f(a) \]",
        r"\[ \sum_{i=1}^n x_i = \sum_{i: y_i = 1} x_i + \sum_{i: y_i = 2} x_i \]",
        r"\[ \arg\min_b \mathrm{RSS} + b^2 = 0 \]",
        r"\[ \arg\min_\theta g_\theta(x) + \theta^2 = 0 \]",
        r"\[ h^{3/2} = O(h^2) \]",
        r"\[ e^h = 1 + h O(h) \]",
        r"\[ n^3 = O(n^2) \]",
        r"\[ \min_x (x - 1)^2 = 0 \quad \text{subject to} \quad x \ge 2 \]",
    ],
)
def test_what_is_false_is_not_proved(steps, text):
    assert not [step for step in steps(text) if step.verdict in ("proved", "supported")]


def test_a_remainder_for_large_values_is_not_taken_for_a_small_one(verdicts):
    assert verdicts(r"\[ x^3 + x^2 + x = x^3 + O(x^2) \]") == "unchecked"


@pytest.mark.parametrize(
    "claim",
    [
        r"\arg\max_t \prod_{i=1}^n f(x_i, t) = \arg\min_t -\frac1n \sum_{i=1}^n \log f(x_i, t)",
        r"\arg\max_p p^k (1 - p)^{n - k} = \arg\max_p k \log p + (n - k) \log(1 - p)",
        r"\arg\max_k \frac{w_k f_k(x)}{\sum_{l=1}^K w_l f_l(x)} = \arg\max_k w_k f_k(x)",
    ],
)
def test_an_optimum_is_sought_where_its_logarithms_have_values(verdicts, claim):
    assert verdicts(rf"\[ {claim} \]") == "proved"


@pytest.mark.parametrize(
    "claim",
    [
        r"\arg\max_t f(t) = \arg\min_t \log f(t)",
        r"\arg\max_t c f(t) = \arg\max_t f(t)",
        r"\max_t f(t) = \max_t \log f(t)",
        r"\arg\min_x (x^2 - 1) = \arg\min_x \log (x^2 - 1)",
    ],
)
def test_only_an_increasing_map_keeps_an_optimiser(verdicts, claim):
    assert verdicts(rf"\[ {claim} \]") not in ("proved", "supported")


def test_the_first_term_of_a_series_is_taken_out(verdicts):
    claim = r"\[ \sum_{t=0}^\infty g^t r_{t+1} = r_1 + %s \sum_{t=0}^\infty g^t r_{t+2} \]"
    assert verdicts(claim % "g") == "proved"
    assert verdicts(claim % "") == "unchecked"
