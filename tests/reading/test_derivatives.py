"""Derivatives: their variable, their point, and the chain rule."""

import pytest

FORM = r"Let $f(x) = x^T A x$. Then "


@pytest.mark.parametrize(
    "text",
    [
        FORM + r"\[ \nabla f(x + h)^T v = (x + h)^T <<(A + A^T)|A>> v \]",
        FORM + r"\[ \nabla^2 f(x) = <<A + A^T|2A>> \]",
        r"Let $L(a, b) = a^3 b$. \[ \nabla L(a, b) = \begin{pmatrix} <<3|2>>a^2b \\ a^3 \end{pmatrix} \]",
        r"\nabla (z^T z)^2 = <<4|2>> (z^T z) z",
        r"\partial e^{xy} / \partial x = <<y|x y>> e^{xy}",
        r"\frac{\partial \sqrt{w^T w}}{\partial w^T w} = \frac{1}{<<2|>> \sqrt{w^T w}}",
        r"\frac{\partial}{\partial e^s} e^{3s} = 3 e^{<<2|3>>s}",
        r"\int_0^1 <<2|>> z_i \, dz_i = 1",
        r"\int_0^1 \sigma^4 \, d\sigma^2 = \frac{1}{<<3|5>>}",
    ],
)
def test_a_derivative_is_proved_and_its_twin_fails(twins, text):
    twins(text)


@pytest.mark.parametrize(
    "text",
    [r"\nabla_w f(w^T a) = f'(w^T a) <<a|w>>", r"\frac{d^2}{dx^2} f(2x) = <<4|2>> f''(2x)"],
)
def test_the_chain_rule_holds_for_any_function(twins, text):
    twins(text, r"f(x) \in \mathbb{R}")


def test_a_member_that_a_sum_reaches_is_no_plain_variable(verdicts):
    claim = r"\int_0^1 \sum_{j=1}^n z_j \, dz_1 = \sum_{j=1}^n z_j"
    assert verdicts(rf"\[ {claim} \]") == "unchecked"
