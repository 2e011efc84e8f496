"""Reads the marks that the instructor typed, ties each to a student's work, and reports the unused."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from stepcheck.classroom.run_record import RunRecord
from stepcheck.errors import InputError
from stepcheck.grading.gradebooks.overrides import Overrides, Slot, require_agreement
from stepcheck.grading.gradebooks.typed_marks import KnownNames, MarksTable, TypedMark, read_marks, read_rows
from stepcheck.grading.marks import Script
from stepcheck.grading.rubrics.question import Rubric
from stepcheck.grading.submissions.intake import Submission
from stepcheck.text import folded, listed

OVERRIDES, REVIEW = "overrides.csv", "review.csv"


class InstructorsMarks:
    """The typed marks, in order of priority: the `--overrides` file, `overrides.csv`, `review.csv`."""

    def __init__(
        self,
        named: Path | None,
        out: Path,
        record: RunRecord,
        rubric: Rubric,
        submissions: Sequence[Submission],
    ) -> None:
        marks = {question.name: question.marks for question in rubric.questions}
        names = KnownNames(_spellings(submissions), marks, record.students(), record.questions())
        self._record = record
        self._overridden = [] if record.seen else _overridden_in(out / "gradebook.csv", names)
        self._tables = [
            read_marks(path, names) if path == named or path.exists() else MarksTable()
            for path in (*filter(None, [named]), out / OVERRIDES, out / REVIEW)
        ]
        for table in self._tables:
            require_agreement(map(record.with_work, table.marks))
        self._marks = [mark for table in self._tables for mark in table.marks]
        self.own_table, self.review_list = self._tables[0], self._tables[-1]

    def overrides(self, is_partial: bool) -> Overrides:
        return Overrides.of(map(self._record.with_work, self._marks), is_partial)

    def settle(self, scripts: Sequence[Script], is_partial: bool) -> tuple[Overrides, list[str]]:
        """Bring the record up to date. Returns the marks for the new review list, and what to say."""
        overrides = self.overrides(is_partial)
        by_name = {script.student.name: script for script in scripts}
        tied = {mark: self._record.with_work(mark) for mark in self._marks}
        aside = [mark for mark in tied.values() if overrides.is_set_aside(mark, by_name.get(mark.student))]
        for typed, mark in tied.items():
            if not mark.work and mark not in aside:
                tied[typed] = replace(mark, work=by_name[mark.student].work[mark.question])
        gone = [
            (student, question or None)
            for student, questions in self._record.typed.items()
            for question in questions
            if (student, question or None) not in overrides.marks
        ]
        marked = {student for student, _ in overrides.marks}
        gone += [(student, None) for student in self._overridden if student not in marked]
        self._record.note_work(scripts)
        # The new review list states the work of each of its marks.
        unstated = (mark for table in self._tables[:-1] for mark in table.marks if not mark.work)
        self._record.note_marks(self._marks, [tied[mark] for mark in unstated])
        carried = Overrides.of((tied[mark] for mark in self.review_list.marks), is_partial)
        return carried, list(_notes(scripts, aside, gone))


def _overridden_in(gradebook: Path, names: KnownNames) -> list[str]:
    """The students whom the last gradebook shows as overridden, for a folder with no run record."""
    try:
        rows = [row for _, row in read_rows(gradebook)[1]]
    except InputError:
        return []
    students = (row["student"] for row in rows if row.get("status") == "overridden")
    return [names.students.get(folded(student), student) for student in students]


def _notes(scripts: Sequence[Script], aside: Sequence[TypedMark], gone: Sequence[Slot]) -> Iterator[str]:
    changed: list[Slot] = []
    for script in scripts:
        changed += [(script.student.name, each.question) for each in script.undecided if each.earlier]
        changed += [(script.student.name, None)] * (script.earlier is not None and script.score is None)
    if changed:
        yield f"the work has changed since you marked {_named(changed)}, so it is to review again"
    if unused := [(mark.student, mark.question) for mark in aside]:
        yield f"your marks for {_named(unused)} are kept but not used: this run does not mark that work"
    if gone:
        yield f"your marks for {_named(gone)} are no longer in your tables, and no longer count"


def _named(slots: Sequence[Slot]) -> str:
    names = [f"{student} ({question or 'total'})" for student, question in dict.fromkeys(slots)]
    return listed(names, most=9)


def _spellings(submissions: Sequence[Submission]) -> dict[str, str]:
    """A student goes by their name, or by that of their file."""
    by_file: dict[str, str] = {}
    for student in (submission.student for submission in submissions):
        file = Path(student.path)
        # The first release read a zip's names as code page 437, and tables that it wrote still have them so.
        garbled = (name.encode().decode("cp437") for name in (student.name, file.name))
        for spelling in (file.name, file.stem, *garbled):
            is_shared = by_file.get(folded(spelling), student.name) != student.name
            by_file[folded(spelling)] = "" if is_shared else student.name
    by_name = {folded(each.student.name): each.student.name for each in submissions}
    return {spelling: name for spelling, name in by_file.items() if name} | by_name
