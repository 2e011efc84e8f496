"""Feedback never contradicts the mark, and shows no internal form."""

import json
import re
from fractions import Fraction

import pytest

from stepcheck.grading.marks import QuestionMark
from stepcheck.reading import check
from stepcheck.writing.grading.wording import letters

OPEN = "\n\n\\includegraphics{work}"


def sheet(course, answer, override=None):
    course.hand_in("ann.tex", answer)
    if override:
        course.out.mkdir()
        (course.out / "overrides.csv").write_text(
            f"student,question,score,reason\nann,{override},Seen again\n"
        )
    assert course.run().exit_code == 0
    return (course.out / "feedback" / "ann.txt").read_text("utf-8")


@pytest.mark.parametrize("question", ["Q1", "total"])
@pytest.mark.parametrize("answer", ["slipped", "leap"])
@pytest.mark.parametrize("score", [0, 2, 4])
def test_the_instructors_mark_is_the_only_one(course, question, answer, score):
    text = sheet(course, getattr(course, answer) + OPEN * (answer == "leap"), f"{question},{score}")
    assert set(re.findall(r"(\d+(?: to \d+)?) out of 4", text)) == {str(score)}
    assert "Seen again" in text
    assert not re.search("will decide|will look|costs|reached|✓", text)
    assert ("refuted" in text) is (answer == "slipped" and score < 4)
    results = json.loads((course.out / "gradescope" / "ann" / "results.json").read_text())
    assert results["score"] == results["tests"][0].get("score", score) == score


def test_an_open_mark_shows_no_sums(course):
    text = sheet(course, course.slipped.replace("= 3ab", r"= \mystery{ab}") + OPEN)
    assert "not final" in text
    assert "Milestone 1" in text
    assert not re.search("slip costs|Marks for|not reached", text)


@pytest.mark.parametrize(("answer", "score"), [("right", 4), ("slipped", 3), ("leap", 0)])
def test_the_table_of_a_final_mark_adds_up_to_it(course, answer, score):
    text = sheet(course, getattr(course, answer))
    *parts, total = re.findall(r"  (−?\d+)(?: of \d+)?$", text[text.index("Marks for") :], re.MULTILINE)
    assert sum(int(part.replace("−", "-")) for part in parts) == int(total) == score
    assert ("✓" in text) is (score > 0)


def test_a_name_with_an_index_or_an_argument_is_shown_with_a_dot():
    marked = QuestionMark("Q1", *[Fraction(1)] * 3, "", letters={"u_{#1}": "x_{#1}", "g(#1)": "f(#1)"})
    assert letters(marked) == {r"u_{{\cdot}}": r"x_{{\cdot}}", r"g({\cdot})": r"f({\cdot})"}


def test_a_conditional_density_is_shown_as_it_was_written():
    (step,) = check(r"$p(y = 1 \mid x) + p(y = 1 \mid x) = 2 p(y = 1 \mid x)$").steps
    assert "".join(str(step.statement.children[1]).split()) == r"2p(y=1\midx)"
