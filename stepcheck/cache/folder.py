"""The cache on disk: one file for each document, which holds a checksum and then JSON."""

import os
import sys
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from pathlib import Path

import flint

import stepcheck
from stepcheck.errors import InputError
from stepcheck.files import read_bytes, write_file

MAX_BYTES = 100_000_000
"""In the whole folder. The files that were used longest ago go first."""
MAX_FILE_BYTES = 20_000_000
_SUFFIX = ".verdicts"

Entries = dict[str, str]
"""Each key's value as JSON, which is parsed only if it is asked for. The least wanted are last."""


def load(document: Path) -> Entries:
    """Empty if the file is missing or damaged, or if other code wrote it."""
    with suppress(InputError, OSError, ValueError, RuntimeError):
        file = _file_of(document)
        checksum, _, body = read_bytes(file, MAX_FILE_BYTES).partition(b"\n")
        if checksum == _checksum(body):
            with suppress(OSError):
                file.touch()
            return dict(line.split(" ", 1) for line in body.decode().splitlines())
    return {}


def save(document: Path, entries: Entries) -> None:
    lines, room = [], MAX_FILE_BYTES - len(_checksum(b"")) - 1
    for line in (f"{key} {value}\n".encode() for key, value in entries.items()):
        if len(line) <= room:
            lines.append(line)
            room -= len(line)
    body = b"".join(lines)
    with suppress(InputError, OSError, RuntimeError):
        file = _file_of(document)
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # it quotes the user's documents
        write_file(file, _checksum(body) + b"\n" + body)
        _trim(file.parent)


def _file_of(document: Path) -> Path:
    from platformdirs import user_cache_path

    folder = Path(os.environ.get("STEPCHECK_CACHE_DIR") or user_cache_path("stepcheck", appauthor=False))
    return folder / (blake2b(os.fsencode(document.absolute()), digest_size=16).hexdigest() + _SUFFIX)


def _trim(folder: Path) -> None:
    """Drafts that a killed run left behind count too. No other file is touched."""
    files = [(each.stat(), each) for each in folder.glob(f"*{_SUFFIX}*")]
    total = 0
    for status, file in sorted(files, key=lambda each: -each[0].st_mtime):
        total += status.st_size
        if total > MAX_BYTES:
            file.unlink(missing_ok=True)


def _checksum(body: bytes) -> bytes:
    return blake2b(body, digest_size=16, key=code_digest()).hexdigest().encode()


@cache
def code_digest() -> bytes:
    """Of every file of stepcheck, and of the versions of what it computes with."""
    digest = blake2b(repr((sys.version, flint.__version__)).encode())
    for folder, folders, names in os.walk(stepcheck.__path__[0]):
        folders[:] = sorted(set(folders) - {"__pycache__"})
        for name in sorted(names):
            data = Path(folder, name).read_bytes()
            digest.update(f"{name} {len(data)}\n".encode() + data)
    return digest.digest()
