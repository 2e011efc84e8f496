"""`stepcheck verify` and `stepcheck report`."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

from stepcheck.cli import main

MODULE = """\
from stepcheck.derivation import Derivation
from stepcheck.terms import Count, matrix

p = Count("p")
A, B = matrix("A", p, p), matrix("B", p, p)
derivation = Derivation("{name}")
derivation.chain((A * B).T).eq({line}, "transpose a product")
"""
QUICK = ("--samples", "2000")


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def module(file="mine.py", name="mine", line="B.T * A.T", more=""):
    Path(file).parent.mkdir(exist_ok=True)
    Path(file).write_text(MODULE.format(name=name, line=line) + more)
    return file


def record(*arguments):
    return json.loads(run("verify", *arguments, "--format", "json").stdout)["derivations"]


def test_json_lists_steps_and_checks():
    (found,) = record("nearer_mean", *QUICK)
    assert found["name"] == "nearer_mean"
    assert {step["verdict"] for step in found["steps"]} == {"proved"}
    assert {check["passed"] for check in found["checks"]} == {True}


def test_a_named_derivation_shows_every_step():
    result = run("verify", "nearer_mean", "nearer_mean", *QUICK)
    assert result.exit_code == 0
    assert result.stdout.count("a difference of two squares") == 1


def test_no_name_shows_only_the_table(monkeypatch):
    monkeypatch.setattr("derivations.NAMES", ("nearer_mean", "leave_one_out"))
    result = run("verify", *QUICK)
    assert result.exit_code == 0
    assert "leave_one_out" in result.stdout
    assert "a difference of two squares" not in result.stdout


def test_the_seed_and_the_samples_decide_the_simulation():
    first = record("nearer_mean", "--seed", "1", *QUICK)
    assert first == record("nearer_mean", "--seed", "1", *QUICK)
    assert first != record("nearer_mean", "--seed", "2", *QUICK)
    assert first != record("nearer_mean", "--seed", "1", "--samples", "3000")


def test_a_failed_simulation_fails_the_run(monkeypatch):
    from numeric.crosscheck import cross_check

    def disagreeing(*arguments, **options):
        checks, figures = cross_check(*arguments, **options)
        return (replace(checks[0], passed=False),), figures

    monkeypatch.setattr("numeric.crosscheck.cross_check", disagreeing)
    assert run("verify", "nearer_mean", *QUICK).exit_code == 1


@pytest.mark.parametrize("command", ["verify", "report"])
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["fisher_lagrang"], "Did you mean fisher_lagrange?"),
        (["Regression"], "Did you mean regression_coefficient?"),
        (["nearer_mean", "zzz"], "no derivation called 'zzz'"),
        (["notation"], "no derivation called"),
        (["notes.tex"], "stepcheck check"),
        (["missing.py"], "missing.py: no such file"),
        (["--samples", "0"], "--samples"),
        (["--seed", "-1"], "--seed"),
    ],
)
def test_a_bad_call_is_explained(command, arguments, message):
    result = run(command, *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("line", "verdict", "status"),
    [("B.T * A.T", "proved", 0), ("A.T * B.T", "refuted", 1), ("A + 1", "ill-formed", 1)],
)
def test_a_module_of_ones_own(line, verdict, status):
    assert run("verify", module(line=line)).exit_code == status
    assert [step["verdict"] for step in record("mine.py")[0]["steps"]] == [verdict]


RANDOM = """
from stepcheck.terms import Distributed, Expectation, Normal, Trace, definite, vector
x = vector("x", p)
derivation.part("A form", [definite(A), Distributed(x, Normal(0 * vector("m", p), A))])
derivation.chain(Expectation(x.T * B * x)).eq({}, "the mean of a form")
"""


@pytest.mark.parametrize(("line", "is_right"), [("Trace(B * A)", True), ("Trace(B) * Trace(A)", False)])
def test_a_step_of_ones_own_about_chance_is_simulated(line, is_right):
    (found,) = record(module(more=RANDOM.format(line)), "--samples", "150000")
    assert [check["samples"] >= 150_000 for check in found["checks"]] == [True] * 3
    assert all(check["passed"] for check in found["checks"]) == is_right


def test_samples_are_not_ignored_in_silence():
    assert "nothing is simulated" in run("verify", module(), *QUICK).stderr


def test_a_wrong_step_outranks_a_derivation_without_steps():
    Path("bare.py").write_text("from stepcheck.derivation import Derivation\nd = Derivation('bare')\n")
    assert run("verify", "bare.py").exit_code == 3
    assert run("verify", "bare.py", module(line="A")).exit_code == 1


def test_a_module_may_bear_a_bundled_name():
    (found,) = record(module(name="fisher_lagrange"))
    assert found["checks"] == []


def test_what_a_module_prints_stays_out_of_the_json():
    assert record(module(more="print('hello')\n"))[0]["name"] == "mine"


def test_each_module_imports_its_own_neighbours():
    for folder, line in (("right", "B.T * A.T"), ("wrong", "A.T * B.T")):
        module(f"{folder}/shared.py", folder, line)
        Path(folder, "main.py").write_text("from shared import derivation\n")
    found = record("right/main.py", "wrong/main.py")
    assert [each["steps"][0]["verdict"] for each in found] == ["proved", "refuted"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_module_saved_on_windows(encoding):
    Path("Mine.PY").write_text(MODULE.format(name="mine", line="B.T * A.T"), encoding, newline="\r\n")
    assert run("verify", "Mine.PY").exit_code == 0


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("derivation.chain(\n", "mine.py:8: not valid Python"),
        ("derivation.chain(C)\n", "mine.py:8: NameError"),
        ("derivation.claim(A == B, 'why')\n", "mine.py:8: TypeError"),
        ("raise SystemExit(0)\n", "mine.py:8: SystemExit"),
        ("del derivation\n", "holds no derivation"),
        ("other = Derivation('Mine')\n", "a second derivation is called"),
    ],
)
def test_a_broken_module_is_explained(more, message):
    result = run("verify", module(more=more))
    assert result.exit_code == 2
    assert message in result.stderr


def test_a_report_on_each_and_one_on_all():
    assert run("report", "leave_one_out", module(), "--out", "out", "--html", *QUICK).exit_code == 0
    written = {path.name for path in Path("out").iterdir()}
    assert written == {
        f"{name}.{suffix}" for name in ("all", "leave_one_out", "mine") for suffix in ("tex", "html")
    }


def test_a_wrong_derivation_is_still_reported():
    assert run("report", module(line="A.T * B.T"), "--out", "out").exit_code == 1
    assert "refuted" in Path("out/mine.tex").read_text()


def test_a_handout_has_the_proof_and_the_figure_and_nothing_about_checking():
    assert run("report", "discriminant_moments", "--html", *QUICK).exit_code == 0
    assert run("report", "discriminant_moments", "--handout", "--html", *QUICK).exit_code == 0
    for suffix in ("tex", "html"):
        full, handout = (
            Path(f"reports/discriminant_moments{kind}.{suffix}").read_text().split("egin{document}")[-1]
            for kind in ("", "-handout")
        )
        for words in ("a constant has no variance", "The proved densities"):
            assert words in handout
        for words in (
            "Errata",
            "line 232",
            "relative error",
            "Monte Carlo",
            r"\sign{" if suffix == "tex" else "✓",
        ):
            assert words in full
            assert words not in handout


def test_a_handout_does_not_hide_a_wrong_step():
    assert run("report", module(line="A.T * B.T"), "--handout").exit_code == 1
    assert "refuted" in Path("reports/mine-handout.tex").read_text()


def test_a_step_gives_its_place_in_the_source_or_says_that_it_is_added():
    file = module(more='derivation.chain(A.T.T).eq(A, "twice", at=12).eq(1 * A, "once", at="page 3")')
    assert [step.get("place") for step in record(file)[0]["steps"]] == [None, "line 12", "page 3"]
    output = run("verify", file).output
    assert all(words in output for words in ("product [added]", "twice [line 12]", "once [page 3]"))
    assert "added" not in run("verify", module()).output


def test_without_tex_the_latex_is_written(monkeypatch):
    monkeypatch.setenv("PATH", "")
    result = run("report", module(), "--out", "out", "--pdf")
    assert "texlive-latex-recommended" in result.stderr
    assert Path("out/mine.tex").exists()


def test_a_file_is_not_replaced_by_the_folder():
    result = run("report", module(), "--out", "mine.py")
    assert result.exit_code == 2
    assert "Derivation" in Path("mine.py").read_text()


def test_a_report_does_not_replace_the_authors_latex():
    Path("mine.tex").write_text("My own paper.")
    result = run("report", module("first.py", "first"), module(), "--out", ".")
    assert result.exit_code == 2
    assert "mine.tex: the report would replace this file" in result.stderr
    assert [path.read_text() for path in Path().glob("*.tex")] == ["My own paper."]


def test_workers_give_the_results_of_one_process(monkeypatch):
    names = ["nearer_mean", module(), "leave_one_out", "variance_decomposition", "likelihood_plug_in"]
    records = []
    for cores in (2, 1):
        monkeypatch.setattr("os.cpu_count", lambda cores=cores: cores)
        records.append(record(*names, *QUICK))
    assert records[0] == records[1]
    assert [each["name"] for each in records[0]] == [name.removesuffix(".py") for name in names]
