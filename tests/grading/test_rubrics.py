import pickle

import pytest

from stepcheck.grading.rubrics.building import rubric_from_file


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("goal = '4ab'", "goal = '2ab'", "question 1 (Q1): the step from the start to the goal is refuted"),
        ("- 2ab + b^2)", "- ab + b^2)", "the step to milestone 1 is refuted"),
        ("goal = '4ab'", "goal = '(b+a)^2 - (a-b)^2'", "nothing to derive"),
        ("goal = '4ab'", r"goal = '\mystery{a}'", "the goal is not understood"),
        (r"a, b \in \mathbb{R}", r"a, b \in \mathbb{R}^p", "the start is ill-formed"),
        (r"'a, b \in \mathbb{R}'", "'a > 0', 'b > a', 'b < 0'", "cannot be checked"),
        (r"'a, b \in \mathbb{R}'", "'a + b'", "the given a + b cannot be used"),
        ("goal = '4ab'", r'goal = "\frac{8ab}{2}"', "`goal` has lost a backslash"),
        ("goal = '4ab'", r'goal = "\sqrt{a}"', "between single quotes"),
        ("goal = '4ab'", "", "`goal` is missing"),
        ("milestones", "milestone", "Did you mean 'milestones'?"),
        ("marks = 4", "marks = '4'", "`marks` must be a number"),
        pytest.param("marks = 4", "marks = " + "4" * 5000, "not valid TOML", id="a number too long to read"),
        ("marks = 4", "marks =\u00a04", "marks =<U+00A0>4"),
        ("marks = 4", "marks = nan", "`marks` must be a number"),
        ("marks = 4", "marks = 4\nmilestone_marks = [4]", "must leave some of the question's marks"),
        ("marks = 4", "marks = 4\ncite = ['(a+b)^2 = a^2 + b^2']", "cited result 1 is refuted"),
        ("[[question]]", "[question]", "Each one starts with the line [[question]]"),
    ],
)
def test_a_faulty_rubric_marks_nobody(course, old, new, message):
    course.hand_in("ann.tex", course.right)
    course.rubric.write_text(course.rubric.read_text().replace(old, new))
    assert message in course.refusal()
    assert not course.out.exists()


def test_a_wrong_rubric_is_shown_with_its_counterexample(course):
    course.rubric.write_text(course.rubric.read_text().replace("'4ab'", "'2ab'"))
    assert "Counterexample" in course.refusal()


def test_an_unknown_rubric_or_question_is_named(course):
    assert "fisher_lagrange" in course.refusal(rubric="fisher_lagrang")
    assert "no such file" in course.refusal(rubric=course.root / "missing.toml")
    assert "The rubric has: Q1" in course.refusal("--question", "Q9")


@pytest.mark.parametrize(
    ("setting", "scores"),
    [
        ("", [3, 0, 2]),
        ("slip_cost = 0.5", [3.5, 0, 2]),
        ("milestone_marks = [3]", [3, 0, 3]),
        ("one_step = true", [3, 4, 2]),
    ],
)
def test_settings(course, setting, scores):
    course.hand_in("a.tex", course.slipped)
    course.hand_in("b.tex", course.leap)
    course.hand_in("c.tex", course.right.replace("= 4ab", ""))
    course.rubric.write_text(course.rubric.read_text() + setting)
    assert list(course.scores().values()) == scores


def test_another_route_needs_a_line_for_each_milestone_unless_they_may_be_skipped(course):
    course.hand_in("ann.tex", r"\[ (a+b)^2 - (a-b)^2 = (a+b+a-b)(a+b-a+b) = 4ab \]")
    assert course.scores() == {"ann": 4}
    course.rubric.write_text(course.rubric.read_text().replace("b^2)']", "b^2)', '2ab + 2ab']"))
    assert course.scores() == {"ann": None}
    course.rubric.write_text(course.rubric.read_text() + "may_skip = true")
    assert course.scores() == {"ann": 4}


def test_an_alias_is_taken_without_a_guess(course):
    course.hand_in("ann.tex", course.right.replace("4ab", r"4\alpha b"))
    assert course.scores() == {"ann": None}
    course.rubric.write_text(course.rubric.read_text() + r"aliases = { '\alpha' = 'a' }")
    assert course.scores() == {"ann": 4}


def test_a_question_that_nobody_answers_is_pointed_out(course):
    course.hand_in("ann.tex", r"\[ \nabla_l \phi = 2\delta\delta'l - 2\lambda\Sigma l \]")
    assert "Nobody answers direction and maximum" in course.run(rubric="fisher_lagrange").stderr
    record = course.records("--question", "gradient", rubric="fisher_lagrange")["ann"]
    assert record["score"] == record["max_score"] == 2


def test_a_rubric_can_be_sent_to_a_worker_that_is_not_forked(course):
    rubric = rubric_from_file(course.rubric)
    assert pickle.loads(pickle.dumps(rubric)).questions[0].stages == rubric.questions[0].stages
