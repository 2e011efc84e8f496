"""The one way that an output reaches the user's folders: it replaces only a file that stepcheck wrote.

A report is known by a signature in its own bytes, so it is still known after a move or a checkout.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from stepcheck.errors import InputError
from stepcheck.files import read_bytes, write_file

LARGEST_OUTPUT = 1_000_000_000

# Every release has written these. A test holds each renderer, and the first release's files, to them.
_SIGNATURES = (
    rb"% Written by stepcheck\. Changes are lost",
    rb'<!DOCTYPE html>\s<html lang="en">\s<head>.*?</head>\s<body>\s<main class="stepcheck whole',
    # A compiled report names the digest of its source.
    rb"%PDF-.*/SourceMD5 \([0-9A-F]{32}\)",
    # A figure is Matplotlib's, in our font, with the producer and the date left out.
    rb"%PDF-1\.4\n%\xac\xdc(?=.*STIXGeneral).*obj\n<< >>\nendobj\nxref\n",
)


def publish(files: Mapping[Path, str | bytes], known: Collection[Path] = ()) -> None:
    """Write them all, or none if one would replace a user's file.

    `known` are files that have no room for a signature, and that the caller has a record of writing.
    """
    require_replaceable(path for path in files if path not in known)
    for path, content in files.items():
        write_file(path, content)


def require_replaceable(paths: Iterable[Path]) -> None:
    """Lets a command refuse before it does the work."""
    for path in paths:
        if not _is_replaceable(path):
            raise InputError(
                f"{path}: the report would replace this file, which stepcheck did not write. "
                "Move it, or write somewhere else"
            )


def _is_replaceable(path: Path) -> bool:
    try:
        if not path.is_file():
            return not path.exists()
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {(error.strerror or '').lower()}") from None
    content = read_bytes(path, LARGEST_OUTPUT).replace(b"\r\n", b"\n")
    return not content or any(re.match(signature, content, re.DOTALL) for signature in _SIGNATURES)
