"""Checking documents on disk, for the command line and for pytest."""

from collections.abc import Callable, Sequence
from pathlib import Path

from stepcheck.errors import InputError
from stepcheck.files import read_text
from stepcheck.reading.checking import check_document
from stepcheck.reading.given_file import read_given_file
from stepcheck.reading.latex.source.loading import read_document
from stepcheck.reading.latex.source.statements import parse_given_file
from stepcheck.results.document import FileResult


class FileChecker:
    """A given file or a preamble that cannot be used stops everything; a document only gets an error."""

    def __init__(self, givens: Sequence[Path] = (), preambles: Sequence[Path] = ()) -> None:
        self._givens = [read_given_file(path) for path in givens]
        self._preambles = preambles
        for file in self._givens:
            parse_given_file(file.text, file.path)
        for preamble in preambles:
            read_text(preamble)

    def check(self, path: Path, advance: Callable[[float], None] = lambda share: None) -> FileResult:
        """`advance` is told of each share of the file that is done. The shares add up to 1."""
        shown = 0.0

        def progress(done: int, total: int) -> None:
            nonlocal shown
            advance(done / total - shown)
            shown = done / total

        try:
            return check_document(read_document(path, self._preambles), self._givens, progress)
        except InputError as error:
            return FileResult(str(path), error=str(error))
        finally:
            progress(1, 1)
