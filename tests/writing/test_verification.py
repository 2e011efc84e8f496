from dataclasses import replace

import pytest

from stepcheck.results.judgement import Judgement, Verdict
from stepcheck.results.simulation import Check
from stepcheck.writing.notebook import as_text
from stepcheck.writing.page import Table
from stepcheck.writing.render.terminal import to_terminal
from stepcheck.writing.verification import show_verification
from tests.writing.samples import CHECKS, DERIVATION, PROVED, REFUTED


@pytest.fixture
def shown(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "120")

    def show(result, every_step=False):
        show_verification([result], every_step)
        return " ".join(capsys.readouterr().out.split())

    return show


def with_first_step(judgement):
    (part,) = DERIVATION.parts
    links = (replace(part.links[0], judgement=judgement), *part.links[1:])
    return replace(DERIVATION, parts=(replace(part, links=links),))


def test_the_table_has_one_row_a_derivation_and_no_steps(shown):
    text = shown(DERIVATION)
    assert "square 2/2 1 2/2 1/1 ✓ verified" in text
    assert "multiply out" not in text


def test_every_step_is_shown_with_its_reason(shown):
    text = shown(DERIVATION, every_step=True)
    assert "✓ (x − y)′A(x − y) = x′Ax − x′Ay − y′Ax + y′Ay multiply out" in text
    assert "✓ = x′Ax − 2x′Ay + y′Ay A is symmetric" in text
    assert "□ Limits pass through sums. assumed: Slutsky" in text
    assert "E(U) p = 3 2.250 2.229 0.015 −1.38 ✓ agrees" in text
    assert "x, y ∈ ℝᵖ" in text


def test_a_refuted_step_is_shown_with_the_table(shown):
    text = shown(with_first_step(REFUTED))
    assert "Counterexample: p = 1" in text
    assert "square 1/2 1 2/2 1/1 ✗ failed" in text


def test_a_supported_step_is_not_called_verified(shown):
    text = shown(with_first_step(Judgement(Verdict.SUPPORTED, "no proof was found")))
    assert "verified" not in text
    assert "No proof was found." in text


def test_an_erratum_that_is_no_longer_wrong_fails(shown):
    (erratum,) = DERIVATION.errata
    stale = replace(erratum, written=replace(erratum.written, judgement=PROVED))
    text = shown(replace(DERIVATION, errata=(stale,)))
    assert "line 6: ✗ not confirmed" in text
    assert "0/1 ✗ failed" in text


@pytest.mark.parametrize(
    ("passed", "must_differ", "mark"),
    [
        (False, False, "✗ disagrees"),
        (True, True, "✓ shows the error"),
        (False, True, "✗ should differ"),
    ],
)
def test_a_check_says_whether_it_agrees(passed, must_differ, mark):
    assert mark in as_text(replace(CHECKS[0], passed=passed, must_differ=must_differ))


def test_a_failure_in_high_precision_is_not_hidden_by_its_row(shown):
    double = Check("Ratio", "$p = 3$", "identity", 1.5, 1.5, True, relative_error=1e-16)
    precise = Check("Ratio", "$p = 4$", "high precision", 2.5, 3.5, False, relative_error=0.4)
    text = shown(replace(DERIVATION, checks=(double, precise)), every_step=True)
    assert "Ratio 2.500 3.500 1 × 10⁻¹⁶ 0.4 ✗ disagrees" in text


def test_a_long_name_runs_on_beside_its_rows():
    table = Table(["Name", "Value"], [["a name that is too long for its column", "1"], ["", "2"], ["", "3"]])
    lines = to_terminal([table], width=24).splitlines()[2:]
    assert lines == ["a name that is     1", "too long for its   2", "column             3"]
