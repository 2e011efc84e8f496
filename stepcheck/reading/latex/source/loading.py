"""A file or a text to a `Document`, whatever its format.

>>> [type(item).__name__ for item in parse_document("# Sums\\n$a + a = 2a$", "notes.md").items]
['Boundary', 'Prose', 'Formula']
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from stepcheck.files import document_limit, read_text
from stepcheck.reading.latex.source.document import Document
from stepcheck.reading.latex.source.formats import refuse_other_formats, scan_text, with_plain_newlines
from stepcheck.reading.latex.source.ignoring import ignored_spans
from stepcheck.reading.latex.source.inputs import Inputs
from stepcheck.reading.latex.source.project import build_of, project_folder
from stepcheck.reading.latex.source.scanner import Scan
from stepcheck.reading.latex.source.tex import LatexScanner
from stepcheck.span import Source


def read_document(
    path: Path,
    preambles: Sequence[Path] = (),
    root: Path | None = None,
    text: str | None = None,
    unsaved: Mapping[Path, str] = {},
) -> Document:
    """Other files are read only inside `root`, which is the document's project folder unless it is given.

    `text` stands in for the file's own, as when an editor has not saved it yet, and `unsaved` for
    those of the files that it pulls in.
    """
    refuse_other_formats(str(path))
    if text is None:
        text = read_text(path, document_limit(path))
    scan = build_of(path, text, root)
    scan.files.unsaved = unsaved
    for preamble in preambles:
        inputs = Inputs(preamble, root or project_folder(preamble))
        _read_preamble(Source(str(preamble), read_text(preamble)), scan, inputs)
    return _document(text, str(path), scan)


def parse_document(text: str, name: str | None = None, preamble: str = "") -> Document:
    """The ending of `name` says which format `text` has. Without one, the format is guessed."""
    refuse_other_formats(name or "")
    scan = Scan(Inputs())
    if preamble:
        _read_preamble(Source("<preamble>", preamble), scan, Inputs())
    return _document(with_plain_newlines(text), name or "<text>", scan)


def included_files(path: Path, text: str) -> set[Path]:
    """The files whose text a document pulls in."""
    scan = Scan(Inputs(path, project_folder(path))).for_macros()
    scan_text(text, str(path), scan)
    return {Path(name).resolve() for name, _ in scan.sources} - {path.resolve()}


def _read_preamble(source: Source, scan: Scan, inputs: Inputs) -> None:
    """A preamble gives macros and givens. Its formulas are not the document's."""
    apart = replace(scan.for_macros(), files=inputs, sources=scan.sources)
    LatexScanner(source, apart).run()
    for given in apart.items.finish():
        scan.items.add(given)


def _document(text: str, path: str, scan: Scan) -> Document:
    scan_text(text, path, scan)
    items = scan.items.finish()
    return Document(
        path,
        items,
        scan.sources,
        scan.expander.defined,
        ignored_spans(scan.ignores, items, scan.sources),
        frozenset(scan.opened),
    )
