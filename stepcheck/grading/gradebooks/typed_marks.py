"""Reading the marks that an instructor typed, in an overrides file or in the review list."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from fractions import Fraction
from pathlib import Path, PureWindowsPath

from stepcheck.errors import InputError
from stepcheck.grading.gradebooks.cells import from_text, number_in
from stepcheck.grading.marks import rounded
from stepcheck.tables import read_table
from stepcheck.text import did_you_mean, folded

HEADINGS = ("student", "question", "score", "reason")
EARLIER_HEADINGS = ("earlier_score", "earlier_reason", "earlier_work")
REVIEW_HEADINGS = (*HEADINGS, "lowest", "highest", "max_score", "why", "path", "work", *EARLIER_HEADINGS)
_MISSPELT = 0.75
_OTHER_WORK = "unknown"


@dataclass(frozen=True)
class TypedMark:
    student: str
    question: str | None
    """None for the student's total."""
    score: Fraction
    reason: str
    work: str
    """The fingerprint of the work that it was given for, if that is known."""
    place: str


@dataclass(frozen=True)
class MarksTable:
    marks: Sequence[TypedMark] = ()
    headings: Sequence[str] = HEADINGS
    rows: Sequence[Mapping[str, str]] = ()
    """All that is under the headings, with or without a score."""

    @property
    def has_only_marks(self) -> bool:
        """Whether a new review list with these marks in it would lose nothing that a person wrote."""
        remarks = (row for row in self.rows if row.get("reason") and not row["score"])
        return {*self.headings} <= {*REVIEW_HEADINGS} and not any(remarks)


@dataclass(frozen=True)
class KnownNames:
    """What the cells of a table of marks may call a student or a question."""

    students: Mapping[str, str]
    """Each student's name, by each way to write it, as `folded` gives that."""
    questions: Mapping[str, Fraction]
    """The marks of each of the rubric's questions, whether or not it is marked in this run."""
    former_students: Collection[str] = ()
    former_questions: Collection[str] = ()


def read_marks(path: Path, names: KnownNames) -> MarksTable:
    """Read a table of marks. Rows with no score are skipped, and unknown students kept unless misspelt."""
    headings, rows = read_rows(path)
    marks = [mark for place, row in rows for mark in _marks_in(row, place, names)]
    return MarksTable(marks, headings, [row for _, row in rows])


def _marks_in(row: Mapping[str, str], place: str, names: KnownNames) -> Iterator[TypedMark]:
    # The names in a row that stepcheck wrote were right then.
    is_ours = bool(row.get("work") or row.get("earlier_work") or ("why" in row and row.get("path")))
    for columns in (("score", "reason", "work"), EARLIER_HEADINGS):
        cell, reason, work = (row.get(column, "") for column in columns)
        if not cell:
            continue
        student = _student(row["student"], names, None if is_ours else place)
        question = _question(row.get("question", ""), names, None if is_ours else place)
        limit = (
            sum(names.questions.values(), Fraction(0)) if question is None else names.questions.get(question)
        )
        score = number_in(cell)
        if score is None or score < 0 or (limit is not None and score > limit):
            bounds = "" if limit is None else f" from 0 to {rounded(limit)}"
            raise InputError(f"{place}: the score must be a number{bounds}, not {cell!r}")
        yield TypedMark(student, question, score, reason, work or _work_by_path(row, names), place)


def _work_by_path(row: Mapping[str, str], names: KnownNames) -> str:
    """The first release's review list has no fingerprints, but it names the file that was marked."""
    file = PureWindowsPath(row.get("path", "") if "why" in row else "").name
    is_replaced = file and folded(file) not in names.students and folded(row["student"]) in names.students
    return _OTHER_WORK if is_replaced else ""


def _student(cell: str, names: KnownNames, place: str | None) -> str:
    """The student that a cell names. With a `place`, a near miss of a known name is refused."""
    if folded(cell) in names.students:
        return names.students[folded(cell)]
    if place and not cell:
        raise InputError(f"{place}: there is a score, but no student")
    former = next((name for name in names.former_students if folded(name) == folded(cell)), None)
    alike = [name for name in names.students if _digits(name) == _digits(cell)]
    if place and not former and (close := get_close_matches(folded(cell), alike, 1, _MISSPELT)):
        raise InputError(
            f"{place}: no student is called {cell!r}. Did you mean {names.students[close[0]]!r}?"
        )
    return former or cell


def _question(cell: str, names: KnownNames, place: str | None) -> str | None:
    known = {folded(name): name for name in (*names.former_questions, *names.questions)}
    if folded(cell) in known:
        return known[folded(cell)]
    if folded(cell) in ("", "total"):
        return None
    if place:
        raise InputError(f"{place}: no question is called {cell!r}.{did_you_mean(cell, names.questions)}")
    return cell


def _digits(name: str) -> list[str]:
    return [character for character in name if character.isdigit()]


def read_rows(path: Path) -> tuple[list[str], list[tuple[str, dict[str, str]]]]:
    """The headings in lower case, and each row under them with its place."""
    headings: list[str] = []
    records = []
    for row in read_table(path).rows:
        cells = [from_text(cell.strip()) for cell in row.cells]
        if {"student", "score"} <= {folded(cell) for cell in cells}:
            headings = [folded(cell) for cell in cells]
        elif headings and any(cells):
            if any(cells[len(headings) :]):
                raise InputError(
                    f"{path}, row {row.number}: more cells than headings. Put quotes round a comma"
                )
            cells += [""] * len(headings)
            records.append((f"{path}, row {row.number}", dict(zip(headings, cells, strict=False))))
    if not headings:
        raise InputError(f"{path}: no row of headings. It should be: {','.join(HEADINGS)}")
    return headings, records
