"""The output folder. A rerun replaces what the last one wrote, and keeps what a person wrote or changed."""

import json
import re
from collections.abc import Collection, Mapping
from hashlib import sha256
from itertools import count
from pathlib import Path, PurePosixPath

from stepcheck.errors import InputError
from stepcheck.files import read_bytes, write_file

LEDGER = ".stepcheck-grade.json"
"""The digest of each file that the last run wrote."""
_LONGEST_NAME = 80
_LARGEST_FILE = 1_000_000_000


class OutputFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.kept: list[Path] = []
        """The copies of files that a person had changed."""

    def publish(self, draft: Path, carried: Collection[str] = ()) -> None:
        """Move in each file of the finished `draft`, and remove what is left from the last run.

        The changes to the files in `carried` are in the draft, so no copy of those is kept.
        """
        before = self._ledger()
        files = {
            file.relative_to(draft).as_posix(): file for file in sorted(draft.rglob("*")) if file.is_file()
        }
        now = {name: _digest(file) for name, file in files.items()}
        for name in sorted(files.keys() - carried):
            target = self.path / name
            if target.is_file() and _digest(target) not in (now[name], *before.get(name, ())):
                self._keep(target)
        # Until all are in, either version of a file is ours.
        self._record({name: [*before.get(name, ()), now.get(name, "")] for name in before | now})
        for name, file in files.items():
            write_file(self.path / name, file.read_bytes())
        for name in before.keys() - now.keys():
            self._remove(name, before[name])
        self._record({name: [digest] for name, digest in now.items()})

    def _ledger(self) -> dict[str, list[str]]:
        try:
            files = json.loads(read_bytes(self.path / LEDGER))["files"]
            return {name: list(digests) for name, digests in files.items() if _is_inside(name)}
        except (InputError, ValueError, KeyError, TypeError, AttributeError):
            return {}

    def _record(self, files: Mapping[str, list[str]]) -> None:
        write_file(self.path / LEDGER, json.dumps({"files": files}, indent=1))

    def _keep(self, file: Path) -> None:
        names = (file.with_name(f"{file.stem}.kept-{number}{file.suffix}") for number in count(1))
        copy = next(name for name in names if not name.exists())
        write_file(copy, read_bytes(file, _LARGEST_FILE))
        self.kept.append(copy)

    def _remove(self, name: str, digests: list[str]) -> None:
        file = self.path / name
        if file.is_file() and _digest(file) in digests:
            file.unlink()
            if file.parent != self.path and not any(file.parent.iterdir()):
                file.parent.rmdir()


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
    return sha256(read_bytes(file, _LARGEST_FILE)).hexdigest()


def _is_inside(name: str) -> bool:
    return not PurePosixPath(name).is_absolute() and ".." not in PurePosixPath(name).parts
