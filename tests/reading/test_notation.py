"""Notation that looks like something else: it is read as its author means it."""

import pytest


@pytest.mark.parametrize("second", [r"2^p \det(\Sigma)", r"2^n \det(\Sigma) + n", r"n^p \det(\Sigma)"])
def test_a_letter_that_was_taken_for_a_size_breaks_no_later_step(steps, second):
    _, later = steps(rf"\[ \det(2\Sigma) = 2^n \det(\Sigma) \] \[ \det(2\Sigma) = {second} \]")
    assert later.verdict != "ill-formed"


@pytest.mark.parametrize(
    "claim",
    [
        r"\det(2A) = 2A",
        r"\operatorname{tr}(cA + B) = cA + B",
        r"(\Sigma_1^{-1} + \Sigma_2^{-1})^{-1} = \frac{\Sigma_1 \Sigma_2}{\Sigma_1 + \Sigma_2}",
    ],
)
def test_a_matrix_is_not_narrowed_to_a_scalar_for_a_proof(verdicts, claim):
    assert verdicts(rf"\[ {claim} \]") not in ("proved", "supported")


@pytest.mark.parametrize(
    "text",
    [
        r"\[ x^{k+1} = x^k - \alpha A x^k = (I - \alpha A) x^k \]",
        r"\[ z^{[l]} = W^{[l]} a^{[l-1]} + b^{[l]} \] \[ z^{[l]} - b^{[l]} = W^{[l]} a^{[l-1]} \]",
        r"\[ (\mathbb{X}'\mathbb{X})^{-1} \mathbb{X}'\mathbb{X} b = b \]",
        r"\[ \operatorname{tr}(I_{dd}) = d \]",
        r"\[ 20 \pm 2 \times 1.5 = (17, 23) \]",
    ],
)
def test_labels_fonts_and_intervals_are_read(steps, text):
    assert steps(text)[-1].verdict == "proved"


def test_a_wrong_end_of_an_interval_is_refuted(verdicts):
    assert verdicts(r"\[ 20 \pm 2 \times 1.5 = (17, 24) \]") == "refuted"


def test_a_power_is_still_a_power_beside_an_update(steps):
    text = r"\[ v^{t+1} = v^t + g \] \[ \gamma^{t+1} = \gamma \gamma^t \]"
    assert steps(text, r"\gamma > 0")[-1].verdict == "proved"


def test_the_imaginary_unit_is_no_real_number(verdicts):
    assert verdicts(r"\[ e^{i a} = \cos a + i \sin a \]") == "unchecked"


def test_a_prime_is_a_label_where_transposes_have_another_mark(steps):
    text = r"\[ (u^T v)^T = v^T u \] Let $x' = x + b$. \[ u^T x' = u^T x + u^T b \]"
    assert steps(text)[-1].verdict == "proved"


def test_a_size_letter_after_for_all_breaks_no_step(steps):
    text = r"Let $x \in \mathbb{R}^n$. \[ a_n \ge 0 \quad \forall n \] \[ |a_n| + x'x = a_n + x'x \]"
    assert steps(text)[-1].verdict != "refuted"


@pytest.mark.parametrize(("words", "given"), [("Let $A$ be symmetric.", ()), ("", ("A' = A",))])
def test_a_symmetric_matrix_is_so_where_primes_are_labels(twins, words, given):
    twins(words + r" \[ (x + y)^T A (x + y) = x^T A x + <<2|3>> x^T A y + y^T A y \]", *given)
