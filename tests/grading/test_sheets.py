import re
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import derivations
from stepcheck.cli import main
from stepcheck.grading.rubrics.building import rubric_from, rubric_from_file
from stepcheck.grading.rubrics.usual_slips import usual_slips
from stepcheck.writing import output

EXAMPLE = Path(__file__).parents[2] / "examples" / "class"
needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")


def test_the_example_class(course):
    options = ("--overrides", EXAMPLE / "overrides.csv", "--gradebook", EXAMPLE / "canvas.csv", "--html")
    scores = course.scores(*options, rubric=EXAMPLE / "rubric.toml", source=EXAMPLE / "submissions")
    decided = {
        "ada": 20,
        "bashir": 20,
        "chloe": 19,
        "dmitri": 20,
        "elif": 16,
        "farid": 0,
        "hana": 17,
        "ivan": 3,
    }
    assert scores == decided | dict.fromkeys(["grace", "jun", "kofi"])
    page = (course.out / "class.html").read_text()
    assert all(words in page for words in ("grace, Q1", "2 students, in Q1", "chloe, elif"))
    feedback = (course.out / "feedback" / "dmitri.txt").read_text()
    assert feedback.count("work on the side") == 3
    assert "neither earn nor lose" not in feedback
    assert '"Martin, Chloe",703,s2003,chloe,STAT 501,8,19' in (course.out / "canvas.csv").read_text()


def test_feedback_accounts_for_each_mark(course):
    course.hand_in("ann.tex", course.slipped)
    course.run()
    text = " ".join((course.out / "feedback" / "ann.txt").read_text().split())
    for words in (
        "Mark: 3 out of 4",
        "refuted",
        "Counterexample",
        "Suggestion",
        "costs 1 mark",
        "followed through",
    ):
        assert words in text


def test_the_model_answer_is_shown_only_on_request(course):
    course.hand_in("ann.tex", course.leap)
    for options, is_shown in (((), False), (("--model-answer",), True)):
        course.run(*options)
        assert ("2ab" in (course.out / "feedback" / "ann.txt").read_text()) is is_shown


@needs_tex
def test_a_students_latex_is_never_run_in_their_feedback(course):
    course.hand_in("ann.tex", course.slipped + r" $a = \errmessage{run}\undefined{ \text{\end{document}} }$")
    assert not course.run("--pdf").stderr
    assert (course.out / "feedback" / "ann.pdf").read_bytes().startswith(b"%PDF")


def test_without_tex_the_feedback_is_left_as_latex(course, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda name: None)
    course.hand_in("ann.tex", course.right)
    assert "pdflatex was not found" in course.run("--pdf").stderr
    assert (course.out / "feedback" / "ann.tex").exists()


def test_a_failure_of_tex_costs_no_marks(course, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda name, real=shutil.which: real("false"))
    course.hand_in("ann.tex", course.right)
    assert "failed on the feedback for ann" in course.run("--pdf").stderr
    assert course.scores("--pdf") == {"ann": 4}


@pytest.fixture(scope="module")
def schemes(tmp_path_factory):
    out = tmp_path_factory.mktemp("schemes")
    result = CliRunner().invoke(main, ["report", "--marking", "--out", str(out)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return out


@pytest.mark.parametrize("name", derivations.NAMES)
def test_each_derivation_has_a_marking_scheme_with_refuted_slips(name, schemes):
    derivation, text = derivations.load(name), (schemes / f"{name}-marking.tex").read_text()
    questions = rubric_from(derivation).questions
    slips = [slip for question in questions for slip in usual_slips(question)]
    # A derivation need not have a step of a kind in which students usually slip. These have.
    assert slips or name not in ("log_density_ratio", "fisher_lagrange", "regression_coefficient")
    assert all(slip.judgement.counterexample or slip.judgement.misfit for slip in slips)
    assert text.count("Usual slip") == len(slips)
    assert text.count("Model answer") == len(questions)
    assert text.count("as written") == len(derivation.errata)


@needs_tex
@pytest.mark.parametrize("name", ["log_density_ratio", "regression_coefficient", "likelihood_ratio"])
def test_a_marking_scheme_compiles_with_no_overfull_line(name, schemes):
    assert output.compile_pdf(schemes / f"{name}-marking.tex") == []


@pytest.mark.parametrize(
    ("name", "slips"),
    [
        (
            "ridge",
            {
                r"-X' X \beta + \lambda \beta = X' y": "minus sign",
                r"(X' X + \lambda) \beta = X' y": "without the identity",
                r"\beta = (X' X + \lambda I) X' y": "inverted",
            },
        ),
        ("bare", {"u' u + v' v": "wrong way round"}),
    ],
)
def test_a_usual_slip_is_planted_only_in_the_step_where_it_arises(name, slips):
    rubric = rubric_from_file(Path(__file__).with_name("answers") / f"{name}.toml")
    found = {str(s.statement.children[1]): s.reason for q in rubric.questions for s in usual_slips(q)}
    assert found.keys() == slips.keys()
    assert all(words in found[line] for line, words in slips.items())


@pytest.mark.parametrize(("setting", "is_shown"), [("", False), ("one_step = true", True)])
def test_a_leap_is_the_model_answer_only_where_it_earns_the_marks(course, setting, is_shown):
    course.rubric.write_text(re.sub("milestones.*", setting, course.rubric.read_text()))
    CliRunner().invoke(main, ["report", str(course.rubric), "--marking", "--out", str(course.out)])
    text = (course.out / "rubric-marking.tex").read_text()
    assert ("Model answer" in text, "alone earns nothing" in text) == (is_shown, not is_shown)


def test_a_rubric_file_has_a_marking_scheme_too(course):
    CliRunner().invoke(main, ["report", str(course.rubric), "--marking", "--out", str(course.out)])
    assert (course.out / "rubric-marking.tex").read_text().count("2 marks") == 2
