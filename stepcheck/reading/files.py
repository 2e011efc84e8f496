"""Checking documents on disk, for the command line and for pytest."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from stepcheck import cache
from stepcheck.errors import InputError
from stepcheck.files import MAX_NOTEBOOK_BYTES, read_bytes, read_text
from stepcheck.reading.checking import check_document
from stepcheck.reading.configuration import Configurations
from stepcheck.reading.given_file import GivenFile, read_given_file
from stepcheck.reading.latex.source.document import Document
from stepcheck.reading.latex.source.loading import read_document
from stepcheck.reading.latex.source.statements import parse_given_file
from stepcheck.results.document import CorrectedFile, FileResult


class FileChecker:
    """A given file or a preamble that cannot be used stops everything; a document only gets an error.

    Those that are named here come after those of `stepcheck.toml`. `texts` stand in for files on disk.
    Unless it `advises`, no suggestion is looked for.
    """

    def __init__(
        self,
        givens: Sequence[Path] = (),
        preambles: Sequence[Path] = (),
        texts: Mapping[Path, str] = {},
        advises: bool = True,
    ) -> None:
        self.configurations = Configurations()
        self._givens = [read_given_file(path) for path in givens]
        self._preambles = preambles
        self._texts, self._advises = texts, advises
        for file in self._givens:
            parse_given_file(file.text, file.path)
        for preamble in preambles:
            read_text(preamble)

    def files_of(self, path: Path) -> set[Path]:
        """All the files that the result for a document depends on."""
        configuration = self.configurations.of(path)
        files = {path, *self._preambles, *(Path(file.path) for file in self._givens)}
        with suppress(InputError):
            files |= self._document(path).files
        return files | {*configuration.files, *configuration.preambles, *configuration.givens}

    def _document(self, path: Path, unsaved: Mapping[Path, str] = {}) -> Document:
        preambles = [*self.configurations.of(path).preambles, *self._preambles]
        return read_document(path, preambles, text=unsaved.get(path, self._texts.get(path)), unsaved=unsaved)

    def _givens_of(self, path: Path) -> list[GivenFile]:
        return [*map(read_given_file, self.configurations.of(path).givens), *self._givens]

    def _without_excluded(self, result: FileResult, path: Path) -> FileResult:
        """A file that is excluded still lends its macros and its notation to the one that inputs it."""
        inputs = {step.span.path for step in result.steps} - {result.path}
        excluded = set(filter(lambda name: self.configurations.of(path).excludes(Path(name)), inputs))
        return replace(result, steps=tuple(step for step in result.steps if step.span.path not in excluded))

    def corrections(self, path: Path) -> list[CorrectedFile]:
        """Those of a document and of the files that it inputs. One that cannot be read has none."""
        from stepcheck.reading.fixing.rounds import corrected_files

        try:
            self._document(path)
        except InputError:
            return []
        is_excluded = self.configurations.of(path).excludes
        read = partial(self._document, path)
        with cache.opened(path):
            return corrected_files(
                read, self._givens_of(path), lambda file: file == path or not is_excluded(file)
            )

    def check(self, path: Path, advance: Callable[[float], None] = lambda share: None) -> FileResult:
        """`advance` is told of each share of the file that is done. The shares add up to 1."""
        shown = 0.0

        def progress(done: int, total: int) -> None:
            nonlocal shown
            advance(done / total - shown)
            shown = done / total

        try:
            document, givens = self._document(path), self._givens_of(path)
            with cache.opened(path):
                result = cache.recalled(
                    lambda: (_contents(document), *givens, self._advises),
                    lambda: check_document(document, givens, progress, self._advises),
                )
            return self._without_excluded(result, path)
        except InputError as error:
            return FileResult(str(path), error=str(error))
        finally:
            progress(1, 1)


def _contents(document: Document) -> tuple[object, ...]:
    """All that was read for a document: its texts, the files that gave it macros, and what they came to."""
    texts = tuple((key, source.text) for key, source in document.sources.items())
    files = sorted(document.files)
    return document.path, texts, repr(document.items), *((str(file), _as_text(file)) for file in files)


def _as_text(path: Path) -> str:
    try:
        return read_bytes(path, MAX_NOTEBOOK_BYTES).decode("latin-1")
    except InputError as error:
        return str(error)
