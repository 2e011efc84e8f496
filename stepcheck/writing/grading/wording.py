"""Marks and questions in words, the same on every sheet."""

from dataclasses import replace
from fractions import Fraction

from stepcheck.grading.links import linked
from stepcheck.grading.marks import QuestionMark, Script, StageMark, rounded
from stepcheck.grading.rubrics.question import Question
from stepcheck.terms import Function, Relation, Statement, Term
from stepcheck.text import Text, inline, listed, plain, sentence
from stepcheck.writing.judgement import statement_row
from stepcheck.writing.page import Block, Equations, Mark, Paragraph, Tone

_TONES: dict[str, Tone] = {"marked": "good", "overridden": "neutral", "to review": "open"}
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
    "assumption": "a key step that is assumed",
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


def status(script: Script) -> Mark:
    return Mark(_TONES[script.status], script.status)


def total(script: Script) -> str:
    if script.score is None:
        return f"{out_of(script)}. This is not final: a person will look at your work."
    return f"{out_of(script)}."


def changed_work(marked: Script | QuestionMark) -> Text:
    """The question to put to an instructor whose typed mark was for work that has changed."""
    assert marked.earlier is not None
    reason = f" (“{plain(marked.earlier.reason)}”)" if marked.earlier.reason else ""
    what = "The work has" if isinstance(marked, QuestionMark) else "The work or the set of questions has"
    return (
        f"{what} changed since you gave it {rounded(marked.earlier.score)}{reason}. "
        f"As it stands, it is marked {out_of(replace(marked, earlier=None))}. What is it worth now?"
    )


def decision(question: QuestionMark) -> Text:
    """The one question for the instructor. It is empty if the mark is decided."""
    if question.score is not None:
        return ""
    return changed_work(question) if question.earlier else question.decision


def reasons_to_review(question: QuestionMark) -> list[Text]:
    if question.score is not None:
        return []
    return [*([changed_work(question)] if question.earlier else []), *question.doubts]


def stage_outcome(stage: StageMark, is_final: bool) -> Mark:
    """While the mark is open, a milestone that was not seen may yet be there."""
    if stage.outcome not in ("undecided", "not reached"):
        return Mark("good", stage.outcome if is_final or stage.outcome != "reached" else "seen")
    return Mark("bad", "not reached") if is_final else Mark("open", "not seen")


def letters(question: QuestionMark) -> dict[str, str]:
    """What each of the student's own names was read as, with a dot for an index or an argument."""
    return {str(Function(theirs)): str(Function(ours)) for theirs, ours in question.letters.items()}


def kind_of_error(kind: str) -> str:
    return sentence(_KINDS.get(kind, kind))[:-1]


_LEFT_OPEN = {
    "constant": ", apart from terms that do not depend on {},",
    "factor": ", apart from a positive factor that does not depend on {},",
    "order": ", apart from what does not change where each side is greatest in {},",
}


def task(question: Question) -> list[Block]:
    """What is to be shown."""
    start, goal = question.start, question.goal
    if isinstance(start, Term):
        assert isinstance(goal, Term)
        lead = "Show that"
        if question.up_to is not None:
            lead += _LEFT_OPEN[question.up_to.kind].format(listed(list(map(inline, question.up_to.varying))))
        return [Paragraph(lead), Equations([statement_row(linked(start, question.sign, goal))])]
    assert isinstance(goal, Statement)
    is_trivial = isinstance(start, Relation) and start.left == start.right
    lead = "Show that" if is_trivial else f"From {inline(start)}, show that"
    return [Paragraph(lead), Equations([statement_row(goal)])]
