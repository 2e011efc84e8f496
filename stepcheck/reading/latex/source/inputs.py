r"""Following `\input` and `\usepackage`, inside the project's folder and nowhere else."""

from dataclasses import replace
from pathlib import Path

from stepcheck.errors import InputError
from stepcheck.files import MAX_FILE_BYTES, read_text
from stepcheck.reading.latex.source.document import Unread
from stepcheck.reading.latex.source.items import Items
from stepcheck.reading.latex.source.scanner import LatexScanner, Reading
from stepcheck.span import Source, Span

MAX_INPUT_DEPTH = 16
MAX_INPUTS = 1000

_PACKAGE_SUFFIXES = {r"\usepackage": ".sty", r"\RequirePackage": ".sty", r"\documentclass": ".cls"}
_TEX_SUFFIXES = (".tex", ".ltx", ".sty", ".cls", ".def", ".inc", ".tikz", ".pgf", ".txt")


def project_folder(document: Path) -> Path:
    """The repository that holds a document, or else the document's own folder."""
    folder = document.absolute().parent.resolve()
    for candidate in (folder, *folder.parents[:-1]):
        if candidate != Path.home() and (candidate / ".git").exists():
            return candidate
    return folder


class Inputs:
    """The files that one document pulls in. Without a `document` on disk there are none."""

    def __init__(self, document: Path | None = None, root: Path | None = None) -> None:
        self._document = document
        self._root = (root.resolve() if root else project_folder(document)) if document else None
        self._open = [document.resolve()] if document else []
        self._packages: set[Path] = set()
        self._count = 0
        self._size = 0

    def __call__(self, command: str, name: str, span: Span, reading: Reading) -> None:
        if suffix := _PACKAGE_SUFFIXES.get(command):
            for package in name.split(","):
                self._package(package.strip() + suffix, span, reading)
            return
        try:
            self._scan(self._find(name.strip('"'), span), reading)
        except InputError as error:
            reading.items.add(Unread(f"{command}{{{name[:80]}}} was not read: {error}", span))

    def _package(self, name: str, span: Span, reading: Reading) -> None:
        """Take the macros of a package that lies beside the document. Installed ones are not looked for."""
        try:
            path = self._find(name, span)
            if path.resolve() not in self._packages:
                self._packages.add(path.resolve())
                self._scan(path, replace(reading, items=Items()))
        except InputError:
            return

    def _find(self, name: str, span: Span) -> Path:
        if self._document is None or self._root is None:
            raise InputError("only a document that is read from a file can input another")
        file = name if name.lower().endswith(_TEX_SUFFIXES) else f"{name}.tex"
        candidates = [self._document.parent / file, Path(span.path).parent / file]
        try:
            inside = [path for path in candidates if path.resolve().is_relative_to(self._root)]
            found = next((path for path in inside if path.is_file()), None)
        except (OSError, ValueError, RuntimeError):
            raise InputError("there is no such file") from None
        if found is None:
            raise InputError("there is no such file" if inside else "it lies outside the project's folder")
        return found

    def _scan(self, path: Path, reading: Reading) -> None:
        if path.resolve() in self._open:
            raise InputError("the file includes itself")
        if len(self._open) > MAX_INPUT_DEPTH:
            raise InputError(f"files are nested more than the limit of {MAX_INPUT_DEPTH} deep")
        self._count += 1
        if self._count > MAX_INPUTS:
            raise InputError(f"more than the limit of {MAX_INPUTS:,} files are input")
        self._size += path.stat().st_size
        if self._size > MAX_FILE_BYTES:
            raise InputError(f"the files that are input pass the limit of {MAX_FILE_BYTES / 1e6:g} MB")
        source = Source(str(path), read_text(path))
        self._open.append(path.resolve())
        LatexScanner(source, reading).scan()
        self._open.pop()
