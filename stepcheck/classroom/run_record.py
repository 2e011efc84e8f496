"""What one run of `grade` leaves in its folder for the next: its files, its inputs and the work it saw."""

import json
import os
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path, PurePosixPath

from stepcheck.errors import InputError
from stepcheck.files import read_bytes, write_file
from stepcheck.grading.gradebooks.typed_marks import TypedMark
from stepcheck.grading.marks import Script

RUN_RECORD = ".stepcheck-grade.json"
_LARGEST = 200_000_000


@dataclass
class RunRecord:
    files: dict[str, list[str]] = field(default_factory=dict)
    """The digests of each file that was written. The first release kept nothing else."""
    options: dict[str, str] = field(default_factory=dict)
    """The options that stay in force. A path is relative to the folder."""
    seen: dict[str, dict[str, str]] = field(default_factory=dict)
    """The fingerprint of each student's answers when they were last marked. The total's key is empty."""
    typed: dict[str, dict[str, dict[str, str]]] = field(default_factory=dict)
    """By student, question and score, the work that a typed mark was given for."""

    @staticmethod
    def read(folder: Path) -> "RunRecord":
        path = folder / RUN_RECORD
        if not os.path.exists(path):
            return RunRecord()
        try:
            stored = json.loads(read_bytes(path, _LARGEST))
            record = RunRecord(**{each.name: dict(stored.get(each.name, {})) for each in fields(RunRecord)})
            record.files = {name: list(found) for name, found in record.files.items() if _is_inside(name)}
        except (ValueError, TypeError, AttributeError):
            raise InputError(
                f"{path}: the record of the last run is damaged. Delete it, and give all options again"
            ) from None
        return record

    def write(self, folder: Path) -> None:
        write_file(folder / RUN_RECORD, json.dumps(asdict(self), indent=1, sort_keys=True))

    def students(self) -> set[str]:
        """All who were ever marked here."""
        sheets = (PurePosixPath(name) for name in self.files if name.startswith("feedback/"))
        return {*self.seen, *self.typed, *(sheet.stem for sheet in sheets)}

    def questions(self) -> set[str]:
        return {question for answers in self.seen.values() for question in answers} - {""}

    def with_work(self, mark: TypedMark) -> TypedMark:
        """The mark with its work. A new one that names no work was given for what the last run showed."""
        question = mark.question or ""
        known = self.typed.get(mark.student, {}).get(question, {}).get(str(mark.score))
        return replace(mark, work=mark.work or known or self.seen.get(mark.student, {}).get(question, ""))

    def note_work(self, scripts: Iterable[Script]) -> None:
        for script in scripts:
            answers = self.seen.setdefault(script.student.name, {})
            answers |= {question or "": work for question, work in script.work.items()}

    def note_marks(self, marks: Iterable[TypedMark], unstated: Iterable[TypedMark]) -> None:
        """Replace the last run's marks. `unstated` are those whose table does not say what their work is."""
        self.typed = {}
        for mark in marks:
            self.typed.setdefault(mark.student, {})[mark.question or ""] = {}
        for mark in unstated:
            self.typed[mark.student][mark.question or ""][str(mark.score)] = mark.work


def _is_inside(name: str) -> bool:
    return not PurePosixPath(name).is_absolute() and ".." not in PurePosixPath(name).parts
