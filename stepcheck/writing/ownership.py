"""Writes outputs safely: only a file that stepcheck wrote is ever replaced.

A report is known by a signature in its own bytes, so it is still known after a move or a checkout.
LaTeX and HTML also carry their own digest, so that one that a person has edited is kept as a copy.
"""

import os
import re
from collections.abc import Collection, Iterable, Mapping
from hashlib import sha256
from itertools import count
from pathlib import Path

import click

from stepcheck.errors import InputError
from stepcheck.files import read_bytes, write_file

LARGEST_OUTPUT = 1_000_000_000

# Every release has written these. A test holds each renderer, and the first release's files, to them.
_LATEX = rb"% Written by stepcheck\. [^\n]*\n"
_HTML = rb'<!DOCTYPE html>\s<html lang="en">\s<head>.*?</head>\s<body>\s<main class="stepcheck whole[^\n]*\n'
_DIGEST_LINES = {_LATEX: b"%% Digest: %s\n", _HTML: b"<!-- Digest: %s -->\n"}
_DIGEST_LINE = re.compile(rb"^(?:%|<!--) Digest: ([0-9a-f]{16})(?: -->)?\n", re.MULTILINE)
_SIGNATURES = (
    _LATEX,
    _HTML,
    # A compiled report names the digest of its source.
    rb"%PDF-.*/SourceMD5 \([0-9A-F]{32}\)",
    # A figure is Matplotlib's, in our font, with the producer and the date left out.
    rb"%PDF-1\.4\n%\xac\xdc(?=.*STIXGeneral).*obj\n<< >>\nendobj\nxref\n",
)


def publish(files: Mapping[Path, str | bytes], known: Collection[Path] = ()) -> None:
    """Write them all, or none if one would replace a user's file.

    `known` are files that the caller has its own record of writing, as for a table with no signature.
    """
    unknown = [path for path in files if path not in known]
    require_replaceable(unknown)
    copies = [keep_copy(path) for path in unknown if _is_edited(_content(path))]
    for path, content in files.items():
        write_file(path, _with_digest(content.encode()) if isinstance(content, str) else content)
    for copy in copies:
        click.echo(f"A report that you had changed is kept as {click.format_filename(copy)}", err=True)


def keep_copy(path: Path) -> Path:
    """Copy the file beside itself under a new name, and return that."""
    names = (path.with_name(f"{path.stem}.kept-{number}{path.suffix}") for number in count(1))
    copy = next(name for name in names if not name.exists())
    write_file(copy, read_bytes(path, LARGEST_OUTPUT))
    return copy


def require_replaceable(paths: Iterable[Path]) -> None:
    """Lets a command refuse before it does the work."""
    for path in paths:
        if not _is_replaceable(path):
            raise InputError(
                f"{path}: the report would replace this file, which stepcheck did not write. "
                "Move it, or write somewhere else"
            )


def _is_replaceable(path: Path) -> bool:
    if os.path.exists(path) and not os.path.isfile(path):
        return False
    content = _content(path)
    return not content or any(re.match(signature, content, re.DOTALL) for signature in _SIGNATURES)


def _content(path: Path) -> bytes:
    """Empty if there is no such file. A checkout on Windows changes the line ends."""
    return read_bytes(path, LARGEST_OUTPUT).replace(b"\r\n", b"\n") if os.path.isfile(path) else b""


def _with_digest(content: bytes) -> bytes:
    for signature, line in _DIGEST_LINES.items():
        if signed := re.match(signature, content, re.DOTALL):
            return signed[0] + line % _digest(content) + content[signed.end() :]
    return content


def _is_edited(content: bytes) -> bool:
    """The first release wrote no digest, so its files pass for unchanged."""
    stated = _DIGEST_LINE.search(content)
    return stated is not None and stated[1] != _digest(content.replace(stated[0], b"", 1))


def _digest(content: bytes) -> bytes:
    return sha256(content).hexdigest()[:16].encode()
