r"""A chapter's macros, found as its own build finds them: in its root file, or in its project's settings.

Nothing is run, and nothing outside the project's folder is read.
"""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from glob import glob
from pathlib import Path

from stepcheck.errors import InputError
from stepcheck.files import read_text
from stepcheck.reading.latex.source.definitions import DEFINERS
from stepcheck.reading.latex.source.expander import Expander
from stepcheck.reading.latex.source.formats import LATEX_SUFFIXES
from stepcheck.reading.latex.source.inputs import Inputs
from stepcheck.reading.latex.source.scanner import Scan
from stepcheck.reading.latex.source.settings import apply_settings, python_definitions
from stepcheck.reading.latex.source.tex import define
from stepcheck.span import Span

MAX_ROOTS_TRIED = 8

_SETTINGS = (
    "_config.yml",
    "_quarto.yml",
    "_quarto.yaml",
    "_metadata.yml",
    "_output.yml",
    "myst.yml",
    "mkdocs.yml",
)
_MARKS_A_PROJECT = ("stepcheck.toml", "_bookdown.yml", "_toc.yml", "latexmkrc", ".latexmkrc", *_SETTINGS)
_JEKYLL_FOLDERS = ("_includes", "_layouts")
_MAX_TEMPLATES = 40
_NAMED_ROOT = re.compile(
    r"^%+ *! *TEX +root *= *(.*\S)|^[ \t]*\\documentclass *\[([^]]+)\] *\{subfiles\}"
    r"|^%+ *TeX-master: *\"(.+)\"",
    re.IGNORECASE | re.MULTILINE,
)
_CLASS = re.compile(r"^[^%\n]*?\\documentclass(?![^\n]*\{subfiles\})", re.MULTILINE)
_BEGINS = re.compile(r"^[^%\n]*?\\begin\{document\}", re.MULTILINE)
_INPUTS = r"\\(?:input|include(?!graphics)|subfile|(?:sub)?import)"
_MAY_DEFINE = re.compile(
    rf"{_INPUTS}|\\(?:usepackage|RequirePackage|LoadClass|newtheorem|exclude)"
    rf"|\\(?:{'|'.join(name[1:] for name in DEFINERS)})\b"
)


def project_folder(document: Path) -> Path:
    """A document's repository, or else the nearest folder with a build's settings, or else its own."""
    folders = _folders_above(document)
    repositories = (folder for folder in folders if (folder / ".git").exists())
    builds = (folder for folder in folders if any((folder / name).is_file() for name in _MARKS_A_PROJECT))
    return next(repositories, None) or next(builds, document.absolute().parent.resolve())


def _folders_above(document: Path) -> list[Path]:
    """Nearest first. The home folder and the top of the disk are nobody's project."""
    folder = document.absolute().parent.resolve()
    return [each for each in (folder, *folder.parents[:-1]) if each != Path.home()]


def build_of(document: Path, text: str, folder: Path | None = None) -> Scan:
    """A scan with the macros in force where `document` begins. `folder` is the project's, if known."""
    inputs = Inputs(document, folder or project_folder(document))
    scan = Scan(inputs)
    if document.suffix.lower() not in LATEX_SUFFIXES:
        _apply_project_settings(document, inputs, scan)
    elif not _CLASS.search(text):
        return _from_root(document, text, inputs, may_widen=folder is None) or scan
    return scan


def _apply_project_settings(document: Path, inputs: Inputs, scan: Scan) -> None:
    """Outermost first, so that a nearer definition wins."""
    folders = [
        each for each in _folders_above(document) if inputs.folder and each.is_relative_to(inputs.folder)
    ]
    for folder in reversed(folders):
        here = Span(str(folder / "settings"), 1, 1, 1, 1)
        for name in (*_SETTINGS, "conf.py"):
            with suppress(InputError):
                if (folder / name).is_file() and (path := inputs.find(name, here, as_named=True)):
                    inputs.bases.append(_shown(folder / "docs" if name == "mkdocs.yml" else folder, document))
                    text = inputs.text_of(path, scan)
                    if name == "conf.py":
                        define(python_definitions(text), str(path), scan)
                    else:
                        apply_settings(text, here, scan)
        for name in _shared_files(folder, document):
            inputs.load(name, here, scan)


