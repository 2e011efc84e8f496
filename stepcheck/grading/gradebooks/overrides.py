"""Applies typed marks to scripts. A mark counts only for the work that the instructor saw."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from stepcheck.errors import InputError
from stepcheck.grading.gradebooks.typed_marks import TypedMark
from stepcheck.grading.marks import Override, Script
from stepcheck.grading.submissions.fingerprints import is_same_answer, is_same_submission, is_same_total

Slot = tuple[str, str | None]
"""A student, and a question or None for the total."""


@dataclass(frozen=True)
class Overrides:
    marks: Mapping[Slot, Sequence[TypedMark]]
    """The typed marks of each slot, in order of priority."""
    is_partial: bool = False
    """Whether only some of the rubric's questions are marked."""

    @staticmethod
    def of(marks: Iterable[TypedMark], is_partial: bool = False) -> "Overrides":
        slots: dict[Slot, list[TypedMark]] = {}
        for mark in marks:
            slots.setdefault((mark.student, mark.question), []).append(mark)
        return Overrides(slots, is_partial)

    def applied_to(self, script: Script) -> Script:
        def first_of_each(question: str | None) -> Iterator[Override | None]:
            for marks in self.current_and_earlier(script, question):
                yield Override(marks[0].score, marks[0].reason) if marks else None

        questions = tuple(
            replace(each, override=override, earlier=earlier)
            for each in script.questions
            for override, earlier in [first_of_each(each.question)]
        )
        override, earlier = first_of_each(None)
        return replace(script, questions=questions, override=override, earlier=earlier)

    def current_and_earlier(
        self, script: Script, question: str | None
    ) -> tuple[list[TypedMark], list[TypedMark]]:
        """The marks for this very work, and those for work that has changed."""
        work = script.work[question]
        current: list[TypedMark] = []
        earlier: list[TypedMark] = []
        for mark in self.marks.get((script.student.name, question), ()):
            if not self.is_set_aside(mark, script):
                (current if _fits(mark, work) else earlier).append(mark)
        return current, earlier

    def is_set_aside(self, mark: TypedMark, script: Script | None) -> bool:
        """Whether its student or its question is not marked in this run, or it is a total of others."""
        if script is None or mark.question not in script.work:
            return True
        if mark.question is not None or not self.is_partial:
            return False
        work = script.work[None]
        return mark.score > script.out_of or (mark.work != work and is_same_submission(mark.work, work))


def _fits(mark: TypedMark, work: str) -> bool:
    if not mark.work:
        return True
    return is_same_answer(mark.work, work) if mark.question else is_same_total(mark.work, work, mark.score)


def require_agreement(marks: Iterable[TypedMark]) -> None:
    """Refuse a table that gives two scores for the same work."""
    scores: dict[tuple[str, str | None, str], Fraction] = {}
    for mark in marks:
        if scores.setdefault((mark.student, mark.question, mark.work), mark.score) != mark.score:
            raise InputError(f"{mark.place}: an earlier row gives {mark.student} another score for this")
