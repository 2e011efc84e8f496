from fractions import Fraction

import pytest
import sympy

from stepcheck import terms as t

p, N, i = t.Count("p"), t.Count("N"), t.Index("i")
a, b, c = map(t.scalar, "abc")
x, y, mu1, mu2 = (t.vector(name, p) for name in ("x", "y", r"\mu^{(1)}", r"\mu^{(2)}"))
A, B, Sigma = (t.matrix(name, p, p) for name in ("A", "B", r"\Sigma"))
xs, half = t.family("x", p), Fraction(1, 2)
density = t.Function("p_1")(x)

PRINTED = [
    (x.T * Sigma.inv * (mu1 - mu2), r"x' \Sigma^{-1} (\mu^{(1)} - \mu^{(2)})"),
    (mu1.T * mu2, r"\mu^{(1)\prime} \mu^{(2)}"),
    (t.vector("x^*", p).T, "(x^*)'"),
    (t.scalar("s^{(1)}") ** 2, "(s^{(1)})^{2}"),
    (A.inv.T, "(A^{-1})'"),
    (A.T.T, "(A')'"),
    ((a**2 + b) ** 2, "(a^{2} + b)^{2}"),
    (t.Det(A.inv) ** -(N / 2), r"\lvert A^{-1}\rvert^{-N/2}"),
    (a ** (b / (2 * c)), "a^{b/(2 c)}"),
    (a - (b - c), "a - (b - c)"),
    (a + -2 * b, "a - 2 b"),
    ((c - a / 2) / b, r"\frac{c - a/2}{b}"),
    ((c - a / 2 * b) / b, r"\frac{c - \frac{a}{2} b}{b}"),
    (t.Sum(xs[i], i, t.as_term(1), N) / N, r"\frac{1}{N} \sum_{i=1}^{N} x_{i}"),
    (t.Define(t.Region("R")(x), t.Indicator(x.T * y > 0)), r"R := \{x : x' y > 0\}"),
    (a - -b, "a - (-b)"),
    (a * -b, "a (-b)"),
    ((-a) ** 2, "(-a)^{2}"),
    (t.as_term(2) * 3, r"2 \cdot 3"),
    (t.as_term(2) * half, r"2 \cdot \tfrac{1}{2}"),
    (half * (x.T * y), r"\tfrac{1}{2} x' y"),
    (A * x.T * y, "A (x' y)"),
    (t.Number(Fraction(1, 20), 3), "0.050"),
    (t.Exp(-half * (x - y).T * x), r"\exp[-\tfrac{1}{2} (x - y)' x]"),
    (t.Log(a) * b, r"(\log a) b"),
    (-t.Log(a) * b, r"(-\log a) b"),
    (t.Expectation(a) ** 2, r"(\operatorname{E}(a))^{2}"),
    (t.Trace(t.identity(p)), r"\operatorname{tr}(I_{p})"),
    (t.Det(a), r"\det(a)"),
    (t.Sum(xs[i], i, t.as_term(1), N) * a, r"\left(\sum_{i=1}^{N} x_{i}\right) a"),
    (t.family("x_{#1}^{(#2)}", p)[i, 1].T, r"x_{i}^{(1)\prime}"),
    (t.family("c_{#1#2}")[i + 1, 2], "c_{i + 1,2}"),
    (t.Function("p_#1")(i, x), "p_{i}(x)"),
    (t.Opaque(r"#1 \otimes #2", A.shape)(A + B, B) * x, r"[(A + B) \otimes B] x"),
    (t.Integral(density, x, t.Region("R_2")(x)), r"\int_{R_2} p_1(x) \, dx"),
    (t.Integral(a, a, t.Between(a, b, c)), r"\int_{b}^{c} a \, da"),
    (t.Gradient(x.T * x, x), r"\frac{\partial}{\partial x} (x' x)"),
    ((A * B)[i, 2], "(A B)_{i 2}"),
    (t.as_term(sympy.MatrixSymbol("Sigma", 2, 2)), r"\Sigma"),
    (t.And((t.as_term(0) < a, a < 1)), "0 < a < 1"),
    (t.Distributed(x, t.Normal(mu1, Sigma)), r"x \sim N_{p}(\mu^{(1)}, \Sigma)"),
    (t.ForAll(t.equal(xs[i], 0), i, t.as_term(1), N), r"x_{i} = 0, \quad i = 1, \dots, N"),
]


@pytest.mark.parametrize(("node", "latex"), PRINTED, ids=[latex for _, latex in PRINTED])
def test_prints_as_a_textbook_would(node, latex):
    assert str(node) == latex


def test_an_implication_splits_at_its_arrow():
    assert t.Implies(a > 0, a >= 0).sides() == ("a > 0", r"\Rightarrow", r"a \ge 0")


def test_a_negation_from_sympy_has_no_factor_one():
    A, B = (sympy.MatrixSymbol(name, 2, 2) for name in "AB")
    assert str(t.as_term(-A * B)) == "-A B"
    assert str(t.as_term((-A * B).T * A)) == "-B' A' A"
