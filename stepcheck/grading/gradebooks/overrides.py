"""The instructor's own marks: those in a table that no run rewrites, and those typed into the review list."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from fractions import Fraction
from pathlib import Path

from stepcheck.errors import InputError
from stepcheck.grading.gradebooks.cells import as_text, number_in
from stepcheck.grading.marks import Override, Script, Student, rounded
from stepcheck.grading.rubrics.question import Question
from stepcheck.tables import read_table

HEADINGS = ("student", "question", "score", "reason")
REVIEW_HEADINGS = (*HEADINGS, "lowest", "highest", "max_score", "why", "path")


@dataclass(frozen=True)
class Overrides:
    marks: dict[tuple[str, str | None], Override]
    """By student and question. With no question it is the student's total."""
    is_whole: bool = True
    """Whether the table holds nothing else that a person wrote."""

    def applied_to(self, script: Script) -> Script:
        name = script.student.name
        questions = (replace(q, override=self.marks.get((name, q.question))) for q in script.questions)
        return Script(script.student, tuple(questions), self.marks.get((name, None)))


def read_overrides(path: Path, students: Sequence[Student], questions: Sequence[Question]) -> Overrides:
    """A row with no score is passed over."""
    marks: dict[tuple[str, str | None], Override] = {}
    out_of: dict[str | None, Fraction] = {question.name: question.marks for question in questions}
    out_of[None] = sum(out_of.values(), Fraction(0))
    records = _records(path)
    for place, row in records:
        if not row["score"]:
            continue
        student = _one_of([each.name for each in students], row["student"], f"{place}: no student")
        question = _question_named(row.get("question", ""), [each.name for each in questions], place)
        score = number_in(row["score"])
        if score is None or not 0 <= score <= out_of[question]:
            limit = rounded(out_of[question])
            raise InputError(f"{place}: the score must be a number from 0 to {limit}, not {row['score']!r}")
        override = Override(score, row.get("reason", ""))
        if marks.setdefault((student, question), override).score != score:
            raise InputError(f"{place}: an earlier row gives {student} another score for this")
    is_whole = all(
        row.keys() <= {*REVIEW_HEADINGS} and (row["score"] or not row.get("reason")) for _, row in records
    )
    return Overrides(marks, is_whole)


def _records(path: Path) -> list[tuple[str, dict[str, str]]]:
    headings: list[str] = []
    records = []
    for row in read_table(path).rows:
        cells = [cell.strip() for cell in row.cells]
        if {"student", "score"} <= {cell.lower() for cell in cells}:
            headings = [cell.lower() for cell in cells]
        elif headings:
            if any(cells[len(headings) :]):
                raise InputError(
                    f"{path}, row {row.number}: more cells than headings. Put quotes round a comma"
                )
            cells += [""] * len(headings)
            records.append((f"{path}, row {row.number}", dict(zip(headings, cells, strict=False))))
    if not headings:
        raise InputError(f"{path}: no row of headings. It should be: {','.join(HEADINGS)}")
    return records


def _question_named(cell: str, names: list[str], place: str) -> str | None:
    means_total = not cell or (cell.lower() == "total" and "total" not in map(str.lower, names))
    return None if means_total else _one_of(names, cell, f"{place}: no question")


def _one_of(names: list[str], cell: str, problem: str) -> str:
    for name in names:
        if cell.casefold() in (name.strip().casefold(), as_text(name).strip().casefold()):
            return name
    close = get_close_matches(cell, names, n=1)
    raise InputError(f"{problem} is called {cell!r}" + (f". Did you mean {close[0]!r}?" if close else ""))
