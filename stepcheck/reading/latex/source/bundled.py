r"""The macros of common packages, from the files in `packages/`. Each has one definition to a line.

`common.sty` holds those that mean the same wherever they are defined, and is always in force.

>>> r"\comm" in package("physics"), package("tikz")
(True, {})
"""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from stepcheck.reading.latex.source.definitions import read_definition
from stepcheck.reading.latex.source.macros import Macro, Macros
from stepcheck.reading.latex.source.stream import Stream
from stepcheck.span import Source

_FOLDER = Path(__file__).with_name("packages")
_DEFINITION = re.compile(r"^(\\[A-Za-z]+)(\{?(\\[A-Za-z@]+).*)", re.MULTILINE)


class _Package(Macros):
    """A definition is read when it is first used: most never are."""

    def __init__(self, text: str) -> None:
        self._lines = {name: (definer, rest) for definer, rest, name in _DEFINITION.findall(text)}
        self._read: dict[str, Macro] = {}

    def __getitem__(self, name: str) -> Macro:
        if name not in self._read:
            definer, rest = self._lines[name]
            self._read |= read_definition(definer, Stream(Source("", rest)), self.get)
        return self._read[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._lines)

    def __len__(self) -> int:
        return len(self._lines)


@cache
def _files() -> dict[str, Path]:
    return {path.stem: path for path in _FOLDER.glob("*.sty")}


@cache
def package(name: str) -> Macros:
    return _Package(_files()[name].read_text(encoding="utf-8")) if name in _files() else {}
