"""Unpacking a zip within limits, and never outside the folder that is given for it."""

import lzma
import stat
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path, PurePosixPath

from stepcheck.errors import InputError
from stepcheck.files import document_limit, write_file

MAX_ENTRIES = 20_000
MAX_UNPACKED_BYTES = 1_000_000_000
MAX_ATTACHMENT_BYTES = 100_000_000
"""The limit for a file that is no document: a zip in the zip, a PDF or a picture."""
_UTF8_NAME = 0x800
_DAMAGED = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, OSError, EOFError, ValueError, RuntimeError)


class Unpacker:
    """One budget for a class's zip and all the zips in it. Files with these suffixes are inflated.

    With `for_a_person`, so are the others, as far as a second budget goes.
    """

    def __init__(self, suffixes: frozenset[str], for_a_person: bool = False) -> None:
        self.refused: dict[Path, str] = {}
        """The files that cannot be used, and why."""
        self.left_empty: dict[Path, int] = {}
        """The files that were not inflated, each with the CRC-32 of its content."""
        self._suffixes = suffixes
        self._room = MAX_UNPACKED_BYTES
        self._spare_room = MAX_UNPACKED_BYTES if for_a_person else 0

    def unpack(self, archive: Path, folder: Path, name: str, limit: int = MAX_UNPACKED_BYTES) -> None:
        try:
            with zipfile.ZipFile(archive) as opened:
                entries = [entry for entry in opened.infolist() if not entry.is_dir()]
                size = sum(entry.file_size for entry in entries if self._refusal(entry) is None)
                if len(entries) > MAX_ENTRIES:
                    raise InputError(f"{name}: holds more than the limit of {MAX_ENTRIES} files")
                if size > (limit := min(limit, self._room)):
                    raise InputError(f"{name}: unpacks to more than the limit of {limit / 1e6:g} MB")
                self._room -= size
                folder.mkdir(parents=True, exist_ok=True)
                for entry in entries:
                    self._extract(opened, entry, folder)
        except _DAMAGED:
            raise InputError(f"{name}: not a zip file, or a damaged one") from None

    def _refusal(self, entry: zipfile.ZipInfo) -> str | None:
        """Why the entry stays empty. A file that is never read, such as a PDF, needs no reason."""
        path = _written_path(entry)
        if path.is_absolute() or ".." in path.parts:
            return "its name points outside the zip"
        if stat.S_ISLNK(entry.external_attr >> 16):
            return "it is a link to another file"
        if path.suffix.lower() not in self._suffixes:
            return ""
        limit = MAX_ATTACHMENT_BYTES if path.suffix.lower() == ".zip" else document_limit(path)
        return f"it is larger than the limit of {limit / 1e6:g} MB" if entry.file_size > limit else None

    def _extract(self, opened: zipfile.ZipFile, entry: zipfile.ZipInfo, folder: Path) -> None:
        target = free_place(folder, _written_path(entry))
        refusal, content = self._refusal(entry), b""
        if refusal == "" and entry.file_size <= min(self._spare_room, MAX_ATTACHMENT_BYTES):
            self._spare_room -= entry.file_size
            refusal = None
        if refusal is None:
            try:
                with opened.open(entry) as file:
                    content = file.read(entry.file_size)
            except _DAMAGED:
                refusal = "it is damaged, or locked by a password"
        write_file(target, content)
        if refusal is not None:
            self.left_empty[target] = entry.CRC
        if refusal:
            self.refused[target] = refusal


def _written_path(entry: zipfile.ZipInfo) -> PurePosixPath:
    name = entry.filename
    if not entry.flag_bits & _UTF8_NAME:
        # Without the flag a name is taken for code page 437, but most programs write UTF-8 all the same.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return PurePosixPath(name.replace("\\", "/"))


def free_place(folder: Path, written: PurePosixPath) -> Path:
    """A new file in `folder`, named as nearly as can be like `written`. It never replaces another."""
    parts = [part for part in written.parts if part.strip("/.")] or ["file"]
    *parents, name = (part.replace(":", "_").encode()[-200:].decode(errors="ignore") for part in parts[:12])
    for parent in parents:
        folder /= parent
        while folder.is_file():
            folder = folder.with_name(f"{folder.name}_")
    target, copies = folder / name, 1
    while target.exists():
        copies += 1
        target = folder / f"{Path(name).stem} ({copies}){Path(name).suffix}"
    return target
