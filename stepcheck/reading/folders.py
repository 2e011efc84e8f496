"""The documents in a folder: those that an author wrote, each of them once."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from stepcheck.errors import InputError
from stepcheck.files import document_limit, read_text
from stepcheck.reading.configuration import FILE_NAME, Configurations
from stepcheck.reading.latex.source import SUFFIXES
from stepcheck.reading.latex.source.loading import included_files

_NOT_WRITTEN = re.compile(r"\..*|_(?:build|book|site|freeze|extensions)|node_modules|renv|site-packages")
_SOURCES_OF_OUTPUT = (".rmd", ".qmd", ".rnw")
_MAY_INCLUDE = re.compile(
    r"\\(?:input|include\b|subfile|(?:sub)?import|SweaveInput)|[{<.] *include\b|\bchild\b"
)
_OUR_REPORT = "% Written by stepcheck."
_PANDOC_LATEX = "% Options for packages loaded elsewhere"


def documents_in(folder: Path, configurations: Configurations) -> list[Path]:
    """In the order of their names. A file that another one inputs is checked there, in its context."""
    included: dict[Path, set[Path]] = {}
    for path in _candidates(folder, configurations):
        try:
            text = read_text(path, document_limit(path))
        except InputError:
            if path.suffix.lower() != ".txt":  # which is then data
                included[path] = set()
            continue
        if not _is_generated(path, text):
            included[path] = set()
            with suppress(InputError):
                included[path] = included_files(path, text) if _MAY_INCLUDE.search(text) else set()
    covered: set[Path] = set()
    kept = set()
    for path in sorted(included, key=lambda path: -len(included[path])):
        if path.resolve() not in covered:
            kept.add(path)
            covered |= included[path]
    return [path for path in included if path in kept]


def watched_paths(named: Iterable[Path]) -> Iterator[Path]:
    """These, with the folders and the settings whose change may mean that there are other documents."""
    for path in named:
        yield path
        yield from (folder / FILE_NAME for folder in path.absolute().parents)
        for top, folders, _ in os.walk(path):
            folders[:] = [name for name in folders if _is_written(Path(top, name))]
            yield from (Path(top), Path(top, FILE_NAME))


def _candidates(folder: Path, configurations: Configurations) -> Iterator[Path]:
    for top, folders, names in os.walk(folder):
        here = Path(top)
        configuration = configurations.of(here / "document")
        folders[:] = sorted(
            name for name in folders if _is_written(here / name) and not configuration.excludes(here / name)
        )
        paths = [here / name for name in sorted(names) if not name.startswith(".")]
        built = {path.stem for path in paths if path.suffix.lower() in _SOURCES_OF_OUTPUT}
        settings = {path.resolve() for path in (*configuration.preambles, *configuration.givens)}
        for path in paths:
            suffix = path.suffix.lower()
            is_output = suffix in (".md", ".tex") and path.stem in built
            is_wanted = suffix in SUFFIXES and not is_output and not configuration.excludes(path)
            if is_wanted and path.is_file() and path.resolve() not in settings:
                yield path


def _is_generated(path: Path, text: str) -> bool:
    """Our own report, or the LaTeX that Quarto or bookdown made of the chapters beside it."""
    if text.startswith(_PANDOC_LATEX):
        return any(other.suffix.lower() in _SOURCES_OF_OUTPUT for other in path.parent.iterdir())
    return text.startswith(_OUR_REPORT)


def _is_written(folder: Path) -> bool:
    """Not hidden, not a build's output, and not installed software."""
    return not _NOT_WRITTEN.fullmatch(folder.name) and not os.path.exists(folder / "pyvenv.cfg")
