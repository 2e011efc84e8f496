"""Sums over classes, conditions, listed values and sets."""

import pytest

MEAN = r"Let $\mu_k = \frac{1}{|C_k|} \sum_{i \in C_k} x_i$. Then "
MEANS = (
    r"There are two classes. Let $a = \frac{1}{N_1} \sum_{i: g_i = 1} x_i$"
    r" and $b = \frac{1}{N_2} \sum_{i: g_i = 2} x_i$. Then "
)


@pytest.mark.parametrize(
    "text",
    [
        r"\sum_{i: y_i = k} (x_i - m) = \sum_{y_i = k} x_i <<-|+>> m \sum_{i \mid y_i = k} 1",
        r"\sum_{k=1}^K \sum_{i: y_i = k} x_i = <<|K>> \sum_{i=1}^n x_i",
        MEAN + r"\[ \sum_{i,i' \in C_k} (x_i - x_{i'})^2 = <<2|>> |C_k| \sum_{i \in C_k} (x_i - \mu_k)^2 \]",
        MEANS + r"\[ \sum_{i=1}^N x_i = <<N_1 a + N_2 b|N_2 a + N_1 b>> \]",
        r"\sum_{x \in \{0, 1\}} x p^x (1 - p)^{1 - x} = <<p|1 - p>>",
        r"\sum_{s \in \{-1, 1\}} e^{s a} = e^a <<+|->> e^{-a}",
        r"\sum_{x \in A} (x + 1)^2 = \sum_{x \in A} x^2 + 2 \sum_{x \in A} x + <<\lvert A \rvert|1>>",
        r"\sum (x - \bar x)^2 = \sum x^2 - <<2|>> \bar x \sum x + n \bar x^2",
        r"\sum_{i=1, i \ne j}^n a_i = \sum_{i=1}^n a_i <<-|+>> a_j",
        r"\sum_{ij} a_i b_j = \sum_i a_i \sum_j <<b_j|a_j b_j>>",
        r"\log (e^{a_1} e^{a_2} \cdots e^{a_n}) = <<\sum|\prod>>_{i=1}^n a_i",
        r"\operatorname{tr}(M^T M) = \sum_i \sum_j (M^T)_{ij} M_{<<ji|ii>>}",
        r"Let $y_i \in \{0, 1\}$. \[ \sum_{i=1}^n 1\{y_i = <<0|1>>\} x_i = \sum_{i=1}^n (1 - y_i) x_i \]",
        r"Let $y \in \{-1, 1\}$. \[ (y - f)^2 = (1 <<-|+>> y f)^2 \]",
        r"a_2 + c a_3 + c^2 a_4 + \dots + c^n a_{n+2} = \sum_{k=0}^n c^k a_{k+<<2|1>>}",
        r"c x_1 \cdot c x_2 \cdots c x_n = c<<^n|>> \prod_{i=1}^n x_i",
        r"Let $A = (a_{ij})$. \[ \operatorname{tr} A = \sum_i a_{i<<i|1>>} \]",
        r"Let $0 < p < 1$. \[ \sum_{k=0}^n k \binom{n}{k} p^k (1 - p)^{n - k} = n p<<|^2>> \]",
        r"1 + x + \dots + x^n = \sum_{k=<<0|1>>}^n x^k",
    ],
)
def test_a_sum_is_proved_and_its_twin_fails(twins, text):
    twins(text)


@pytest.mark.parametrize(
    "claim",
    [
        r"\sum_{x \in A} |x| = \sum_{x \in A} x",
        r"\sum_{i=1}^n \sum_{i'=1}^n x_i x_{i'} = n \sum_{i=1}^n x_i^2",
        r"\sum_{k=1}^K \sum_{i \in S_k} x_i = \sum_{i=1}^n x_i",
    ],
)
def test_nothing_is_presumed_of_a_set_or_a_primed_index(verdicts, claim):
    assert verdicts(rf"\[ {claim} \]") not in ("proved", "supported")


def test_sets_that_may_divide_the_sample_accuse_nobody(verdicts):
    assert verdicts(r"\[ \sum_{i \in A} x_i + \sum_{i \in B} x_i = \sum_{i=1}^n x_i \]") == "unchecked"


def test_the_label_of_a_class_may_be_a_second_index(twins):
    mean = r"\bar{x}_{kj} := \frac{1}{|C_k|} \sum_{i \in C_k} x_{ij}"
    twins(r"\sum_{i \in C_k} x_{ij} = |C_k|<<|^2>> \bar{x}_{kj}", mean)
