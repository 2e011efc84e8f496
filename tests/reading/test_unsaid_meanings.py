"""Steps that hold under the usual reading, where the text has ruled that reading out."""

import pytest

from stepcheck import check

FALSE = [
    r"For every real $c \ne 0$, ¦ \int_0^\infty e^{-ct} dt = 1/c",
    r"¦ \arg\min_{w > 0} (w - c)^2 = c",
    r"¦ \arg\min_{w \ge 0} (w - c)^2 = c",
    r"¦ \arg\max_{w > 1} (c \log w - w) = c",
    r"Let $B$ be symmetric with nonzero eigenvalues $d_1, \dots, d_k$. ¦ \det B = \prod_{j=1}^k d_j",
    r"Let $g(t) = 2t$ for $0 < t < 1$. ¦ \int_0^3 g(t) dt = 9",
    r"The density is $g(t) = 2t$ on $(0, 1)$. ¦ \int_{-1}^1 g(t) dt = 0",
    r"Let $g(t) = t^2$ for $t \ge 0$. ¦ g(-2) = 4",
    r"¦ \frac{o_p(1)}{o_p(1)} = 1",
    r"Here $*$ is convolution. ¦ (u * v) w = u * (v w)",
    r"¦ du \wedge dv = dv \wedge du",
    r"Let $S, T \in \mathbb{R}^{n \times n}$. For their composition, ¦ S \circ T = T \circ S",
    r"Let $u, v \in \mathbb{C}^n$. ¦ \langle u, v \rangle = \langle v, u \rangle",
    r"Let $Y \sim \text{Geom}(q)$ count the failures. ¦ E[Y] = 1/q",
    r"Let $Y \sim \text{Gamma}(a, b)$, where $b$ is the scale. ¦ E[Y] = a/b",
    r"Let $Y$ be Poisson with mean $m$, truncated at zero. ¦ E[Y] = m",
]

TRUE = [
    r"¦ 1 + 3 + \dots + 99 = 2500",
    r"¦ \arg\max_{w > 0} (c \log w - w) = c",
    r"¦ \int_0^\infty e^{-ct} dt = 1/c",
    r"Let $g(t) = 2t$ for $0 < t < 1$. ¦ \int_0^{0.5} g(t) dt = 1/4",
    r"Let $g(t) = t^2$ for $t \ge 0$. ¦ g(2) = 4",
    r"Let $Y$ be gamma with shape $a$ and scale $b$. ¦ E[Y] = ab",
    "% given: Y \\sim \\text{Gamma}(a, b)\nWe change the scale. ¦ E[2Y] = 2a/b",
]

LOOSE = [
    r"¦ 1 + 3 + \dots + 81 = 121",
    r"¦ 1 + 4 + \dots + 100 = 385",
    r"The density is $g(t) = 2t$ on $(0, 1)$. ¦ \int_{-1}^2 g(t) dt = 1",
    r"¦ \int \frac{dt}{2t} = \frac12 \ln(2t) + C_1 = \frac12 \ln t + C_2",
    r"¦ \int_0^1 e^{-t^2} dt \approx \frac12 (1 + e^{-1})",
]


def verdicts(text):
    words, formula = text.split("¦")
    return [step.verdict for step in check(rf"{words}\[{formula}\]").steps]


@pytest.mark.parametrize("text", FALSE)
def test_a_false_step_is_not_proved(text):
    assert verdicts(text)[-1] not in ("proved", "supported")


@pytest.mark.parametrize("text", TRUE)
def test_its_true_neighbour_is_proved(text):
    assert verdicts(text)[-1] == "proved"


@pytest.mark.parametrize("text", LOOSE)
def test_a_loose_step_is_not_accused(text):
    assert not any(verdict.is_wrong for verdict in verdicts(text))
