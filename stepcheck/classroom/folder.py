"""The output folder. A rerun replaces what the last one wrote, and keeps a copy of it if it was changed."""

import os
import re
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

from stepcheck.classroom.instructor import REVIEW
from stepcheck.classroom.links import relative_path
from stepcheck.classroom.run_record import RunRecord
from stepcheck.files import read_bytes
from stepcheck.writing.grading.exports import is_gradebook
from stepcheck.writing.ownership import LARGEST_OUTPUT, keep_copy, publish, require_replaceable

CLASS_PAGE = "class.html"
_LONGEST_NAME = 80


class OutputFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.record = RunRecord.read(path)
        self.kept: list[Path] = []
        """The copies of files that a person had changed."""

    def relative(self, path: Path) -> str:
        return relative_path(path, self.path)

    def absolute(self, relative: str) -> Path:
        return Path(os.path.normpath(self.path.resolve() / relative))

    def digest(self, name: str) -> str:
        """The digest of a file in the folder, or "" if there is no such file."""
        return _digest(self.path / name) if os.path.isfile(self.path / name) else ""

    def publish(self, draft: Path, carried: Mapping[str, str]) -> None:
        """Move in each file of the finished `draft`, and remove what is left from the last run.

        `carried` has the digests of files whose changes are in the draft, so that no copy of them is kept.
        """
        before = self.record.files
        files = {
            file.relative_to(draft).as_posix(): file for file in sorted(draft.rglob("*")) if file.is_file()
        }
        now = {name: _digest(file) for name, file in files.items()}
        changed = [
            name
            for name in files
            if self.digest(name) not in ("", now[name], carried.get(name), *before.get(name, ()))
        ]
        if not self._has_lost_its_record():
            require_replaceable(self.path / name for name in changed if name not in (REVIEW, *before))
        for name in changed:
            self.kept.append(keep_copy(self.path / name))
        # Until all are in, either version of a file is ours.
        self._save_record({name: [*before.get(name, ()), now.get(name, "")] for name in before | now})
        for name, file in files.items():
            publish({self.path / name: file.read_bytes()}, known=[self.path / name])
        for name in before.keys() - now.keys():
            self._remove(name, before[name])
        self._save_record({name: [digest] for name, digest in now.items()})

    def _has_lost_its_record(self) -> bool:
        """Whether it holds a gradebook but no record. The record is a hidden file, so a copy may lack it."""
        table = self.path / "gradebook.csv"
        return not self.record.files and table.is_file() and is_gradebook(read_bytes(table, LARGEST_OUTPUT))

    def _save_record(self, files: dict[str, list[str]]) -> None:
        self.record.files = files
        self.record.write(self.path)

    def _remove(self, name: str, digests: list[str]) -> None:
        file = self.path / name
        if file.is_file() and _digest(file) in digests:
            file.unlink()
            while (file := file.parent) != self.path and not any(file.iterdir()):
                file.rmdir()


def file_names(students: list[str]) -> dict[str, str]:
    """A name for each student's files, which any file system takes and no other student has."""
    names: dict[str, str] = {}
    taken: set[str] = set()
    for student in students:
        name = re.sub(r"[^\w ()+.,-]", "_", student).encode()[:_LONGEST_NAME].decode(errors="ignore")
        name = re.sub(r"^[ .-]|[ .]$|^$|^(?=(con|prn|aux|nul|com\d|lpt\d)$)", "_", name, flags=re.IGNORECASE)
        if name != student or name.casefold() in taken:
            name += f"-{sha256(student.encode()).hexdigest()[:6]}"
        taken.add(name.casefold())
        names[student] = name
    return names


def _digest(file: Path) -> str:
    return sha256(read_bytes(file, LARGEST_OUTPUT)).hexdigest()
