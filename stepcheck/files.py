"""Reading people's files, and writing ours so that an interruption leaves no half of one."""

import os
from pathlib import Path, PurePath

from stepcheck.errors import InputError

MAX_FILE_BYTES = 10_000_000
MAX_NOTEBOOK_BYTES = 100_000_000
"""A notebook's pictures count towards its size. Its text has the limit of any other document."""


def document_limit(name: PurePath) -> int:
    """In bytes, for a document of this name."""
    return MAX_NOTEBOOK_BYTES if name.suffix.lower() == ".ipynb" else MAX_FILE_BYTES


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{path}: {(error.strerror or 'cannot be read').lower()}") from None
    if len(data) > limit:
        raise InputError(f"{path}: larger than the limit of {limit / 1e6:g} MB")
    return data


def decode(data: bytes, name: str) -> str:
    """The text of a file called `name`, with plain newlines."""
    from charset_normalizer import from_bytes

    # A guess from the look of the text takes a lone − for Windows-1252. Shown one byte, it only decodes.
    encodings = ["utf_8", "utf_16", "cp1252"]
    best = from_bytes(data, cp_isolation=encodings, steps=1, chunk_size=1, threshold=100).best()
    if best is None or "\0" in str(best):
        raise InputError(f"{name}: a binary file, or text that is not in UTF-8, UTF-16 or Windows-1252")
    return str(best).replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    return decode(read_bytes(path, limit), str(path))


def write_file(path: Path, content: str | bytes, like: Path | None = None) -> None:
    """Replace `path` in one move, making its folder if need be. It gets the permissions of the file `like`.

    Outputs go through `writing.ownership`.
    """
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(content.encode() if isinstance(content, str) else content)
            if like:
                draft.chmod(like.stat().st_mode)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {(error.strerror or '').lower()}") from None
