"""`stepcheck check`: its options, its exit statuses and what it does with files that it cannot use."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from stepcheck.cli import main

SLIP = str(Path(__file__).parents[2] / "examples" / "slip.tex")
RIGHT = r"\[ (AB)' = B'A' \]"
WRONG = "% given: a, b \\in \\mathbb{R}\n\\[ (a + b)^2 = a^2 + ab + b^2 \\]"
UNREAD = r"\[ \mystery{a} = b \]"


@pytest.mark.parametrize(
    ("texts", "status"),
    [
        ([RIGHT], 0),
        ([WRONG], 1),
        ([UNREAD], 3),
        (["Only words."], 3),
        ([""], 3),
        ([RIGHT, ""], 3),
        ([UNREAD, WRONG], 1),
        ([WRONG, b"\x00\x01\xff"], 2),
    ],
)
def test_exit_status(write, run, texts, status):
    assert run(*(write(f"{number}.tex", text) for number, text in enumerate(texts))).exit_code == status


def test_the_example_has_one_finding_with_its_repair(run):
    output = run(SLIP).stdout
    assert "slip.tex:9:17: ✗ refuted" in output
    assert "write −2b′X′y for −b′X′y" in output
    assert "1 finding, at line 9" in " ".join(output.split())


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("gone.tex", None, "no such file"),
        ("scan.tex", b"%PDF\x00\x01\xff\xfe\x00", "binary"),
        ("broken.ipynb", "{", "not a Jupyter notebook"),
    ],
)
def test_an_unreadable_file_is_named_and_the_others_are_checked(write, run, name, content, cause):
    good = write("good.tex", RIGHT)
    if content:
        write(name, content)
    bad, checked = json.loads(run(name, good, "--format", "json").stdout)["files"]
    assert cause in bad["error"]
    assert [step["verdict"] for step in checked["steps"]] == ["proved"]
    assert cause in run(name, good).stderr


def test_an_empty_file_is_said_to_be_empty(write, run):
    assert "empty" in run(write("a.tex", " \n")).stderr


def test_givens_hold_for_their_lines_only(write, verdicts):
    shapes = write("shapes.given", "x, y \\in \\mathbb{R}^p\nA \\in \\mathbb{R}^{p \\times p}\n")
    scoped = write("scoped.given", "[lines 1-1]\nA' = A\n")
    notes = write("a.tex", "\\[ x'Ay = y'Ax \\]\n\nAnother matter: $x'A = (Ax)'$.")
    assert verdicts(notes, "--given", shapes, "--given", scoped) == [(1, "proved"), (3, "refuted")]
    assert verdicts(notes, "--given", shapes) == [(1, "refuted"), (3, "refuted")]


@pytest.mark.parametrize("option", ["--given", "--preamble"])
def test_a_missing_given_file_or_preamble_stops_the_run(write, run, option):
    result = run(write("a.tex", RIGHT), option, "gone")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "gone: no such file" in result.stderr


def test_a_preamble_gives_macros(write, verdicts):
    notes = write("a.md", r"$(AB)\tp = B\tp A\tp$")
    assert verdicts(notes) == [(1, "unchecked")]
    assert verdicts(notes, "--preamble", write("m.tex", r"\newcommand{\tp}{^\top}")) == [(1, "proved")]


def test_every_preamble_is_read_in_its_order(write, verdicts):
    first = write("one.tex", r"\newcommand{\tp}{^\top} \newcommand{\two}{3}")
    second = write("two.tex", r"\renewcommand{\two}{2}")
    notes = write("a.md", r"$(AB + AB)\tp = \two B\tp A\tp$")
    assert verdicts(notes, "--preamble", first, "--preamble", second) == [(1, "proved")]


def test_explain_shows_proved_steps_and_their_givens(run):
    assert "✓ proved" not in run(SLIP).stdout
    assert "X ∈ ℝ^(n×p) (picked up from the text, line 4)" in run(SLIP, "--explain").stdout


def test_explain_and_json_name_the_rule_that_gave_a_step_its_role(write, run):
    name = write("a.tex", r"\[ g(t) = \cos 2x \]")
    assert "Role: an unused parameter" in run(name, "--explain").stdout
    assert '"rule": "an unused parameter"' in run(name, "--format", "json").stdout


def test_suggested_givens_can_be_given_back(write, run, verdicts):
    suggested = run(SLIP, "--suggest-givens").stdout
    assert r"X \in \mathbb{R}^{n \times p}" in suggested
    assert verdicts(SLIP, "--given", write("slip.given", suggested))[-3:] == verdicts(SLIP)[-3:]


@pytest.mark.parametrize(
    "text",
    [
        r"Let $v \sim N(0, R)$, and let $H$ be $m \times n$. Put $z = Hx + v$ and $S = HH' + R$.",
        r"\[ s = \sum_{i=1}^n (x_i - \bar x)^2 = \sum_{i=1}^n x_i^2 - n \bar x^2 \]",
        r"We have \[ ab + c = d^2 \]",
    ],
)
def test_suggested_givens_accuse_nothing_more(write, run, text):
    notes = write("a.tex", text)
    givens = write("a.given", run(notes, "--suggest-givens").stdout)
    assert run(notes, "--given", givens).exit_code == run(notes).exit_code


@pytest.mark.parametrize(("name", "start"), [("out/r.tex", "%"), ("out/r.html", "<!doctype html")])
def test_a_report_is_written_and_may_be_written_again(write, run, name, start):
    notes = write("a.tex", WRONG)
    assert [run(notes, "--report", name).exit_code for _ in range(2)] == [1, 1]
    text = Path(name).read_text()
    assert text.lower().startswith(start)
    assert "refuted" in text


@pytest.mark.parametrize("report", ["a.tex", "./a.tex", "other.tex", "other.pdf", "r.docx"])
def test_a_report_never_replaces_a_document(write, run, report):
    write("other.tex", RIGHT)
    assert run(write("a.tex", RIGHT), "--report", report).exit_code == 2
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"a.tex": RIGHT, "other.tex": RIGHT}


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["a.tex"], "run: stepcheck check a.tex"),
        (["chek", "a.tex"], "Did you mean 'check'?"),
        (["check", "a + b = b + a"], "| stepcheck check -"),
        (["check", "a.tex", "--report", "a.pdf"], "such as a-checked.pdf"),
    ],
)
def test_a_first_try_that_goes_wrong_is_told_what_to_type(write, arguments, advice):
    write("a.tex", RIGHT)
    result = CliRunner().invoke(main, arguments)
    assert (result.exit_code, advice in result.stderr) == (2, True)


def test_a_step_in_a_notebook_has_its_cell(write, run):
    cells = [{"cell_type": "code", "source": "1"}, {"cell_type": "markdown", "source": f"Words\n{RIGHT}"}]
    result = run(write("a.ipynb", json.dumps({"cells": cells})), "--format", "json")
    (step,) = json.loads(result.stdout)["files"][0]["steps"]
    assert (step["cell"], step["line"], step["verdict"]) == (2, 2, "proved")


@pytest.mark.parametrize("form", ["json", "text"])
def test_many_files_give_the_same_findings_on_one_core_and_on_several(write, run, monkeypatch, form):
    texts = [WRONG, UNREAD, RIGHT, "\\[ x" + "/2" * 45 + " = x \\]"]
    files = [SLIP, "missing.tex", *(write(f"{number}.tex", text) for number, text in enumerate(texts))]
    outcomes = []
    for cores in (1, 3):
        monkeypatch.setattr("os.cpu_count", lambda cores=cores: cores)
        result = run(*files, "--explain", "--format", form)
        outcomes.append((result.exit_code, result.output))
    assert outcomes[0] == outcomes[1]
    assert outcomes[0][0] == 2
    assert "refuted" in outcomes[0][1]
