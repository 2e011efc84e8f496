"""Other questions to which an answer is as good: one may take logarithms, or show that a difference is 0."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache

from stepcheck.grading.links import PROPORTIONAL, mirrored
from stepcheck.grading.rubrics.question import Question
from stepcheck.grading.similarity.forms import exponent_of
from stepcheck.terms import Exp, Log, Pow, Term, Zero, as_term, identity


@lru_cache(maxsize=64)
def guises(question: Question) -> tuple[Question, ...]:
    """The question itself first."""
    return question, *_others(question)


def _others(question: Question) -> Iterator[Question]:
    start, goal = question.start, question.goal
    if not isinstance(start, Term) or not isinstance(goal, Term) or question.sign == PROPORTIONAL:
        return
    if isinstance(goal, Exp):
        yield _mapped(question, lambda term: term.children[0] if isinstance(term, Exp) else Log(term))
    if isinstance(start, Log):
        yield _mapped(question, lambda term: term.children[0] if isinstance(term, Log) else Exp(term))
    zero = as_term(0) if start.is_scalar else Zero(start.shape)
    yield _towards(zero, _mapped(question, lambda term: term - goal))
    yield _towards(zero, replace(_mapped(question, lambda term: goal - term), sign=mirrored(question.sign)))
    for inverse, other in ((start, goal), (goal, start)):
        if isinstance(inverse, Pow) and exponent_of(inverse) == -1 and question.sign == "=":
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
