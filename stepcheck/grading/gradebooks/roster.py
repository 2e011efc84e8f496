"""Matches a submission to its rows in a course site's export: one student's, or a whole group's."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from stepcheck.grading.marks import Student


@dataclass(frozen=True)
class RosterEntry:
    """One row of an export."""

    name: str
    """As "First Last" or "Last, First". It is empty in anonymous marking."""
    number: str | None
    """The number that the site puts in this student's file names."""
    logins: Collection[str]
    groups: Collection[str]
    """The cells that may name the student's group."""


class Roster:
    """`anonymous` is what the site calls every student when their names are hidden."""

    def __init__(self, site: str, enrolled: Sequence[RosterEntry], anonymous: Collection[str]) -> None:
        self._site, self._enrolled = site, enrolled
        self._anonymous = set(map(_letters, anonymous))
        self._by_number: dict[str, list[int]] = {}
        self._by_name: dict[str, list[int]] = {}
        self._by_group: dict[str, dict[str, list[int]]] = {}
        for row, each in enumerate(enrolled):
            if each.number:
                self._by_number.setdefault(each.number, []).append(row)
            for name in _spellings(each):
                self._by_name.setdefault(name, []).append(row)
            for group in set(each.groups) - {"", each.name}:
                self._by_group.setdefault(_letters(group), {}).setdefault(group, []).append(row)

    def rows_of(self, student: Student) -> list[int] | str:
        """The rows, or why there are none."""
        owner = student.owner
        name = owner.name if owner else student.name
        # Moodle numbers groups apart from participants, so a group is known by its name alone.
        if groups := self._by_group.get(_letters(name)):
            if name in groups or len(groups) == 1:
                return groups.get(name) or next(iter(groups.values()))
            return f"{len(groups)} groups fit that name"
        if not (owner and owner.number and owner.site == self._site and self._by_number):
            return _one(self._by_name.get(_letters(name), []), "name")
        rows = self._by_number.get(owner.number, [])
        if self._site == "moodle" and rows and not self.agrees(student, rows[0]):
            return f"participant {owner.number} is {self._enrolled[rows[0]].name}, and no group has that name"
        return _one(rows, "number")

    def agrees(self, student: Student, row: int) -> bool:
        """Whether the name on the files may be that of the row."""
        name, enrolled = student.owner.name if student.owner else student.name, self._enrolled[row]
        if _letters(name) in (*self._anonymous, *_spellings(enrolled)):
            return True
        on_files, on_row = _words(name), _words(enrolled.name)
        return on_files <= on_row or on_row <= on_files


def _one(rows: list[int], clue: str) -> list[int] | str:
    return rows if len(rows) == 1 else f"{len(rows) or 'no'} rows fit that {clue}"


def _spellings(enrolled: RosterEntry) -> set[str]:
    """What a file of theirs may be called."""
    name, logins = enrolled.name, enrolled.logins
    last, _, first = name.partition(",") if "," in name else name.rpartition(" ")[::-1]
    names = [*logins, *(login.partition("@")[0] for login in logins), first + last, last + first]
    return set(map(_letters, names)) - {""}


def _words(name: str) -> set[str]:
    return set(map(_letters, re.split(r"[\s,-]+", name))) - {""}


def _letters(name: str) -> str:
    """The sites drop punctuation from a file's name, and people drop accents."""
    return "".join(c for c in unicodedata.normalize("NFKD", name.casefold()) if c.isalnum())
