"""From a class's folder, or the zip that Canvas or Moodle exports, to a `Submission` for each student."""

import os
import re
import shutil
import unicodedata
import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from stepcheck.errors import InputError
from stepcheck.files import read_bytes
from stepcheck.grading.marks import SiteOwner, Student
from stepcheck.grading.submissions.archive import MAX_ATTACHMENT_BYTES, Unpacker, free_place
from stepcheck.grading.submissions.site_names import owners, read_site_name
from stepcheck.reading import SUFFIXES

MAX_FILES = 200
MAX_STUDENT_ZIP_BYTES = 200_000_000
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
_MACRO_FILES = (".sty", ".cls")
_NO_ANSWER = (*_TEX_SUPPORT, ".synctex.gz", ".toc")


@dataclass(frozen=True)
class SubmittedFile:
    name: str
    """The file's name as the student knows it."""
    path: Path
    root: Path | None = None
    """The folder from which it may input other files. A loose file has none."""
    refusal: str | None = None
    """Why it must not be opened."""
    original: Path | None = None
    """Where the instructor has it, unless that is in a zip."""
    packed_checksum: int | None = None
    """The CRC-32 from its zip, if it was not inflated and `path` is empty."""

    def checksum(self) -> int:
        """The CRC-32 of its content, whatever a document's line ends."""
        if self.packed_checksum is not None or self.refusal:
            return self.packed_checksum or 0
        try:
            content = read_bytes(self.path, MAX_ATTACHMENT_BYTES)
        except InputError:
            return os.path.getsize(self.path) if os.path.isfile(self.path) else 0
        is_text = self.path.suffix.lower() in SUFFIXES
        return zlib.crc32(content.replace(b"\r\n", b"\n") if is_text else content)


@dataclass(frozen=True)
class Submission:
    student: Student
    files: list[SubmittedFile] = field(default_factory=list)


class Intake:
    """Zips are unpacked under `scratch`. The instructor's `own` files and folders are no one's submission.

    With `for_a_person`, files that only a person can read are unpacked too.
    """

    def __init__(self, scratch: Path, own: Collection[Path] = (), for_a_person: bool = False) -> None:
        self._scratch = scratch
        self._own = {path.resolve() for path in own}
        self._unpacker = Unpacker(frozenset((*map(str.lower, SUFFIXES), *_TEX_SUPPORT, ".zip")), for_a_person)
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
        if len(entries) == 1 and entries[0].is_dir() and not read_site_name(entries[0].name):
            return self._students_in(entries[0], archive / entries[0].name)
        return self._students_in(folder, archive)

    def _students_in(self, folder: Path, shown: Path) -> list[Submission]:
        entries = self._entries(folder)
        if len(entries) == 1 and entries[0].name.lower() == "submissions.zip":
            return self._students_in_zip(entries[0])
        sources = {entry.stem: entry for entry in entries if entry.suffix.lower() == ".tex"}
        on_site = owners(_printable(entry.name) for entry in entries)
        found: dict[object, Submission] = {}
        homes: dict[SiteOwner | None, Path] = defaultdict(self._new_folder)
        for entry in entries:
            # A PDF beside the LaTeX of the same name is that student's compiled copy.
            main = sources.get(entry.stem, entry) if entry.suffix.lower() == ".pdf" else entry
            owner = on_site.get(_printable(main.name))
            name = owner.name if owner else _printable(main.name if main.is_dir() else main.stem)
            student = Student(name, _printable(str(shown / main.name)), owner)
            files = found.setdefault(owner or main, Submission(student)).files
            is_renamed = owner is not None and not entry.is_dir()
            files += self._under_own_name(entry, homes[owner]) if is_renamed else self._files_of(entry)
        for entry in sorted(folder.iterdir()):
            if entry.suffix.lower() in _MACRO_FILES and (named := read_site_name(_printable(entry.name))):
                self._under_own_name(entry, homes[named[0]])
        for home in homes.values():
            _add_first_names(home)
        return list(found.values())

    def _under_own_name(self, entry: Path, home: Path) -> list[SubmittedFile]:
        """A site prefixes each of a student's files. Back together in `home`, they can input one another."""
        _, name = read_site_name(_printable(entry.name)) or (None, entry.name)
        if _LITTER.fullmatch(name):
            return []
        file = self._submitted(entry, name or entry.name, home)
        if not file.refusal and entry.suffix.lower() in (*SUFFIXES, *_MACRO_FILES):
            with suppress(OSError):
                home.mkdir(parents=True, exist_ok=True)
                path = shutil.copyfile(entry, free_place(home, PurePosixPath(file.name)))
                file = replace(file, name=path.name, path=path)
        return self._with_zip_opened(file)

    def _entries(self, folder: Path) -> list[Path]:
        try:
            return [entry for entry in sorted(folder.iterdir()) if self._may_be_work(entry)]
        except OSError as error:
            raise InputError(f"{folder}: {(error.strerror or 'cannot be read').lower()}") from None

    def _may_be_work(self, path: Path) -> bool:
        if _LITTER.fullmatch(path.name) or Path(os.path.realpath(path)) in self._own:
            return False
        return os.path.isdir(path) or not path.name.lower().endswith(_NO_ANSWER)

    def _files_of(self, entry: Path) -> list[SubmittedFile]:
        if entry.is_dir() and not entry.is_symlink():
            files = list(self._files_under(entry))
        else:
            files = [self._submitted(entry, entry.name, None)]
        files = [each for file in files[: MAX_FILES + 1] for each in self._with_zip_opened(file)]
        if len(files) > MAX_FILES:
            return [
                SubmittedFile(_printable(entry.name), entry, refusal=f"it holds more than {MAX_FILES} files")
            ]
        return files

    def _files_under(self, root: Path) -> Iterator[SubmittedFile]:
        pending = [root]
        while pending:
            path = pending.pop()
            name = path.relative_to(root).as_posix()
            if not os.path.isdir(path) or os.path.islink(path):
                yield self._submitted(path, name, root)
                continue
            try:
                pending += reversed(self._entries(path))
            except InputError:
                yield SubmittedFile(_printable(name), path, refusal="the folder cannot be opened")

    def _submitted(self, path: Path, name: str, root: Path | None) -> SubmittedFile:
        refusal = self._unpacker.refused.get(path)
        if os.path.islink(path):
            refusal = "it is a link to another file"
        elif not os.path.isfile(path):
            refusal = "it is not an ordinary file"
        original = None if path.is_relative_to(self._scratch) else path
        return SubmittedFile(
            _printable(name), path, root, refusal, original, self._unpacker.left_empty.get(path)
        )

    def _with_zip_opened(self, file: SubmittedFile) -> list[SubmittedFile]:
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


def _add_first_names(home: Path) -> None:
    """Canvas calls a file that is handed in again macros-1.tex, but it is still input as macros."""
    for path in sorted(home.glob("*-[0-9]*"), reverse=True):
        if not (first := path.with_stem(re.sub(r"(?<=.)-\d+$", "", path.stem))).exists():
            shutil.copyfile(path, first)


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
            number = student.owner and student.owner.number
            name = f"{name} ({number})" if number else Path(student.path).name
            while name.casefold() in taken:
                name += "+"
            taken.add(name.casefold())
        named.append(replace(submission, student=replace(student, name=name)))
    return named
