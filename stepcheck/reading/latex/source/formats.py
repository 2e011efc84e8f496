"""Which scanner reads a text, by the ending of its name; and the cells of a notebook."""

import json
import re
from collections.abc import Iterator
from pathlib import PurePath

from stepcheck.errors import InputError
from stepcheck.files import MAX_FILE_BYTES
from stepcheck.reading.latex.source import SUFFIXES
from stepcheck.reading.latex.source.scanner import Scan
from stepcheck.reading.latex.source.tex import LatexScanner
from stepcheck.span import Source

LATEX_SUFFIXES = (".tex", ".ltx", ".latex", ".rnw", ".sty", ".cls", ".def", ".inc", ".tikz", ".pgf")

_CONVERT = "convert it with `pandoc FILE -o notes.md`, and check that"
_REFUSED = {
    ".typ": ("Typst", _CONVERT),
    ".docx": ("Word", _CONVERT),
    ".doc": ("Word", f"save it as .docx, {_CONVERT}"),
    ".odt": ("OpenDocument", _CONVERT),
    ".rtf": ("Rich Text", f"save it as .docx, {_CONVERT}"),
    ".pdf": ("PDF", "check the LaTeX or Markdown that it was made from"),
    ".lyx": ("LyX", "export it as LaTeX, and check that"),
}
_LOOKS_LIKE_LATEX = re.compile(r"^[ \t]*+(?:%|\\(?:documentclass|begin\{document|section))", re.MULTILINE)
_LOOKS_LIKE_RESTRUCTURED = re.compile(r"^[ \t]*+\.\. math::|:math:`", re.MULTILINE)
_LOOKS_LIKE_NOTEBOOK = re.compile(r'\s*\{\s*"(?:cells|metadata|nbformat)"')
_LOOKS = {".rst": _LOOKS_LIKE_RESTRUCTURED, ".tex": _LOOKS_LIKE_LATEX}
_RAW_MATHEMATICS = re.compile(r"\A---\n|\$\$|\\(?:\[|begin\{|newcommand|def\\)")
_CELL_FORMATS = {"latex": ".tex", "tex": ".tex", "markdown": ".md", "restructuredtext": ".rst", "rst": ".rst"}


def refuse_other_formats(path: str) -> None:
    if refused := _REFUSED.get(PurePath(path).suffix.lower()):
        raise InputError(f"{path}: {refused[0]} files are not read: {refused[1]}")


def scan_text(text: str, path: str, scan: Scan) -> None:
    """Where the name does not say which format the text has, its look does."""
    suffix = PurePath(path).suffix.lower()
    if suffix == ".txt" and _LOOKS_LIKE_RESTRUCTURED.search(text):
        suffix = ".rst"
    elif suffix not in SUFFIXES and _LOOKS_LIKE_NOTEBOOK.match(text):
        suffix = ".ipynb"
    elif suffix not in SUFFIXES and suffix not in LATEX_SUFFIXES:
        suffix = next((form for form, look in _LOOKS.items() if look.search(text)), ".md")
    parts = list(_cells(text, path)) if suffix == ".ipynb" else [(Source(path, text), suffix)]
    if sum(len(source.text) for source, _ in parts) > MAX_FILE_BYTES:
        raise InputError(f"{path}: its text is larger than the limit of {MAX_FILE_BYTES / 1e6:g} MB")
    for source, form in parts:
        _scanner(form)(source, scan).run()
        if source.cell:
            scan.items.add_words("\n\n", source.span(len(source.text), len(source.text)))


def with_plain_newlines(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _scanner(suffix: str) -> type[LatexScanner]:
    """The others are loaded when they are needed, since their patterns are slow to compile."""
    if suffix in LATEX_SUFFIXES:
        return LatexScanner
    if suffix == ".rst":
        from stepcheck.reading.latex.source.restructured import RestructuredScanner

        return RestructuredScanner
    from stepcheck.reading.latex.source.markdown import MarkdownScanner

    return MarkdownScanner


def _cells(text: str, path: str) -> Iterator[tuple[Source, str]]:
    """The cells of a notebook that hold text, each with the ending that stands for its format."""
    if not text.strip():
        return
    try:
        cells = [("".join(cell.get("source", "")), cell) for cell in json.loads(text)["cells"]]
        forms = [
            _cell_format(source, cell["cell_type"], cell.get("metadata") or {}) for source, cell in cells
        ]
    except json.JSONDecodeError as error:
        cause = error.msg.lower().removesuffix(" at").removesuffix(" starting")
        raise InputError(f"{path}:{error.lineno}: not a Jupyter notebook: {cause}") from None
    except (KeyError, TypeError, AttributeError, RecursionError, ValueError):
        raise InputError(f"{path}: not a Jupyter notebook of version 4: it has no list of cells") from None
    for number, ((source, _), form) in enumerate(zip(cells, forms, strict=True), 1):
        if form:
            yield Source(path, with_plain_newlines(source), number), form


def _cell_format(source: str, kind: str, metadata: dict[str, str]) -> str | None:
    if kind == "markdown":
        return ".md"
    if kind != "raw":
        magic = re.match(r"%%(\w+)", source)
        return _CELL_FORMATS.get(magic[1]) if magic else None
    if declared := metadata.get("raw_mimetype") or metadata.get("format"):
        return _CELL_FORMATS.get(declared.rpartition("/")[2].lower())
    return ".md" if _RAW_MATHEMATICS.search(source) else None
