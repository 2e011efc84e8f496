"""A verified `Rubric` from a TOML file, or from a derivation whose steps carry marks."""

from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

from stepcheck import terms as t
from stepcheck.derivation import Derivation
from stepcheck.derivation.chains import Argument, Chain
from stepcheck.derivation.run import run_link
from stepcheck.errors import InputError
from stepcheck.grading.links import holds
from stepcheck.grading.rubrics.file import read_rubric_file
from stepcheck.grading.rubrics.question import Question, Rubric, Stage, usual_slip_cost
from stepcheck.grading.rubrics.verifying import UnsoundRubric, verified_question
from stepcheck.reading import Notation


def rubric_from_file(path: Path) -> Rubric:
    written = read_rubric_file(path)
    questions = tuple(verified_question(each, written.preambles) for each in written.questions)
    return Rubric(path.stem, written.title, questions, preambles=written.preambles)


def rubric_from(derivation: Derivation) -> Rubric:
    """The chains that carry marks. Their milestones are close together, so some may be passed over."""
    if not derivation.questions:
        raise InputError(f"{derivation.name}: no step of it carries marks, so it is not a rubric")
    questions = (_question_from(derivation, result, n) for n, result in enumerate(derivation.questions, 1))
    return Rubric(
        derivation.name, derivation.title, tuple(questions), derivation.statement, tuple(derivation.errata)
    )


def _question_from(derivation: Derivation, result: Chain | Argument, number: int) -> Question:
    name = result.name or str(number)
    model = tuple(map(run_link, result.links))
    for step, link in enumerate(model, 1):
        if not holds(link.judgement):
            raise UnsoundRubric(f"{derivation.name}: step {step} of {name}", link)
    lines: Sequence[t.Node] = result.lines
    marked = zip(lines, result.links, strict=True)
    stages = tuple(Stage(line, Fraction(str(link.marks))) for line, link in marked if link.marks)
    return Question(
        name=name,
        text=result.question,
        notation=Notation.of(result.givens, [result.start, *lines]),
        start=result.start,
        sign=result.relation if isinstance(result, Chain) else "=",
        stages=stages,
        model=model,
        slip_cost=usual_slip_cost(Fraction(str(result.marks))),
        one_step=len(lines) == 1,
        may_skip=True,
    )
