"""`check --watch`: checking a document again when it is saved, or when a file that it reads is."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from stepcheck.results.document import FileResult

_PAUSE = 0.3

_Stamps = dict[Path, tuple[int, int] | None]


@dataclass(frozen=True)
class Round:
    """What to check now. It is made afresh after a change, since a folder or a setting may have changed."""

    documents: Sequence[Path]
    files_of: Callable[[Path], Iterable[Path]]
    check: Callable[[Sequence[Path]], Sequence[FileResult]]


def watch(
    folders: Callable[[], Iterable[Path]],
    prepare: Callable[[], Round | None],
    pause: Callable[[float], None] = time.sleep,
) -> Iterator[list[FileResult]]:
    """The results of all the documents, at first and after each change, for which the others are kept.

    `folders` gives the paths whose change may mean a new document. `prepare` gives None after an error.
    """
    known: dict[Path, tuple[_Stamps, FileResult]] = {}
    watched: _Stamps = {}
    while True:
        watched = _stamps([*watched, *folders()])
        if now := prepare():
            stale = [path for path in now.documents if path not in known or _has_changed(known[path][0])]
            # Stamped first, so that a file which is saved during the check is checked again.
            stamps = [_stamps(now.files_of(path)) for path in stale]
            is_same = not stale and list(known) == list(now.documents)
            known.update(zip(stale, zip(stamps, now.check(stale), strict=True), strict=True))
            known = {path: known[path] for path in now.documents}
            for each, _ in known.values():
                watched |= each
            if not is_same:
                yield [result for _, result in known.values()]
        else:
            known = {}  # so that the results come again, in place of the error
        while not _has_changed(watched):
            pause(_PAUSE)
        pause(_PAUSE)  # an editor may save in several steps


def _has_changed(stamps: _Stamps) -> bool:
    return _stamps(stamps) != stamps


def _stamps(paths: Iterable[Path]) -> _Stamps:
    return {path: _stamp(path) for path in paths}


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
