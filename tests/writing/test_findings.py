import itertools
from dataclasses import replace

import pytest

from stepcheck.reading.latex.tokens import UNDEFINED
from stepcheck.results.document import FileResult, Step
from stepcheck.results.judgement import Judgement, Verdict
from stepcheck.span import Span
from stepcheck.text import columns
from stepcheck.writing.findings import describe, findings, show_findings
from stepcheck.writing.given_file import suggested_givens
from stepcheck.writing.render.terminal import to_terminal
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
    assert "If it is meant, add the given B' = B: 1 step, at line 11." in shown(DOCUMENT.steps[4])
    text = describe(DOCUMENT.steps[4])
    assert "notes.tex:11:4: ? unchecked: it holds only if B is symmetric" in text
    assert "Given to add, if it is meant: B' = B" in text


def test_unchecked_steps_come_after_the_findings_grouped_by_cause():
    def unchecked(line, why):
        return Step(span(line), Judgement(Verdict.UNCHECKED, why))

    macro = [unchecked(line, rf"the command \by {UNDEFINED}") for line in range(1, 25)]
    others = [unchecked(30, "$f$ is not known"), unchecked(31, "$g$ is not known")]
    text = shown(*others, *macro, SLIP, width=120)
    assert text.split("\n\n")[1].splitlines() == [
        "26 steps: ? unchecked",
        r"  • Define \by, or give its file with --preamble: 24 steps, at lines 1, 2, 3 and 21 more.",
        "  • f is not known (and the like): 2 steps, at lines 30 and 31.",
    ]


def test_many_undefined_macros_do_not_crowd_out_the_other_causes():
    why = [rf"the command \m{letter} {UNDEFINED}" for letter in "abcdefghijklmnop"] + ["it is too large"]
    text = shown(
        *(Step(span(line), Judgement(Verdict.UNCHECKED, each)) for line, each in enumerate(why, 1)), width=200
    )
    assert r"Define \md, \me, \mf, \mg, \mh and 8 more, or give their file with --preamble: 13 steps" in text
    assert "It is too large: 1 step" in text


def test_a_slip_that_is_repeated_is_shown_once():
    text = shown(SLIP, replace(SLIP, span=span(20), guilty=None))
    assert (text.count("Counterexample:"), "made again at line 20." in text) == (1, True)


def test_a_condition_has_no_counterexample():
    condition = replace(SLIP, judgement=replace(SLIP.judgement, verdict=Verdict.ASSUMED))
    assert "fails at" not in describe(condition)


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
    assert "2 findings" in shown(first, replace(second, guilty=Span("notes.tex", 9, 22, 9, 25)))
