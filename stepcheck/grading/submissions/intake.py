"""Whose files are whose: loose files, a folder for each student, or the zip that Canvas or Moodle exports."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from stepcheck.errors import InputError
from stepcheck.grading.marks import Student
from stepcheck.grading.submissions.archive import Unpacker
from stepcheck.reading import SUFFIXES

MAX_FILES = 200
MAX_STUDENT_ZIP_BYTES = 50_000_000
_CANVAS = re.compile(r"([^\W_A-Z]+)_(?:LATE_|late_)?([1-9]\d*)_(?:[1-9]\d*_.|(?:text|link)\.html$)")
_MOODLE = re.compile(r"(.+?)_(\d+)_assignsubmission_")
_LITTER = re.compile(r"\..*|__MACOSX|Thumbs\.db|desktop\.ini|.*~", re.IGNORECASE | re.DOTALL)
# What TeX needs or leaves behind. None of it is a student's answer.
_TEX_SUPPORT = (
    ".aux",
    ".bbl",
    ".bib",
    ".blg",
    ".bst",
    ".cls",
    ".fdb_latexmk",
    ".fls",
    ".log",
    ".out",
    ".sty",
)
_NO_ANSWER = (*_TEX_SUPPORT, ".synctex.gz", ".toc")


@dataclass(frozen=True)
class HandedIn:
    name: str
    """As the student knows it."""
    path: Path
    root: Path | None = None
    """The folder from which it may input other files. A loose file has none."""
    refusal: str | None = None
    """Why it must not be opened."""


@dataclass(frozen=True)
class Submission:
    student: Student
    files: list[HandedIn] = field(default_factory=list)


class Intake:
    """Zips are unpacked under `scratch`. The instructor's `own` files and folders are no one's submission."""

    def __init__(self, scratch: Path, own: Collection[Path] = ()) -> None:
        self._scratch = scratch
        self._own = {path.resolve() for path in own}
        self._unpacker = Unpacker(frozenset((*map(str.lower, SUFFIXES), *_TEX_SUPPORT, ".zip")))
        self._unpacked = 0

    def whole_class(self, source: Path) -> list[Submission]:
        _require(source)
        if source.is_dir():
            found = self._students_in(source, source)
        elif _is_zip(source):
            found = self._students_in_zip(source)
        else:
            return [self.one_student(source)]
        if not found:
            raise InputError(f"{source}: holds no submission")
        return _named_apart(found)

    def one_student(self, source: Path) -> Submission:
        _require(source)
        place = source.resolve()
        return Submission(Student(_printable(place.stem), _printable(str(source))), self._files_of(place))

    def _students_in_zip(self, archive: Path) -> list[Submission]:
        folder = self._new_folder()
        self._unpacker.unpack(archive, folder, str(archive))
        entries = self._entries(folder)
        # Zipping a class's folder by hand puts that folder on top.
        if len(entries) == 1 and entries[0].is_dir() and not _site_identity(entries[0].name):
            return self._students_in(entries[0], archive / entries[0].name)
        return self._students_in(folder, archive)

    def _students_in(self, folder: Path, shown: Path) -> list[Submission]:
        entries = self._entries(folder)
        if len(entries) == 1 and entries[0].name.lower() == "submissions.zip":
            return self._students_in_zip(entries[0])
        sources = {entry.stem: entry for entry in entries if entry.suffix.lower() == ".tex"}
        found: dict[object, Submission] = {}
        for entry in entries:
            # A PDF beside the LaTeX of the same name is that student's compiled copy.
            main = sources.get(entry.stem, entry) if entry.suffix.lower() == ".pdf" else entry
            identity = _site_identity(main.name)
            name, site_id = identity or (main.name if main.is_dir() else main.stem, None)
            student = Student(_printable(name), _printable(str(shown / main.name)), site_id)
            found.setdefault(identity or main, Submission(student)).files.extend(self._files_of(entry))
        return list(found.values())

    def _entries(self, folder: Path) -> list[Path]:
        try:
            return [entry for entry in sorted(folder.iterdir()) if self._may_be_work(entry)]
        except OSError as error:
            raise InputError(f"{folder}: {(error.strerror or 'cannot be read').lower()}") from None

    def _may_be_work(self, path: Path) -> bool:
        if _LITTER.fullmatch(path.name) or Path(os.path.realpath(path)) in self._own:
            return False
        return os.path.isdir(path) or not path.name.lower().endswith(_NO_ANSWER)

    def _files_of(self, entry: Path) -> list[HandedIn]:
        if entry.is_dir() and not entry.is_symlink():
            files = list(self._files_under(entry))
        else:
            files = [self._handed_in(entry, entry.name, None)]
        files = [each for file in files[: MAX_FILES + 1] for each in self._with_zip_opened(file)]
        if len(files) > MAX_FILES:
            return [HandedIn(_printable(entry.name), entry, refusal=f"it holds more than {MAX_FILES} files")]
        return files

    def _files_under(self, root: Path) -> Iterator[HandedIn]:
        pending = [root]
        while pending:
            path = pending.pop()
            name = path.relative_to(root).as_posix()
            if not os.path.isdir(path) or os.path.islink(path):
                yield self._handed_in(path, name, root)
                continue
            try:
                pending += reversed(self._entries(path))
            except InputError:
                yield HandedIn(_printable(name), path, refusal="the folder cannot be opened")

    def _handed_in(self, path: Path, name: str, root: Path | None) -> HandedIn:
        refusal = self._unpacker.refused.get(path)
        if os.path.islink(path):
            refusal = "it is a link to another file"
        elif not os.path.isfile(path):
            refusal = "it is not an ordinary file"
        return HandedIn(_printable(name), path, root, refusal)

    def _with_zip_opened(self, file: HandedIn) -> list[HandedIn]:
        if file.refusal or not _is_zip(file.path):
            return [file]
        folder = self._new_folder()
        try:
            self._unpacker.unpack(file.path, folder, "the zip", MAX_STUDENT_ZIP_BYTES)
        except InputError as error:
            return [replace(file, refusal=str(error).removeprefix("the zip: "))]
        return list(self._files_under(folder))

    def _new_folder(self) -> Path:
        self._unpacked += 1
        return self._scratch / str(self._unpacked)


def _require(source: Path) -> None:
    if not source.exists():
        raise InputError(f"{source}: no such file or folder")


def _is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


def _site_identity(name: str) -> tuple[str, str] | None:
    """The student's name and number, if a course site named this file."""
    match = _MOODLE.match(name) or _CANVAS.match(name)
    return (match[1], match[2]) if match else None


def _printable(name: str) -> str:
    return "".join(c if c.isprintable() else "\ufffd" for c in unicodedata.normalize("NFC", name))


def _named_apart(submissions: list[Submission]) -> list[Submission]:
    """Namesakes are told apart by their site's number, or else by their file's whole name."""
    counts = Counter(submission.student.name.casefold() for submission in submissions)
    taken = {name for name, count in counts.items() if count == 1}
    named = []
    for submission in submissions:
        student, name = submission.student, submission.student.name
        if counts[name.casefold()] > 1:
            name = f"{name} ({student.site_id})" if student.site_id else Path(student.path).name
            while name.casefold() in taken:
                name += "+"
            taken.add(name.casefold())
        named.append(replace(submission, student=replace(student, name=name)))
    return named
