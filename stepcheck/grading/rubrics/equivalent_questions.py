"""Other questions to which an answer is as good: a difference is 0, or a product is the identity."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache

from stepcheck.grading.links import PROPORTIONAL, is_zero, mirrored
from stepcheck.grading.rubrics.question import Question
from stepcheck.terms import Pow, Term, Zero, as_term, identity
from stepcheck.terms.operands import is_inverse


@lru_cache(maxsize=64)
def equivalent_questions(question: Question) -> tuple[Question, ...]:
    return tuple(_others(question))


def _others(question: Question) -> Iterator[Question]:
    start, goal = question.start, question.goal
    if not isinstance(start, Term) or not isinstance(goal, Term) or question.sign == PROPORTIONAL:
        return
    if question.up_to is not None or is_zero(goal):
        return
    zero = as_term(0) if start.is_scalar else Zero(start.shape)
    yield _towards(zero, _mapped(question, lambda term: term - goal))
    yield _towards(zero, replace(_mapped(question, lambda term: goal - term), sign=mirrored(question.sign)))
    for inverse, other in ((start, goal), (goal, start)):
        if isinstance(inverse, Pow) and is_inverse(inverse) and question.sign == "=":
            unit = as_term(1) if start.is_scalar else identity(start.shape.rows)
            for product in (inverse.base * other, other * inverse.base):
                yield _towards(unit, replace(question, start=product))


def _mapped(question: Question, change: Callable[[Term], Term]) -> Question:
    assert isinstance(question.start, Term)
    stages = (
        replace(stage, form=change(stage.form)) if isinstance(stage.form, Term) else stage
        for stage in question.stages
    )
    return replace(question, start=change(question.start), stages=tuple(stages))


def _towards(constant: Term, question: Question) -> Question:
    *milestones, goal = question.stages
    return replace(question, stages=(*milestones, replace(goal, form=constant)), needs_start=True)
