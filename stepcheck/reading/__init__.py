"""From LaTeX and Markdown to steps.

`check` gives each step of a document a verdict. `read_statement` reads statements under givens, and
`read_steps` reads a document's steps in the notation of those statements; neither judges anything.
Names are loaded when first used, so that the scanner can be imported without the judges.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from stepcheck.reading.checking import check
    from stepcheck.reading.latex.source import SUFFIXES
    from stepcheck.reading.transcript.document import Passage, Transcript, read_steps
    from stepcheck.reading.transcript.line import WrittenLine
    from stepcheck.reading.transcript.notation import Named, Notation
    from stepcheck.reading.transcript.statement import Statements, read_statement

__all__ = [
    "SUFFIXES",
    "Named",
    "Notation",
    "Passage",
    "Statements",
    "Transcript",
    "WrittenLine",
    "check",
    "read_statement",
    "read_steps",
]

_HOMES = {
    "check": "checking",
    "SUFFIXES": "latex.source",
    **dict.fromkeys(("Passage", "Transcript", "read_steps"), "transcript.document"),
    "WrittenLine": "transcript.line",
    **dict.fromkeys(("Named", "Notation"), "transcript.notation"),
    **dict.fromkeys(("Statements", "read_statement"), "transcript.statement"),
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
