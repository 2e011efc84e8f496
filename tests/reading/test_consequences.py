"""Stacked rows, implications, and slips that the next line repairs."""

import pytest

REALS = r"a, b, c \in \mathbb{R}"
MODEL = (r"X \in \mathbb{R}^{n \times p}", r"y \in \mathbb{R}^n", r"b \in \mathbb{R}^p")


def rows(*lines):
    return "\\begin{align*}\n" + " \\\\\n".join(lines) + "\n\\end{align*}"


def test_stacked_rows_follow_from_the_first(verdicts):
    text = rows("X'(y - Xb) &= 0", "X'y - X'Xb &= 0", "X'Xb &= X'y", "b &= (X'X)^{-1}X'y")
    assert verdicts(text) == verdicts(text, *MODEL) == "assumed proved proved proved"


@pytest.mark.parametrize("given", [MODEL, ()])
def test_a_slip_in_a_stack_is_charged_once(verdicts, given):
    text = rows("X'(y - Xb) &= 0", "X'y - X'Xb &= 0", "X'Xb &= -X'y", "b &= -(X'X)^{-1}X'y")
    assert verdicts(text, *given) == "assumed proved refuted proved"


def test_a_slip_in_the_second_row_is_found(verdicts):
    assert verdicts(rows("X'(y - Xb) &= 0", "X'y + X'Xb &= 0"), *MODEL) == "assumed refuted"


def test_a_list_of_conditions_is_no_derivation(verdicts):
    assert verdicts("Suppose that " + rows("a + b &= 3", "a - 2b &= c"), REALS) == "assumed assumed"


def test_a_list_of_identities_is_checked_row_by_row(verdicts):
    text = rows("(a+b)^2 &= a^2 + 2ab + b^2", "(a-b)^2 &= a^2 - b^2", "(a+b)(a-b) &= a^2 - b^2")
    assert verdicts(text, REALS) == "proved refuted proved"


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        (r"a = b \Rightarrow a^2 = b^2", "proved"),
        (r"a^2 = b^2 \Rightarrow a = b", "refuted"),
        (r"a = b \iff a^2 = b^2", "refuted"),
        (r"a > 0, b > 0 \Rightarrow ab > 0", "proved"),
        (r"a \le b \text{ and } c > 0 \implies ca \le cb", "proved"),
        (r"a = 1 \Rightarrow a^2 = 1 \text{ and } a^3 = 2", "refuted"),
        (r"a^2 = 1 \Rightarrow a = 1 \text{ or } a = -1", "proved"),
        (r"a = 2 \text{ or } a = 1 \Rightarrow a^2 = 1", "refuted"),
        (r"0 < a < b \Rightarrow a^2 < b^2", "proved"),
    ],
)
def test_an_implication_is_one_step(verdicts, claim, expected):
    assert verdicts(rf"\[ {claim} \]", REALS) == expected


def test_a_repaired_slip_breaks_two_links_and_is_one_finding(steps):
    first, second, third = steps(
        rows("(a+b)^2 &= (a+b)(a+b)", "&= a^2 + ab + b^2", "&= a^2 + 2ab + b^2"), REALS
    )
    assert [each.verdict for each in (first, second, third)] == ["proved", "refuted", "refuted"]
    assert second.echoes is None
    assert third.echoes == second.span
    assert second.guilty.line == second.line == 3


def test_a_chain_goes_on_across_words_unless_they_name_a_new_subject(verdicts):
    start = r"\[ (a+b)^2 = a^2 + 2ab + b^2 \]"
    assert verdicts(start + r"and, on collecting terms, \[ = a(a + 2b) + b^2 \]", REALS) == "proved proved"
    assert (
        verdicts(start + r"Now consider the variation within samples \[ = c \cdot a \]", REALS)
        == "proved unchecked"
    )


def test_a_labelled_condition_is_used_where_it_is_cited(verdicts):
    text = r"""\section{One} Assume \begin{equation} Q'Q = R \label{q} \end{equation}
        \section{Two} By \eqref{q}, \[ s = x'Q'Qx = x'Rx \]"""
    assert verdicts(text) == "assumed assumed proved"


def test_an_inline_relation_goes_on_only_after_words_that_lead_to_it(verdicts):
    assert verdicts(r"$a + a = 2a$ by definition, which is $= 3a - a$.", REALS) == "proved proved"
    assert verdicts(r"$a + a = 2a$ and in the code the first entry $= 0$.", REALS) == "proved unchecked"
