import json
from dataclasses import replace
from fractions import Fraction

from stepcheck.results.document import FileResult
from stepcheck.results.judgement import Counterexample
from stepcheck.writing.records import check_record, judgement_record, print_json, verification_record
from tests.writing.samples import CHECKS, DERIVATION, DOCUMENT, REFUTED, SLIP, span


def printed(record, capsys):
    print_json(record)
    return json.loads(capsys.readouterr().out)


def test_every_step_is_listed_with_the_line_of_its_sign(capsys):
    (file,) = printed(check_record([DOCUMENT]), capsys)["files"]
    assert file["path"] == "notes.tex"
    assert "error" not in file
    assert [(step["line"], step["verdict"]) for step in file["steps"]] == [
        (5, "proved"),
        (6, "refuted"),
        (7, "refuted"),
        (9, "ill-formed"),
        (11, "unchecked"),
    ]
    _, slip, echo, misfit, unread = file["steps"]
    assert slip["counterexample"] == {
        "sizes": {"p": 1},
        "values": {"x": [["0"]], "y": [["1"]], "A": [["1"]]},
        "left": [["1"]],
        "right": [["-1"]],
    }
    assert (slip["guilty"]["column"], slip["difference"], echo["echoes"]["line"]) == (19, "2 y' A y", 6)
    assert [part["shape"] for part in misfit["misfit"]["parts"]] == [["p", "1"], ["p", "1"]]
    assert "symmetric" in unread["reason"]


def test_a_cell_and_an_error_have_their_keys(capsys):
    files = [FileResult("a.ipynb", (replace(SLIP, span=span(2, cell=3)),)), FileResult("b", error="missing")]
    notebook, missing = printed(check_record(files), capsys)["files"]
    assert (notebook["steps"][0]["cell"], notebook["steps"][0]["line"]) == (3, 2)
    assert missing == {"path": "b", "steps": [], "error": "missing"}


def test_a_derivation_lists_steps_checks_and_errata_apart(capsys):
    (record,) = printed(verification_record([DERIVATION]), capsys)["derivations"]
    assert record["name"] == "square"
    assert [step["verdict"] for step in record["steps"]] == ["proved", "proved", "assumed"]
    assert [check["passed"] for check in record["checks"]] == [True, True]
    assert [erratum["written"]["verdict"] for erratum in record["errata"]] == ["refuted"]


def test_a_check_that_is_not_a_number_is_still_json(capsys):
    broken = replace(CHECKS[0], estimate=float("nan"), z_score=float("inf"), passed=False)
    (record,) = printed(verification_record([replace(DERIVATION, checks=(broken,))]), capsys)["derivations"]
    assert (record["passed"], record["checks"][0]["estimate"], record["checks"][0]["z_score"]) == (
        False,
        None,
        None,
    )


def test_a_value_too_long_to_print_is_given_by_its_leading_digits():
    example = Counterexample((), (), left=((Fraction(2**100_000),),), right=((Fraction(-1, 3),),))
    record = judgement_record(replace(REFUTED, counterexample=example))["counterexample"]
    assert (record["left"], record["right"]) == ([["9.99002093014e+30102"]], [["-1/3"]])
