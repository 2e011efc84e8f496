"""A document as the checker sees it: prose, formulas, givens and boundaries, in source order."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from stepcheck.reading.latex.source.macros import Macros
from stepcheck.reading.latex.syntax.tree import Clause
from stepcheck.span import Source, Span


@dataclass(frozen=True, slots=True)
class Prose:
    """The words between two other items, without markup. A blank line in `text` ends a paragraph."""

    text: str
    span: Span
    cites: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, eq=False)
class Formula:
    """Inline or displayed mathematics. Formulas that break one expression between them are joined."""

    clauses: tuple[Clause, ...]
    display: bool
    span: Span

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(label for clause in self.clauses for label in clause.labels))


@dataclass(frozen=True, slots=True)
class GivenComment:
    """A `given:` comment. One that stands inside a formula comes before that formula."""

    clauses: tuple[Clause, ...]
    text: str
    span: Span


BoundaryKind = Literal["heading", "theorem", "proof", "definition", "example", "exercise", "item", "end"]


@dataclass(frozen=True, slots=True)
class Boundary:
    """The start of a part, or the `end` of one or more. The first `depth` of the open parts stay open.

    Lemmas, propositions, corollaries and claims are of kind `theorem`; solutions are of kind `proof`;
    remarks are of kind `example`; problems and questions are of kind `exercise`. A part that the next one
    brings to its end has no `end` of its own.
    """

    kind: BoundaryKind
    title: str  # of an item, its label
    span: Span
    level: int = 0  # of a heading, 1 is the highest; of an item, how deep its list is
    name: str = ""  # finer than the kind, as `lemma` or `solution`; of an end, that of the outermost part
    depth: int = 0


@dataclass(frozen=True, slots=True)
class Unread:
    """Something that may hold mathematics and could not be read. It is to be shown as unchecked."""

    reason: str
    span: Span


Item = Prose | Formula | GivenComment | Boundary | Unread


@dataclass(frozen=True, slots=True)
class Document:
    """`items` include those of the files that it inputs. `macros` are those in force at its end."""

    path: str
    items: tuple[Item, ...]
    sources: Mapping[tuple[str, int | None], Source]  # by path and cell
    macros: Macros
    ignored: tuple[Span, ...] = ()  # what the `stepcheck: ignore` comments cover
    files: frozenset[Path] = frozenset()  # the others that were read for it

    def ignores(self, place: Span) -> bool:
        return any(each.shares_source(place) and each[1:3] <= place[1:3] < each[3:5] for each in self.ignored)

    def source(self, span: Span) -> Source:
        """The text that `span` points into: see `Source.line` and `Source.excerpt`."""
        return self.sources[span.path, span.cell]
