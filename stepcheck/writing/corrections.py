"""Corrected files go in; out comes a patch, or the files are replaced."""

import os
from collections.abc import Iterator, Sequence
from difflib import diff_bytes, unified_diff
from io import BytesIO

from stepcheck.errors import InputError
from stepcheck.files import document_limit, read_bytes, write_file
from stepcheck.results.document import CorrectedFile
from stepcheck.text import counted, plain
from stepcheck.writing.page import Paragraph, Together
from stepcheck.writing.render.terminal import show


def patch(file: CorrectedFile) -> bytes:
    """A unified diff for `git apply` or `patch -p1`. Neither reads UTF-16, so that is shown in UTF-8."""
    old, new = (
        BytesIO(data.decode(file.encoding).encode() if "16" in file.encoding else data).readlines()
        for data in (file.saved, file.corrected)
    )
    before, after = _names(file)
    lines = diff_bytes(unified_diff, old, new, before, after)
    return b"".join(
        line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines
    )


def _names(file: CorrectedFile) -> Iterator[bytes]:
    name = os.fsencode(file.path.as_posix())
    for side in (b"a/", b"b/"):
        # A tab tells `patch` where a name with spaces ends.
        yield (name if file.path.is_absolute() else side + name) + (b"\t" if b" " in name else b"")


def replace(file: CorrectedFile) -> None:
    """Overwrite the file atomically, through a symbolic link, keeping its permissions."""
    target = file.path.resolve()
    if read_bytes(target, document_limit(file.path)) != file.saved:
        raise InputError(f"{file.path}: not fixed, because it was changed while it was being checked")
    if not os.access(target, os.W_OK) or not target.stat().st_mode & 0o222:
        raise InputError(f"{file.path}: not fixed, because it is read-only")
    write_file(target, file.corrected, like=target)


def show_fixes(files: Sequence[CorrectedFile], are_made: bool) -> None:
    """List the fixes on standard error, since standard output holds the patch or the findings."""
    fixes = [fix for file in files for fix in file.fixes]
    lines = [Paragraph(f"{plain(fix.span)}: {fix.description}.") for fix in fixes]
    count = counted(len(fixes), "fix", "fixes")
    if not fixes:
        total = "No fix was found. One needs a proof, and no other change that fits as well."
    else:
        total = f"Made {count}, proved by a new check." if are_made else f"--fix would make {count}."
    show([Together([*lines, Paragraph(plain(total))])], err=True)
