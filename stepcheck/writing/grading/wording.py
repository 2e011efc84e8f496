"""Marks and questions in words, the same on every sheet."""

from fractions import Fraction

from stepcheck.grading.links import linked
from stepcheck.grading.marks import QuestionMark, Script, rounded
from stepcheck.grading.rubrics.question import Question
from stepcheck.terms import Relation, Statement, Term
from stepcheck.writing.judgement import statement_row
from stepcheck.writing.page import Block, Chain, Paragraph, inline
from stepcheck.writing.text import sentence

_KINDS = {
    "sign": "a sign",
    "factor": "a factor",
    "transpose": "a transpose",
    "inverse": "an inverse",
    "order": "the order of factors",
    "power": "a power",
    "direction": "the direction of an inequality",
    "term": "a missing or extra term",
    "name": "one letter for another",
    "operator": "a missing or wrong operator",
    "hypothesis": "a hypothesis that is not given",
    "shapes": "shapes that do not fit",
    "other": "other false steps",
}


def marks(amount: Fraction) -> str:
    return f"{rounded(amount)} {'mark' if amount == 1 else 'marks'}"


def mark_range(marked: Script | QuestionMark) -> str:
    lowest, highest = map(rounded, marked.range)
    return str(lowest) if marked.score is not None else f"{lowest} to {highest}"


def out_of(marked: Script | QuestionMark) -> str:
    return f"{mark_range(marked)} out of {rounded(marked.out_of)}"


def total(script: Script) -> str:
    if script.score is None:
        return f"{out_of(script)}. This is not final: a person will look at your work."
    return f"{out_of(script)}."


def kind_of_error(kind: str) -> str:
    return sentence(_KINDS.get(kind, kind))[:-1]


def task(question: Question) -> list[Block]:
    """What is to be shown."""
    start, goal = question.start, question.goal
    if isinstance(start, Term):
        assert isinstance(goal, Term)
        return [Paragraph("Show that"), Chain([statement_row(linked(start, question.sign, goal))])]
    assert isinstance(goal, Statement)
    is_trivial = isinstance(start, Relation) and start.left == start.right
    lead = "Show that" if is_trivial else f"From {inline(start)}, show that"
    return [Paragraph(lead), Chain([statement_row(goal)])]
