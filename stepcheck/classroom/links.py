"""Addresses by which the class's page leads to each student's files and feedback."""

import os
import shutil
from pathlib import Path, PurePosixPath
from urllib.parse import quote

from stepcheck.grading.submissions.archive import free_place
from stepcheck.grading.submissions.intake import Submission, SubmittedFile
from stepcheck.reading import SUFFIXES
from stepcheck.writing.grading.overview import Links

# A browser shows or downloads these. It might run any other, such as a student's HTML or SVG.
_PASSIVE = (*SUFFIXES, ".pdf", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".heic", ".tiff", ".docx", ".odt")


def links_to_work(submission: Submission, name: str, draft: Path, out: Path) -> Links:
    """`name` is that of the student's feedback. What cannot be opened where it lies is copied to `draft`."""
    files = [(file.name, _address(file, draft / "work" / name, draft, out)) for file in submission.files]
    return [*files, ("feedback", quote(f"feedback/{name}.html"))]


def relative_path(path: Path, folder: Path) -> str:
    """The path from `folder`, with forward slashes. On another drive it stays absolute."""
    path, folder = path.resolve(), folder.resolve()
    return Path(os.path.relpath(path, folder) if path.drive == folder.drive else path).as_posix()


def _address(file: SubmittedFile, home: Path, draft: Path, out: Path) -> str | None:
    is_passive = file.path.suffix.lower() in _PASSIVE
    if file.packed_checksum is not None or os.path.islink(file.path) or not os.path.isfile(file.path):
        return None
    if file.original and is_passive:
        way = relative_path(file.original, out)
        return Path(way).as_uri() if Path(way).is_absolute() else quote(os.fsencode(way))
    copy = free_place(home, PurePosixPath(file.name + ".txt" * (not is_passive)))
    try:
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file.path, copy)
    except OSError:
        return None
    return quote(copy.relative_to(draft).as_posix())
