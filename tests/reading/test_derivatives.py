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
        r"d(X^T X) = (dX)^T X + <<X^T dX|(dX)^T X>>",
        r"\mathrm{d} X^{-1} = <<-|>> X^{-1} (\mathrm{d} X) X^{-1}",
        r"\frac{d}{dx} \int_0^{x^2} t^3 \, dt = <<2 x|>> x^6",
        r"\frac{d}{dx} \operatorname{sigmoid}(x) = \operatorname{sigmoid}(x) \operatorname{sigmoid}(<<-|>>x)",
        r"\frac{\partial}{\partial w_k} w^T A w = \sum_j A_{kj} w_j + \sum_i w_i A_{<<ik|ki>>}",
        r"Let $w = (w_1, \dots, w_n)^T$. \[ \nabla_w \sum_{i=1}^n w_i^2 = <<2|>> w \]",
        r"(x^3 + 1)' = <<3|2>> x^2",
        r"\nabla_\theta (y - f_\theta(x))^2 = <<-|>>2 (y - f_\theta(x)) \nabla_\theta f_\theta(x)",
        r"Let $f(x, y) = x^2 y$. \[ \frac{\partial f}{\partial x}(x, y) = <<2|>> x y \]",
        r"Let $f(x, y) = x^2 y$. \[ \nabla_{xy} f(x, y) = 2 <<x|y>> \]",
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


def slope(top, bottom):
    return rf"\frac{{\partial {top}}}{{\partial {bottom}}}"


@pytest.mark.parametrize(
    "text",
    [
        rf"\[ {slope('L', 'w')} = {slope('L', 'z')} {slope('z', 'w')} \]",
        rf"\[ {slope('L', 'w^{(l)}')} = {slope('L', 'z^{(l)}')} {slope('z^{(l)}', 'w^{(l)}')} \]",
        rf"Let $z = W x$. Then \[ {slope('L', 'W')} = {slope('L', 'z')} x^T \]",
        r"\[ \frac{d}{dx}(u v) = \frac{du}{dx} v + u \frac{dv}{dx} \]",
    ],
)
def test_a_name_that_is_differentiated_is_a_function(steps, text):
    assert steps(text)[-1].verdict == "proved"


def test_the_chain_rule_is_checked_through_definitions(twins):
    chain = f"{slope('L', 'z')} {slope('z', 'w')}"
    twins(rf"Let $z = w x + b$ and $L = (z - y)^2$. \[ {slope('L', 'w')} = <<|2>> {chain} \]")


def test_a_guess_at_how_names_depend_accuses_nobody(verdicts):
    total = rf"{slope('L', 'w')} = {slope('L', 'z')} {slope('z', 'w')} + {slope('L', 'w')}"
    assert verdicts(rf"\[ {total} \]") == "unchecked"


def test_a_prime_on_a_function_is_no_transpose_of_a_scalar(verdicts):
    assert verdicts(r"\[ (e^{2x})' = e^{2x} \]") == "unchecked"


def test_a_change_of_variable_is_not_accused(verdicts):
    assert verdicts(r"\[ du = 2x \, dx \]") in ("assumed", "unchecked")


@pytest.mark.parametrize(
    "text",
    [
        r"\frac{\partial}{\partial z} \Phi(\log z) = \phi(\log z) <</|>> z",
        r"Let $\sigma$ be the sigmoid. \[ \sigma'(z) = \sigma(z) (1 <<-|+>> \sigma(z)) \]",
        r"Logistic loss. \[ \nabla_w \log \sigma(w^T x) = (1 <<-|+>> \sigma(w^T x)) x \]",
        r"\nabla_z \log \sum_{j=1}^n e^{z_j} = <<|2>> \mathrm{softmax}(z)",
        r"\frac{\partial}{\partial W_{ij}} (Wx)_k = \delta_{<<ik|jk>>} x_j",
        r"Let $K_{ij} = (x_i^T x_j)^2$. \[ a^T K a = \sum_{i,j} a_i a_j (x_i^T x_j)<<^2|>> \]",
        r"Let $w = \sum_i a_i y_i x_i$. \[ \|w\|^2 = \sum_{i,j} a_i a_j y_i <<y_j|y_i>> x_i^T x_j \]",
        r"\prod_{i=1}^n p^{x_i} (1 - p)^{1 - x_i} = p^{\sum_i x_i} (1 - p)^{<<n|1>> - \sum_i x_i}",
    ],
)
def test_the_usual_functions_and_forms_of_a_model_are_known(twins, text):
    twins(text)


def test_sigma_is_any_function_where_the_text_has_other_activations(verdicts):
    assert verdicts(r"Use a sigmoid or a ReLU. \[ \sigma(-z) = 1 - \sigma(z) \]") == "unchecked"


def test_sigma_and_phi_keep_their_other_roles(verdicts):
    assert verdicts(r"A logistic law. \[ \sigma (a + b) = \sigma a + \sigma b \]") == "proved"
    assert verdicts(r"\[ \Phi(x)^T \phi(x) = \phi(x)^T \Phi(x) \]") == "proved"


@pytest.mark.parametrize(
    "text",
    [
        r"\[ \int y f(y) \, d\nu(y) = y^2 \int f(y) \, d\nu \]",
        r"\[ \int x \, dF(x) = x^2 \int 1 \, dF \]",
        r"\[ 2 \widehat{a / b} = 2 \widehat{a b} \]",
    ],
)
def test_a_measure_or_an_estimated_ratio_is_no_product(verdicts, text):
    assert verdicts(text) == "unchecked"


def test_a_bracketed_sum_after_a_differential_is_a_factor(verdicts):
    assert verdicts(r"\[ \int_0^1 2x \, dx \, (a + b) = a + b \]") == "proved"
