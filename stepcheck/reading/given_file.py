"""The text of a file of givens. It is parsed anew for each document, with that document's macros."""

from dataclasses import dataclass
from pathlib import Path

from stepcheck.files import read_text


@dataclass(frozen=True)
class GivenFile:
    text: str
    path: str = "<given>"


def read_given_file(path: Path) -> GivenFile:
    return GivenFile(read_text(path), str(path))
