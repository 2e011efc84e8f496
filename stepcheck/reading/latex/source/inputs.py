r"""Following `\input`, `\usepackage` and their kin in other formats, inside the project's folder only."""

from collections.abc import Mapping
from pathlib import Path

from stepcheck.errors import InputError
from stepcheck.files import MAX_FILE_BYTES, read_text
from stepcheck.reading.latex.source import SUFFIXES
from stepcheck.reading.latex.source.document import Unread
from stepcheck.reading.latex.source.formats import LATEX_SUFFIXES, scan_text
from stepcheck.reading.latex.source.scanner import Scan
from stepcheck.reading.latex.source.settings import mathjax_definitions
from stepcheck.reading.latex.source.tex import LatexScanner, define
from stepcheck.span import Source, Span

MAX_INPUT_DEPTH = 16
MAX_INPUTS = 1000


class Inputs:
    """The files inside `folder` that one document pulls in. A text that is not on disk has none."""

    def __init__(self, document: Path | None = None, folder: Path | None = None) -> None:
        self.folder = folder.resolve() if folder else None
        self.bases = [document.parent] if document else []
        """The folders in which a name is looked for before that of the file that holds it."""
        self.unsaved: Mapping[Path, str] = {}
        """Texts that stand in for those on disk."""
        self._open = [document.resolve()] if document else []
        self._loaded: set[Path] = set()
        self._count = 0
        self._size = 0

    def include(self, name: str, span: Span, scan: Scan) -> None:
        """Read a file in the place where it is named."""
        try:
            self.read(self.find(name, span), scan)
        except InputError as error:
            scan.items.add(Unread(f"the file {name[:80]} was not read: {error}", span))

    def load(self, name: str, span: Span, scan: Scan) -> bool:
        """Take the macros of a package or a header, once. False if the project has no such file."""
        try:
            path = self.find(name, span, as_named=True)
            if path.resolve() not in self._loaded:
                self._loaded.add(path.resolve())
                self._load(path, scan.for_macros())
        except InputError:
            return False
        return True

    def _load(self, path: Path, scan: Scan) -> None:
        if path.suffix.lower() in (*SUFFIXES, *LATEX_SUFFIXES):
            self.read(path, scan)
        else:  # a piece of a web page
            text = self.text_of(path, scan)
            define(mathjax_definitions(text), str(path), scan)
            if path.suffix.lower() != ".js":
                define(text.replace("%", " "), str(path), scan)

    def find(self, name: str, span: Span, *, as_named: bool = False) -> Path:
        if self.folder is None:
            raise InputError("only a document that is read from a file can input another")
        is_whole = as_named or name.lower().endswith((*SUFFIXES, *LATEX_SUFFIXES))
        names = [name] if is_whole else [f"{name}.tex", name]
        holder = Path(span.path)
        is_latex = holder.suffix.lower() in LATEX_SUFFIXES
        bases = [*self.bases, holder.parent] if is_latex else [holder.parent, *self.bases]
        candidates = [base / each for each in names for base in bases]
        if not is_latex:  # for Quarto and Sphinx, a leading stroke is the top of the project
            candidates += [base / name[1:] for base in (*self.bases, self.folder) if name.startswith("/")]
        try:
            inside = [path for path in candidates if path.resolve().is_relative_to(self.folder)]
            is_outside = not inside or candidates[0] not in inside
            found = next((path for path in inside if path.is_file()), None)
        except (OSError, ValueError, RuntimeError):
            raise InputError("there is no such file") from None
        if found is None:
            raise InputError(
                "it lies outside the project's folder" if is_outside else "there is no such file"
            )
        return found

    def text_of(self, path: Path, scan: Scan) -> str:
        scan.opened.add(path)
        self._count += 1
        if self._count > MAX_INPUTS:
            raise InputError(f"more than the limit of {MAX_INPUTS:,} files are input")
        text = self.unsaved[path] if path in self.unsaved else read_text(path)
        self._size += len(text)
        if self._size > MAX_FILE_BYTES:
            raise InputError(f"the files that are input pass the limit of {MAX_FILE_BYTES / 1e6:g} MB")
        return text

    def read(self, path: Path, scan: Scan) -> None:
        if path.resolve() in self._open:
            raise InputError("the file includes itself")
        if len(self._open) > MAX_INPUT_DEPTH:
            raise InputError(f"files are nested more than the limit of {MAX_INPUT_DEPTH} deep")
        text = self.text_of(path, scan)
        self._open.append(path.resolve())
        try:
            self.scan_file(path, text, scan)
        finally:
            self._open.pop()

    def scan_file(self, path: Path, text: str, scan: Scan) -> None:
        if path.suffix.lower() in SUFFIXES and path.suffix.lower() != ".txt":
            scan_text(text, str(path), scan)
        else:
            LatexScanner(Source(str(path), text), scan).run()
