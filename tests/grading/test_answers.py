"""Model-written answers, each with the model-labelled mark that it should get.

In answers/NAME.tex a line `%%% label: mark` starts an answer to NAME.toml, or to the derivation NAME.
What stands before the first is in all of them. A mark is a number, a range, `review`, or `below` a number.
"""

import re
from functools import cache
from pathlib import Path

import pytest

import derivations
from stepcheck.grading.marks import rounded
from stepcheck.grading.rubrics.building import rubric_from, rubric_from_file
from stepcheck.grading.script import mark
from stepcheck.grading.submissions.intake import Intake

ANSWERS = Path(__file__).with_name("answers")


def answers():
    for path in sorted(ANSWERS.glob("*.tex")):
        preamble, *parts = re.split(r"^%%% (.*): (.*)\n", path.read_text(), flags=re.MULTILINE)
        for label, expected, text in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            yield pytest.param(path.stem, preamble + text, expected, id=f"{path.stem}: {label}")


@cache
def rubric(name):
    return (
        rubric_from(derivations.load(name))
        if name in derivations.NAMES
        else rubric_from_file(ANSWERS / f"{name}.toml")
    )


def marked(name, text, folder):
    (folder / "answer.tex").write_text(text)
    return mark(Intake(folder).one_student(folder / "answer.tex"), rubric(name))


@pytest.mark.parametrize(("name", "text", "expected"), list(answers()))
def test_mark(name, text, expected, tmp_path):
    script = marked(name, text, tmp_path)
    lowest, highest = map(rounded, script.range)
    if expected == "review":
        assert lowest < highest == script.out_of
    elif expected.startswith("below"):
        assert lowest < int(expected.split()[1])
    else:
        assert (str(lowest) if lowest == highest else f"{lowest} to {highest}") == expected
    assert all(question.doubts for question in script.undecided)


# The regions R_i of several populations are not read from LaTeX, so such answers go to a person.
@pytest.mark.parametrize("name", [name for name in derivations.NAMES if name != "several_populations"])
def test_the_printed_model_answer_gets_full_marks(name, tmp_path):
    links = (link.statement for question in rubric(name).questions for link in question.model)
    script = marked(name, "\n\n".join(rf"Next, \[ {link} \]" for link in links), tmp_path)
    assert script.score == script.out_of