def _shared_files(folder: Path, document: Path) -> Iterator[str]:
    """Jekyll's templates are around every page, and bookdown puts its index before every chapter."""
    if (folder / "_config.yml").is_file():
        templates = sorted(path for name in _JEKYLL_FOLDERS for path in folder.glob(f"{name}/**/*.html"))
        yield from (str(path) for path in templates[:_MAX_TEMPLATES])
    if document.suffix.lower() == ".rmd" and any(
        (folder / name).is_file() for name in ("_bookdown.yml", "_output.yml")
    ):
        yield "index.Rmd"


def _from_root(document: Path, text: str, inputs: Inputs, *, may_widen: bool) -> Scan | None:
    """The root that the chapter names, or one that inputs it, or would but for a comment; or the only one."""
    assert inputs.folder is not None
    named = _NAMED_ROOT.search(text)
    name = next(filter(None, named.groups())) if named else ""
    declared = document.parent / (name if name.lower().endswith(LATEX_SUFFIXES) else f"{name}.tex")
    mention = re.compile(rf"{_INPUTS}[^\n]*[{{/ ]{re.escape(document.stem)}(?:\.tex)?\}}")
    # Without a repository, a root one or two folders up belongs to the project if it inputs the chapter.
    is_loose = may_widen and not (inputs.folder / ".git").exists()
    above = _folders_above(document)
    folders = [
        each for at, each in enumerate(above) if each.is_relative_to(inputs.folder) or (is_loose and at < 3)
    ]
    roots = dict(_roots([str(declared)] if name else [], folders))
    roots = roots or dict(_roots(_latex_files(folders), folders))
    fallback = None
    for root in sorted(roots, key=lambda root: not mention.search(roots[root]))[:MAX_ROOTS_TRIED]:
        is_inside = root.resolve().is_relative_to(inputs.folder)
        folder = inputs.folder if is_inside else root.resolve().parent
        scan, is_reached = _up_to(document, root, roots[root], folder)
        chapter = Inputs(document, folder)
        chapter.bases.insert(0, _shown(root.parent, document))
        if is_reached:
            return replace(scan, files=chapter)
        if fallback is None and (
            mention.search(roots[root]) or (is_inside and (root == declared or len(roots) == 1))
        ):
            fallback = replace(scan, files=chapter)
    return fallback


def _latex_files(folders: list[Path]) -> list[str]:
    return [
        os.path.join(folder, name) for folder in folders for name in sorted(glob("*.tex", root_dir=folder))
    ]


def _roots(names: list[str], folders: list[Path]) -> Iterator[tuple[Path, str]]:
    for name in names if folders else ():
        with suppress(OSError, ValueError):
            status = os.stat(name)
            text = _text_of_a_root(name, folders[-1], status.st_mtime_ns, status.st_size)
            if text and (len(names) == 1 or re.search(_INPUTS, text)):
                yield Path(name), text


@lru_cache(maxsize=8192)
def _text_of_a_root(name: str, project: Path, *version: int) -> str | None:
    """None if the file is no root. Each chapter of a folder asks this of every other, so it is kept."""
    with suppress(InputError):
        if (path := Path(name)).resolve().is_relative_to(project) and path.is_file():
            text = read_text(path)
            return text if _BEGINS.search(text) else None
    return None


class _Reached(Exception):
    pass


class _UpToChapter(Inputs):
    """Stops where the chapter is input, and passes over the files that define nothing."""

    def __init__(self, root: Path, folder: Path, chapter: Path) -> None:
        super().__init__(root, folder)
        self._chapter = chapter.resolve()

    def scan_file(self, path: Path, text: str, scan: Scan) -> None:
        if path.resolve() == self._chapter:
            raise _Reached
        if _MAY_DEFINE.search(text):
            super().scan_file(path, text, scan)


def _up_to(chapter: Path, root: Path, text: str, folder: Path) -> tuple[Scan, bool]:
    inputs = _UpToChapter(root, folder, chapter)
    quiet = Scan(inputs).for_macros()
    is_reached = False
    try:
        Inputs.scan_file(inputs, root, text, quiet)
    except _Reached:
        is_reached = True
    expander = Expander(quiet.expander.defined)
    opened = {root, *quiet.opened}
    scan = Scan(inputs, expander, opened=opened, theorems=quiet.theorems, excluded=quiet.excluded)
    return scan, is_reached


def _shown(folder: Path, document: Path) -> Path:
    """A folder as people would write it: relative, if the document's own name is."""
    return folder if document.is_absolute() else Path(os.path.relpath(folder))
