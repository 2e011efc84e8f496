"""Filling in the gradebook or grading worksheet that the instructor exported from Canvas or Moodle.

A Moodle worksheet's headings are translated, but its order is fixed: the participant, their name and
details, the status, the group if there is one, the grade, and then the maximum or the scale.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from html import escape
from pathlib import Path

from stepcheck.errors import InputError
from stepcheck.grading.gradebooks.cells import as_csv, number_in
from stepcheck.grading.gradebooks.roster import Roster, RosterEntry
from stepcheck.grading.marks import Script, rounded
from stepcheck.tables import read_table
from stepcheck.text import folded

_ASSIGNMENT = re.compile(r".* \((\d+|real)\)")
_PARTICIPANT = re.compile(r"([^\d@]+)(\d+)")
_LOGINS = ("id", "sis user id", "sis login id", "id number", "username", "email address")
_NAMES = ("student", "full name")
_SURNAMES = ("last name", "surname", "lastname")
_FIRST_NAMES = ("first name", "firstname")


@dataclass(frozen=True)
class Filled:
    text: str
    notes: tuple[str, ...]
    """What the instructor should know before uploading it."""


class SiteExport:
    """A course site's export. Only the marks and Moodle's feedback are filled in, and only if decided."""

    def __init__(self, path: Path, column: str | None, title: str, out_of: Fraction | None = None) -> None:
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
        self._headings = [folded(cell) for cell in self._header]
        self._rows = [row + [""] * (len(self._header) - len(row)) for row in rows[top + 1 :]]
        self.site = "canvas" if _is_canvas(self._headings) else "moodle"
        self._is_translated = not _is_header(self._header, None)
        self._column = self._marks_column(column, title)
        self._participants = self._participants_of_a_worksheet()
        self._out_of = self._maximum(out_of)
        self._has_decimal_commas = any(
            "," in cell and number_in(cell) is not None for row in self._rows for cell in row
        )

    def filled(self, scripts: Sequence[Script]) -> Filled:
        rows = [list(row) for row in self._rows]
        anonymous = {"participant", *(each[1] for each in self._participants.values())}
        roster = Roster(self.site, [self._enrolled(at) for at in range(len(rows))], anonymous)
        places = [roster.rows_of(script.student) for script in scripts]
        claims = Counter(row for found in places if not isinstance(found, str) for row in found)
        notes = []
        for script, found in zip(scripts, places, strict=True):
            left_out = f"{script.student.name} is left out of {self.site}.csv"
            if isinstance(found, str):
                notes.append(f"{left_out}: {found}")
            elif any(claims[row] > 1 for row in found):
                notes.append(f"{left_out}: another submission fits the same row")
            elif script.score is not None:
                for row in found:
                    notes += self._enter(script, script.score, rows[row])
                if self.site == "canvas" and not roster.agrees(script.student, found[0]):
                    notes.append(
                        f"the mark of {script.student.name} goes by its ID to {self._name(rows[found[0]])} "
                        "alone. If it is a group's, copy it to the other members"
                    )
        return Filled(as_csv([self._header, *rows], self._separator), tuple(dict.fromkeys(notes)))

    def _enter(self, script: Script, score: Fraction, row: list[str]) -> Iterator[str]:
        # Canvas writes EX for an excused student, and N/A where the work is not theirs to do.
        if (held := row[self._column].strip()) not in ("", "-") and number_in(held) is None:
            yield f"{self._name(row) or script.student.name} has {held} in {self._path.name}, which is kept"
            return
        mark = str(rounded(score * self._out_of / script.out_of))
        row[self._column] = mark.replace(".", ",") if self._has_decimal_commas else mark
        if "feedback comments" in self._headings:
            at = self._headings.index("feedback comments")
            row[at] = row[at] or _comment(script)
        if self._out_of != script.out_of:
            ours, theirs = rounded(script.out_of), rounded(self._out_of)
            yield f"marks out of {ours} are scaled to the {theirs} of {self._path.name}"

    def _marks_column(self, wanted: str | None, title: str) -> int:
        if wanted is None and self.site == "moodle" and "grade" in self._headings:
            return self._headings.index("grade")
        assignments = [
            at
            for at, heading in enumerate(self._headings)
            if _ASSIGNMENT.fullmatch(heading) and not heading.startswith("course total")
        ]
        name = folded(wanted or title)
        named = [at for at, heading in enumerate(self._headings) if name in _titles(heading)]
        found = named if wanted else [at for at in named if at in assignments] or assignments
        if len(found) != 1:
            choices = ", ".join(repr(self._header[at]) for at in assignments or range(len(self._header)))
            problem = f"{len(found) or 'no'} columns " + (
                f"are called {wanted!r}" if wanted else "could be meant"
            )
            raise InputError(f"{self._path}: {problem}. Give --column one of {choices}")
        return found[0]

    def _participants_of_a_worksheet(self) -> dict[int, re.Match[str]]:
        """By row, each identifier as a word and a number. A gradebook has none."""
        if "identifier" not in self._headings and not self._is_translated:
            return {}
        cells = ((self._cell(row, "identifier") or row[0]).strip() for row in self._rows)
        found = {at: match for at, cell in enumerate(cells) if (match := _PARTICIPANT.fullmatch(cell))}
        is_uniform = len(found) == len(self._rows) and len({match[1] for match in found.values()}) == 1
        return found if is_uniform or not self._is_translated else {}

    def _maximum(self, stated: Fraction | None) -> Fraction:
        cells = {cell.strip() for cell in self._cells_with_the_maximum()} - {""}
        heading = self._header[self._column]
        if (self._participants and "scale" in self._headings) or any("\n" in cell for cell in cells):
            raise InputError(
                f"{self._path}: {heading!r} takes the words of a scale, not a number. "
                "Set the assignment's grade type to Point and export it again, or enter the grades yourself"
            )
        found = maxima.pop() if len(maxima := set(map(number_in, cells))) == 1 else None
        if found and stated and found != stated:
            raise InputError(f"{self._path}: {heading!r} is out of {rounded(found)}, not {rounded(stated)}")
        if (maximum := found or stated) is None or maximum < 0:
            raise InputError(
                f"{self._path}: it does not say what {heading!r} is out of. Give that maximum with --out-of"
            )
        return maximum

    def _cells_with_the_maximum(self) -> list[str]:
        if self.site == "canvas":
            return [row[self._column] for row in self._rows if "points possible" in map(folded, row)]
        rows = [self._rows[at] for at in self._participants]
        if self._is_translated:
            return [cell for row in rows for cell in row[self._column + 1 :][:1]]
        return [self._cell(row, "maximum grade") for row in rows or self._rows]

    def _enrolled(self, at: int) -> RosterEntry:
        row, participant = self._rows[at], self._participants.get(at)
        # A table that has been through a data frame has 701.0 for 701.
        canvas_id = self._cell(row, "id").removesuffix(".0")
        number = canvas_id if self.site == "canvas" else participant and participant[2]
        logins = [self._cell(row, heading) for heading in _LOGINS] + [cell for cell in row if "@" in cell]
        groups = [self._cell(row, "group")] if self.site == "moodle" else []
        if self._is_translated and participant:
            groups = [cell.strip() for cell in row[2 : self._column] if cell not in logins]
        return RosterEntry(self._name(row), number or None, logins, groups)

    def _name(self, row: list[str]) -> str:
        if not self._is_translated:
            parts = filter(None, [self._cell(row, *_SURNAMES), self._cell(row, *_FIRST_NAMES)])
            return self._cell(row, *_NAMES) or ", ".join(parts)
        # A gradebook starts with the two names.
        return row[1].strip() if self._participants else f"{row[1]}, {row[0]}"

    def _cell(self, row: list[str], *headings: str) -> str:
        return next(
            (row[self._headings.index(each)] for each in headings if each in self._headings), ""
        ).strip()


def _is_canvas(headings: Sequence[str]) -> bool:
    return {"student", "id"} <= {*headings} or {"lastname", "firstname", "id"} <= {*headings}


def _is_header(row: list[str], column: str | None) -> bool:
    headings = [folded(cell) for cell in row]
    is_known = _is_canvas(headings) or "identifier" in headings or "email address" in headings
    is_named = column is not None and any(folded(column) in _titles(heading) for heading in headings)
    return is_known or (is_named and len({*headings}) > 2)


def _titles(heading: str) -> tuple[str, str]:
    """A heading, and the assignment's title in it."""
    return heading, re.sub(r"^assignment: | \((\d+|real)\)$", "", heading)


def _comment(script: Script) -> str:
    """Moodle shows a comment as HTML."""
    if script.override:
        return escape(script.override.reason)
    reasons = ((q.question, q.override.reason if q.override else q.summary) for q in script.questions)
    return escape(" ".join(f"{question}: {reason}" for question, reason in reasons if reason))
