"""Short model-written answers that are easy to mark unfairly, each with its model-labelled fair marks."""

import json
from pathlib import Path

import pytest

from stepcheck.grading.rubrics.building import rubric_from_file
from stepcheck.grading.script import mark
from stepcheck.grading.submissions.intake import Intake

CASES = [json.loads(row) for row in (Path(__file__).parent / "answers/cases.jsonl").read_text().splitlines()]
FOR_A_PERSON = {"unreadable-work-high-floor", "false-claim"}


def marked(folder, rubric, text, name="answer.tex"):
    (folder / "rubric.toml").write_text(rubric)
    (folder / name).write_text(text)
    script = mark(Intake(folder).one_student(folder / name), rubric_from_file(folder / "rubric.toml"))
    return script.questions[0]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_the_mark_is_fair(case, tmp_path):
    found = marked(tmp_path, case["rubric"], case["text"], case["name"])
    lowest, highest = case["fair"]
    assert lowest <= found.lowest <= highest
    assert (found.score is None) == (case["id"] in FOR_A_PERSON) == found.decision.endswith("?")


KERNEL = r"""
[[question]]
name = "Q1"
marks = 10
given = ['\theta, y, m \in \mathbb{R}', 's > 0', 'f(\theta) := \exp(-(y-\theta)^2/2 - (\theta-m)^2/(2s))']
"""
CONSTANT = r"""
start = '\log f(\theta)'
milestones = ['-(y^2 - 2y\theta + \theta^2)/2 - (\theta^2 - 2m\theta + m^2)/(2s)']
goal = '-\frac12(1 + 1/s)\theta^2 + (y + m/s)\theta + \text{const}'
"""
FACTOR = r"""
start = 'f(\theta)'
goal = '\exp(-\frac12(1 + 1/s)\theta^2 + (y + m/s)\theta)'
up_to = "factor"
"""
EXTREME = r"""
start = '\arg\max_\theta f(\theta)'
goal = '\arg\min_\theta s(y-\theta)^2 + (\theta-m)^2'
"""
FIND = r"""
[[question]]
name = "Q1"
marks = 10
given = ['x, a, b \in \mathbb{R}', 'u := 2(b - a)', 'v := a^2 - b^2']
start = '(x-a)^2 - (x-b)^2'
milestones = ['x^2 - 2ax + a^2 - x^2 + 2bx - b^2']
goal = 'ux + v'
find = ['u', 'v']
"""
EXPANDED = r"-\frac{\theta^2 - 2y\theta}{2} - \frac{\theta^2 - 2m\theta}{2s}"
COLLECTED = r"-\frac12(1 + 1/s)\theta^2 + (y + m/s)\theta"
LINEAR = r"\[ (x-a)^2 - (x-b)^2 = x^2 - 2ax + a^2 - x^2 + 2bx - b^2 = 2(b-a)x + a^2 - b^2 \]"


@pytest.mark.parametrize(
    ("rubric", "text", "score"),
    [
        (KERNEL + CONSTANT, rf"\[ \log f(\theta) = {EXPANDED} + c = {COLLECTED} + c \]", 10),
        (KERNEL + CONSTANT, rf"\[ \log f(\theta) = {EXPANDED} + c = {COLLECTED} + \theta + c \]", 9),
        (KERNEL + CONSTANT, rf"\[ \log f(\theta) = {EXPANDED} = {COLLECTED.replace('y +', 'y -')} \]", 9),
        (KERNEL + CONSTANT, rf"\[ \log f(\theta) = {COLLECTED} + \text{{const}} \]", 0),
        (KERNEL + FACTOR, rf"\[ f(\theta) \propto \exp({EXPANDED}) = \exp({COLLECTED}) \]", 10),
        (KERNEL + FACTOR, rf"\[ f(\theta) \propto \exp({EXPANDED}) = -\exp({COLLECTED}) \]", 9),
        (
            KERNEL + EXTREME,
            r"\[ \arg\max_\theta f(\theta) = \arg\min_\theta \frac{y^2 - 2y\theta + \theta^2}{2}"
            r" + \frac{(\theta-m)^2}{2s} = \arg\min_\theta s(y-\theta)^2 + (\theta-m)^2 \]",
            10,
        ),
        (FIND, LINEAR + "So $u = 2b - 2a$ and $v = (a-b)(a+b)$.", 10),
        (FIND, LINEAR + "So $u = 2a - 2b$ and $v = a^2 - b^2$.", 9),
        (FIND, LINEAR + "This is $ux + v$, where $u = b - a$ and $v = a^2 - b^2$.", 9),
        (FIND, LINEAR, None),
    ],
)
def test_what_instructors_ask(rubric, text, score, tmp_path):
    assert marked(tmp_path, rubric, text).score == score


def test_the_course_macros_are_named_in_the_rubric(tmp_path):
    (tmp_path / "course.sty").write_text(r"\newcommand{\sq}[1]{(#1)^2}")
    text = LINEAR.replace("(x-a)^2", r"\sq{x-a}") + "So $u = 2(b-a)$ and $v = a^2 - b^2$."
    assert (
        marked(tmp_path, 'preamble = "course.sty"\n' + FIND.replace("(x-b)^2", r"\sq{x-b}"), text).score == 10
    )
