"""The names that authors give to the parts of a document."""

import re

from stepcheck.reading.latex.source.document import BoundaryKind

_NAMES: dict[BoundaryKind, str] = {
    "theorem": "theorem lemma proposition corollary claim result fact property thm lem prop prp cor theo",
    "proof": "proof solution answer derivation soln sol pf",
    "definition": "definition assumption notation defn def dfn defi",
    "example": "example remark counterexample exm rem exmp",
    "exercise": "exercise problem question task exr prob homeworkproblem",
}
_KINDS = {name: kind for kind, names in _NAMES.items() for name in names.split()}
_FIRST_WORD = re.compile(r"[^A-Za-z]{0,12}([A-Za-z]+)")

RUN_IN_HEADING = (
    r"(?i:theorem|lemma|proposition|corollary|claim|proof|solution|answer|definition|example|remark|exercise"
    r"|problem|question)(?:[ ~]\(?[A-Z]?[\d.]{0,8}\d[a-z]?\)?)?(?: \([^()\n$]{1,80}\))?"
)
"""A pattern for the `Theorem 2 (Woodbury)` that opens a paragraph."""


def kind_of(name: str) -> BoundaryKind | None:
    """The kind of part that an environment's name or a heading announces."""
    match = _FIRST_WORD.match(name)
    return _KINDS.get(match[1].lower().removeprefix("my")) if match else None
