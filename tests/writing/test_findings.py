import itertools
from dataclasses import replace

import pytest

from stepcheck.results.document import FileResult
from stepcheck.span import Span
from stepcheck.writing.findings import describe, findings, show_findings
from stepcheck.writing.given_file import suggested_givens
from stepcheck.writing.render.terminal import to_terminal
from stepcheck.writing.text import columns
from tests.writing.samples import DOCUMENT, SLIP, span


def shown(*steps, width=100):
    return to_terminal(findings([FileResult("notes.tex", steps)]), width)


def underlined(text):
    """The characters that stand over carets."""
    lines = text.splitlines()
    return [
        above[line.index("^") : line.rindex("^") + 1]
        for above, line in itertools.pairwise(lines)
        if line.strip(" │^") == "" and "^" in line
    ]


def test_a_finding_gives_place_source_counterexample_difference_and_suggestion():
    assert shown(SLIP).splitlines() == [
        "notes.tex:6:19: ✗ refuted: the two sides are not equal",
        r"  6 │   &= x'Ax - 2x'Ay - y'Ay \\",
        "    │                   ^^^^^^",
        "  Counterexample: p = 1, x = 0, y = 1, A = 1",
        "  Values: 1 on the left, −1 on the right",
        "  Left − right: 2y′Ay",
        "  Suggestion: change the sign of y′Ay. The step is then proved.",
        "    x′Ax − x′Ay − y′Ax + y′Ay = x′Ax − 2x′Ay + y′Ay",
        "",
        "notes.tex: 1 step: 1 refuted. 1 finding, at line 6.",
    ]


def test_one_slip_that_breaks_two_steps_is_one_finding():
    text = shown(*DOCUMENT.steps)
    assert text.count("✗ refuted") == 1
    assert "The same slip breaks the step at line 7." in text
    assert "5 steps: 1 proved, 2 refuted, 1 ill-formed, 1 unchecked. 2 findings, at lines 6 and 9." in text


def test_an_echo_of_a_step_that_is_not_reported_is_a_finding_itself():
    assert "notes.tex:7:4: ✗ refuted" in shown(DOCUMENT.steps[2])


def test_an_ill_formed_step_names_the_part_and_both_shapes():
    assert "x is p × 1 and y is p × 1, but the inner sizes of a product must agree (in xy)." in shown(
        DOCUMENT.steps[3]
    )


def test_an_unchecked_step_gives_its_reason_and_the_given_to_add():
    text = shown(DOCUMENT.steps[4])
    assert "notes.tex:11:4: ? unchecked: it holds only if B is symmetric" in text
    assert "Given to add, if it is meant: B' = B" in text


def test_proved_steps_are_shown_only_when_explained():
    assert "notes.tex:5" not in shown(*DOCUMENT.steps)
    text = to_terminal(findings([DOCUMENT], explain=True))
    assert text.count("notes.tex:") == len(DOCUMENT.steps) + 1
    assert "Read as: (x − y)′A(x − y) = x′Ax − x′Ay − y′Ax + y′Ay" in text
    assert "(picked up from the text, line 2)" in text


def test_a_notebook_finding_names_its_cell():
    text = shown(replace(SLIP, span=span(2, cell=3), guilty=None))
    assert "notes.tex:cell 3:2:4" in text
    assert "at cell 3, line 2" in text


@pytest.mark.parametrize("width", [40, 80, 120])
@pytest.mark.parametrize("before", [0, 30, 5000])
def test_a_long_line_is_cut_to_a_window_round_the_guilty_part(width, before):
    line = "a" * before + "GUILTY" + "b" * 5000
    text = shown(replace(SLIP, excerpt=(line,), guilty=span(6, before + 1, before + 7)), width=width)
    assert underlined(text) == ["GUILTY"]
    assert max(map(columns, text.splitlines())) <= width


def test_a_span_over_two_lines_is_underlined_in_both():
    step = replace(SLIP, excerpt=("a = b +", "\t c + d"), guilty=Span("notes.tex", 6, 5, 7, 4))
    assert underlined(shown(step)) == ["b +", "c"]


def test_carets_allow_for_wide_characters():
    text = shown(replace(SLIP, excerpt=("平均 x = y",), guilty=span(6, 6, 7)))
    assert f"│ {' ' * 7}^\n" in text


def test_an_unreadable_file_goes_to_stderr_and_the_others_are_shown(capsys):
    show_findings([FileResult("a$b$.tex", error="a$b$.tex: no such file"), FileResult("empty.tex")])
    out, err = capsys.readouterr()
    assert err == "Error: a$b$.tex: no such file\n"
    assert out.startswith("empty.tex: no step was found.")


def test_a_failing_test_is_told_the_counterexample_and_the_givens():
    text = describe(SLIP)
    assert "Counterexample: p = 1" in text
    assert "(given, line 1)" in text


def test_suggested_givens_hold_what_was_found_and_only_offer_what_is_missing():
    lines = suggested_givens(DOCUMENT).splitlines()
    live = [statement for line in lines if (statement := line.partition("%")[0].strip())]
    assert live == [r"A \in \mathbb{R}^{p \times p}", r"x \in \mathbb{R}^{p}"]
    assert "% B' = B  % for line 11" in lines


def test_an_ill_formed_side_of_two_links_is_one_finding():
    first = replace(DOCUMENT.steps[3], guilty=Span("notes.tex", 9, 5, 9, 8))
    second = replace(first, span=Span("notes.tex", 9, 20, 9, 21))
    assert shown(first, second).count("Shapes:") == 1
    assert shown(first, replace(second, guilty=Span("notes.tex", 9, 22, 9, 25))).count("Shapes:") == 2
