"""A file or a text to a `Document`, whatever its format."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePath

from stepcheck.errors import InputError
from stepcheck.files import MAX_FILE_BYTES, document_limit, read_text
from stepcheck.reading.latex.source import SUFFIXES
from stepcheck.reading.latex.source.document import Document, GivenComment
from stepcheck.reading.latex.source.inputs import Inputs
from stepcheck.reading.latex.source.items import Items
from stepcheck.reading.latex.source.macros import Expander
from stepcheck.reading.latex.source.scanner import LatexScanner, Reading
from stepcheck.span import Source

_LATEX_SUFFIXES = (".tex", ".ltx", ".latex", ".rnw")
_LOOKS_LIKE_LATEX = re.compile(r"^[ \t]*+(?:%|\\(?:documentclass|begin\{document|section))", re.MULTILINE)


def read_document(path: Path, preambles: Sequence[Path] = (), root: Path | None = None) -> Document:
    r"""`\input` reads only inside `root`, which is the document's project folder unless it is given."""
    text = read_text(path, document_limit(path))
    reading = Reading(Expander(), Inputs(path, root))
    for preamble in preambles:
        _read_preamble(Source(str(preamble), read_text(preamble)), reading, Inputs(preamble, root))
    return _document(text, str(path), reading)


def parse_document(text: str, name: str | None = None, preamble: str = "") -> Document:
    """The ending of `name` says which format `text` has. Without one, the format is guessed."""
    reading = Reading(Expander(), Inputs())
    if preamble:
        _read_preamble(Source("<preamble>", preamble), reading, Inputs())
    return _document(_with_plain_newlines(text), name or "<text>", reading)


def _with_plain_newlines(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _read_preamble(source: Source, reading: Reading, inputs: Inputs) -> None:
    """A preamble gives macros and givens. Its formulas are not the document's."""
    apart = replace(reading, include=inputs, items=Items())
    LatexScanner(source, apart).scan()
    for item in apart.items.finish():
        if isinstance(item, GivenComment):
            reading.items.add(item)


def _document(text: str, path: str, reading: Reading) -> Document:
    suffix = PurePath(path).suffix.lower()
    sources = list(_cells(text, path)) if suffix == ".ipynb" else [Source(path, text)]
    if sum(len(source.text) for source in sources) > MAX_FILE_BYTES:
        raise InputError(f"{path}: its text is larger than the limit of {MAX_FILE_BYTES / 1e6:g} MB")
    if suffix in _LATEX_SUFFIXES or (suffix not in SUFFIXES and _LOOKS_LIKE_LATEX.search(text)):
        scanner = LatexScanner
    else:
        from stepcheck.reading.latex.source.markdown import MarkdownScanner  # its pattern is slow to compile

        scanner = MarkdownScanner
    for source in sources:
        scanner(source, reading).scan()
        if source.cell:
            reading.items.add_words("\n\n", source.span(len(source.text), len(source.text)))
    return Document(path, reading.items.finish(), reading.sources, reading.expander.macros)


def _cells(text: str, path: str) -> Iterator[Source]:
    """The Markdown cells of a notebook, and the code cells that hold LaTeX."""
    if not text.strip():
        return
    try:
        cells = [(cell["cell_type"], "".join(cell.get("source", ""))) for cell in json.loads(text)["cells"]]
    except json.JSONDecodeError as error:
        cause = error.msg.lower().removesuffix(" at").removesuffix(" starting")
        raise InputError(f"{path}:{error.lineno}: not a Jupyter notebook: {cause}") from None
    except (KeyError, TypeError, AttributeError, RecursionError, ValueError):
        raise InputError(f"{path}: not a Jupyter notebook of version 4: it has no list of cells") from None
    for number, (kind, source) in enumerate(cells, 1):
        if kind == "markdown" or source.startswith(("%%latex", "%%markdown")):
            yield Source(path, _with_plain_newlines(source), number)
