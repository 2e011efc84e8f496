from fractions import Fraction
from importlib.resources import as_file, files

import pytest
from fontTools.ttLib import TTFont

from stepcheck.reading.latex.symbols import SYMBOLS
from stepcheck.writing.mathematics.unicode import to_unicode
from stepcheck.writing.numbers import matrix, number


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"x' \Sigma^{-1} (\mu^{(1)} - \mu^{(2)})", "x′Σ⁻¹(μ⁽¹⁾ − μ⁽²⁾)"),
        (r"\frac{a + b}{2 c}", "(a + b)/(2c)"),
        (r"\frac{a}{b} c", "(a/b)c"),
        (r"\log \frac{a}{b}", "log (a/b)"),
        (r"\frac{\frac{a}{b}}{c}", "(a/b)/c"),
        (r"\frac{a}{\frac{b}{c}}", "a/(b/c)"),
        (r"\left(\frac{a}{b}\right)^{2}", "(a/b)²"),
        (r"\frac{1}{a^{2} b}", "1/(a²b)"),
        (r"\sqrt{a b}", "√(ab)"),
        (r"\sqrt{a} b", "√(a)b"),
        (r"a^{b c} d", "a^(bc) d"),
        (r"a^{N/2}", "a^(N/2)"),
        (r"-\tfrac{1}{2} x", "−½x"),
        (r"2 \tfrac{1}{2}", "2·½"),
        (r"\sum_{i=1}^{N} x_{i}", "∑ᵢ₌₁^N xᵢ"),
        (r"\operatorname{tr}(A B) + \log x", "tr(AB) + log x"),
        (r"\begin{pmatrix} 1 & 0 \\ -1 & 2 \end{pmatrix}", "[1, 0; −1, 2]"),
        (r"\bar{x} \in \mathbb{R}^{p}", "x̄ ∈ ℝᵖ"),
        (r"\overline{x y}", "bar(xy)"),
        (r"\unknown{x}", r"\unknown{x}"),
    ],
)
def test_a_terminal_shows_mathematics_without_changing_its_meaning(latex, expected):
    assert to_unicode(latex) == expected


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (Fraction(-3, 4), r"-\tfrac{3}{4}"),
        (Fraction(10**40, 3), r"3.33333333333\ldots \times 10^{39}"),
        (Fraction(10**40), r"10^{40}"),
        (Fraction(1, 10**20), r"10^{-20}"),
        (Fraction(10**13 + 1), "10000000000001"),
        ("0.69314", r"0.69314\ldots"),
        (2.25, "2.250"),
        (14099.4, "14099"),
        (999.96, "1000"),
        (-4e-62, r"-4.000 \times 10^{-62}"),
        (float("nan"), r"\text{undefined}"),
    ],
)
def test_numbers(value, expected):
    assert number(value) == expected


def test_a_column_is_a_transposed_row():
    assert (matrix([[1], [2]]), matrix([[1, 2]])) == ("(1, 2)'", r"\begin{pmatrix} 1 & 2 \end{pmatrix}")


def test_the_embedded_font_has_every_symbol():
    with as_file(files("stepcheck.writing.render") / "font" / "math.woff") as path, TTFont(path) as font:
        known = set(map(chr, font.getBestCmap()))
        assert "MATH" in font
    assert {letter for symbol in SYMBOLS.values() for letter in symbol.character} <= known
