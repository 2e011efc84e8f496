"""The key in a terminal and in reports."""

import shutil
from pathlib import Path

import pytest

from numeric.solve import read_exercise, solve
from stepcheck.writing.output import compile_pdf

EXAMPLES = Path(__file__).parents[2] / "examples" / "exercise"
ODD_NAMES = "g,$x_1$,<b>y\\input{z},w\n" + "".join(
    f"{name},{n + j},{n * n % 7},{n**3 % 5 + j * j}\n"
    for j, name in enumerate(["50%$", "\x1b[31m&", "<script>"])
    for n in range(6)
)


def test_the_terminal_shows_each_stage_exact_and_rounded(run):
    output = run(EXAMPLES / "seedlings.csv", "--group", "site", "--costs", "1,3", "--point", "15,8").output
    for text in (
        "N − 2 = 9",
        "180/319 ≈ 0.5643",
        "72/11 ≈ 6.545",
        "Choose sun when l′x ≥ −10.36",
        "P04 and P06",
    ):
        assert text in output


def test_a_key_shows_itself_in_a_notebook():
    assert "Choose repaid when" in solve(read_exercise(EXAMPLES / "loans.toml"))._repr_html_()


def test_many_classes_fit_the_terminal(saved, run):
    rows = "".join(f"class{j},{j + n % 3},{n * j % 5}\n" for j in range(20) for n in range(4))
    lines = run(saved("g,x,y\n" + rows), "--group", "g").output.splitlines()
    assert max(map(len, lines)) <= 120
    assert sum("class19" in line for line in lines if line.startswith("True class")) == 2


def test_names_stay_text(tmp_path, saved, run):
    result = run(
        saved(ODD_NAMES), "--group", "g", "--report", tmp_path / "k.html", "--report", tmp_path / "k.tex"
    )
    assert "$x_1$" in result.output
    assert "\x1b" not in result.output
    assert "&lt;script&gt;" in (tmp_path / "k.html").read_text()
    assert "\\input{z}" not in (tmp_path / "k.tex").read_text()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_report_compiles_with_its_plots_and_no_overfull_line(tmp_path, run):
    options = ["--costs", "1,3", "--point", "15,8", "--answers", EXAMPLES / "answers.csv"]
    run(EXAMPLES / "seedlings.csv", "--group", "site", *options, "--report", tmp_path / "key.tex")
    assert sorted(path.name for path in (tmp_path / "figures").iterdir()) == [
        "key-classes.pdf",
        "key-scores.pdf",
    ]
    assert compile_pdf(tmp_path / "key.tex") == []
