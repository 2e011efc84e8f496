"""Filling in the gradebook or grading worksheet that the instructor exported from Canvas or Moodle."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from html import escape
from pathlib import Path

from stepcheck.errors import InputError
from stepcheck.grading.gradebooks.cells import as_csv, number_in
from stepcheck.grading.marks import Script, Student, rounded
from stepcheck.tables import read_table

_ASSIGNMENT = re.compile(r".* \((\d+|real)\)")
_PARTICIPANT = re.compile(r"[^\W\d][^\d@]*(\d+)")
_LOGINS = ("id", "sis user id", "sis login id", "id number", "username", "email address")
_NAMES = ("student", "full name")
_SURNAMES = ("last name", "surname")


@dataclass(frozen=True)
class Filled:
    text: str
    notes: tuple[str, ...]
    """What the instructor should know before uploading it."""


class Export:
    """Only the marks' column and Moodle's feedback change. A mark that is undecided leaves its cell alone."""

    def __init__(self, path: Path, column: str | None, title: str) -> None:
        table = read_table(path, verbatim=True)
        self._path = path
        self._separator = table.separator or ","
        rows = [row.cells for row in table.rows if any(cell.strip() for cell in row.cells)]
        top = next((at for at, row in enumerate(rows) if _is_header(row, column)), None)
        if top is None:
            raise InputError(
                f"{path}: not a Canvas or Moodle export: no row has the headings Student and ID, Identifier, "
                "or Email address. If its headings are translated, name the marks' column with --column"
            )
        self._header = rows[top]
        self._headings = [_plain(cell) for cell in self._header]
        self._rows = [row + [""] * (len(self._header) - len(row)) for row in rows[top + 1 :]]
        self.site = "canvas" if {"student", "id"} <= set(self._headings) else "moodle"
        self._column = self._marks_column(column, title)

    def filled(self, scripts: Sequence[Script]) -> Filled:
        rows = [list(row) for row in self._rows]
        identities = [self._identities(row) for row in rows]
        places = [self._rows_of(script.student, identities) for script in scripts]
        notes = []
        for script, found in zip(scripts, places, strict=True):
            name = script.student.name
            if len(found) != 1:
                notes.append(
                    f"{name} is left out: {len(found) or 'no'} rows of {self._path.name} fit that name"
                )
            elif places.count(found) > 1:
                notes.append(f"{name} is left out: another submission fits the same row of {self._path.name}")
            elif script.score is not None:
                notes += self._enter(script, script.score, rows[found[0]])
        return Filled(as_csv([self._header, *rows], self._separator), tuple(dict.fromkeys(notes)))

    def _enter(self, script: Script, score: Fraction, row: list[str]) -> list[str]:
        out_of = self._out_of(row) or script.out_of
        mark = str(rounded(score * out_of / script.out_of))
        row[self._column] = mark.replace(".", ",") if self._has_decimal_commas() else mark
        if "feedback comments" in self._headings:
            at = self._headings.index("feedback comments")
            row[at] = row[at] or _comment(script)
        if out_of == script.out_of:
            return []
        return [
            f"marks out of {rounded(script.out_of)} are scaled to the {rounded(out_of)} of {self._path.name}"
        ]

    def _marks_column(self, wanted: str | None, title: str) -> int:
        if wanted is None and "grade" in self._headings:
            return self._headings.index("grade")
        assignments = [
            at
            for at, heading in enumerate(self._headings)
            if _ASSIGNMENT.fullmatch(heading) and not heading.startswith("course total")
        ]
        name = _plain(wanted or title)
        named = [at for at, heading in enumerate(self._headings) if name in _titles(heading)]
        found = named if wanted else [at for at in named if at in assignments] or assignments
        if len(found) != 1:
            choices = ", ".join(repr(self._header[at]) for at in assignments or range(len(self._header)))
            problem = f"{len(found) or 'no'} columns " + (
                f"are called {wanted!r}" if wanted else "could be meant"
            )
            raise InputError(f"{self._path}: {problem}. Give --column one of {choices}")
        return found[0]

    def _cell(self, row: list[str], *headings: str) -> str:
        return next(
            (row[self._headings.index(each)] for each in headings if each in self._headings), ""
        ).strip()

    def _out_of(self, row: list[str]) -> Fraction | None:
        possible = (
            each[self._column]
            for each in self._rows
            if _plain(self._cell(each, "student")) == "points possible"
        )
        return number_in(next(possible, self._cell(row, "maximum grade")))

    def _has_decimal_commas(self) -> bool:
        return any("," in cell and number_in(cell) is not None for row in self._rows for cell in row)

    def _identities(self, row: list[str]) -> tuple[str | None, set[str]]:
        """The number that the site puts in this student's file names, and what else a file may be called."""
        participant = _PARTICIPANT.fullmatch((self._cell(row, "identifier") or row[0]).strip())
        number = self._cell(row, "id") if self.site == "canvas" else participant and participant[1]
        logins = [self._cell(row, heading) for heading in _LOGINS] + [cell for cell in row if "@" in cell]
        name = self._cell(row, *_NAMES) or f"{self._cell(row, *_SURNAMES)}, {self._cell(row, 'first name')}"
        last, _, first = name.partition(",") if "," in name else name.rpartition(" ")[::-1]
        names = [*logins, *(login.partition("@")[0] for login in logins), first + last, last + first]
        return number or None, {_letters(each) for each in names} - {""}

    @staticmethod
    def _rows_of(student: Student, identities: list[tuple[str | None, set[str]]]) -> list[int]:
        if student.site_id and any(number for number, _ in identities):
            return [at for at, (number, _) in enumerate(identities) if number == student.site_id]
        return [at for at, (_, names) in enumerate(identities) if _letters(student.name) in names]


def _is_header(row: list[str], column: str | None) -> bool:
    headings = {_plain(cell) for cell in row}
    is_known = {"student", "id"} <= headings or not headings.isdisjoint(("identifier", "email address"))
    return is_known or (column is not None and len(headings) > 2 and _plain(column) in headings)


def _titles(heading: str) -> tuple[str, str]:
    """A heading, and the assignment's title in it."""
    return heading, re.sub(r"^assignment: | \((\d+|real)\)$", "", heading)


def _plain(cell: str) -> str:
    return " ".join(cell.casefold().split())


def _letters(name: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", name.casefold()) if c.isalnum())


def _comment(script: Script) -> str:
    """Moodle shows a comment as HTML."""
    if script.override:
        return escape(script.override.reason)
    reasons = ((q.question, q.override.reason if q.override else q.summary) for q in script.questions)
    return escape(" ".join(f"{question}: {reason}" for question, reason in reasons if reason))
