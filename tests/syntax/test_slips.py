"""A formula that is plainly broken, apart from one that is only not understood."""

import pytest

from stepcheck.reading.latex.source.loading import parse_document
from stepcheck.reading.latex.syntax.printing import to_latex
from stepcheck.reading.latex.syntax.tree import Unparsed


def unread(text):
    clauses = [
        clause for item in parse_document(text, "a.tex").items for clause in getattr(item, "clauses", ())
    ]
    return [side for clause in clauses for side in clause.chain.sides if isinstance(side, Unparsed)]


@pytest.mark.parametrize(
    ("text", "likeliest"),
    [
        (r"\[ c = 2(a + b \]", "2 (a + b)"),
        (r"\[ c = 2 \left( a + b \]", "2 (a + b)"),
        (r"\[ f(g(x))) = c \]", "f (g (x))"),
        (r"\[ A(\theta] = c \]", r"A (\theta)"),
        (r"\[ c = \frac{(a + b}{2} \]", r"\frac{(a + b)}{2}"),
        (r"\[ c = a + b + \] The end.", "a + b"),
        (r"\begin{align} c &= a + \\ &= d \end{align}", "a"),
        (r"So $c = a \cdot$.", "a"),
    ],
)
def test_a_slip_is_marked_and_mended(text, likeliest):
    (side,) = unread(text)
    assert (side.is_broken, to_latex(side.mended[0])) == (True, likeliest)


def test_every_place_for_a_bracket_is_offered():
    assert "(a + b)^{2}" in map(to_latex, unread("$c = (a + b^2$")[0].mended)


@pytest.mark.parametrize(
    "text",
    [
        r"(as $c = a + b)$",
        r"$c = f(a$, and so on)",
        r"\[ c = (a + b \] and this times \[ d) \]",
        r"\[ c = a + \] the remainder \[ d \]",
        r"$c = a +$ noise",
        r"\[ c = a + \] a constant",
        r"\[ c = a + \underline{\hspace{1cm}} \]",
        r"\[ c = a + \square \]",
        r"\[ x += 1 \]",
        r"\[ x \to 0+ \]",
        r"\[ x \in [0, 1[ \]",
        r"\[ a) \ x = 1 \]",
        r"\[ c = \left( a + b \right. \]",
        r"\[ \{ x = 1 \]",
        r"\[ c = \lp a + b) \]",
        r"\[ c = \mystery{a} \]",
    ],
)
def test_what_may_be_meant_is_no_slip(text):
    assert {side.is_broken for side in unread(text)} == {False}


def test_an_unknown_macro_at_the_end_can_be_left_out():
    (side,) = unread(r"\[ c = a + b \nn \]")
    assert (side.is_broken, [to_latex(each) for each in side.mended]) == (False, ["a + b"])
