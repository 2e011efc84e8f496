"""From a file to a `Transcript`: its passages, and its steps as terms in a given notation."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

from stepcheck.reading.latex.source.document import Boundary, Document, Formula, Item, Prose, Unread
from stepcheck.reading.latex.source.loading import read_document
from stepcheck.reading.prose.context import ProseContext
from stepcheck.reading.prose.contexts import contexts
from stepcheck.reading.transcript.line import WrittenLine
from stepcheck.reading.transcript.lines import LineReader
from stepcheck.reading.transcript.notation import Notation
from stepcheck.reading.transcript.words import is_argument
from stepcheck.span import Source, Span


@dataclass(frozen=True, eq=False)
class Passage:
    kind: Literal["heading", "words", "mathematics", "unread"]
    text: str
    """The title, the words, or why it is not read. Mathematics has none."""
    span: Span
    relations: int
    """How many relation signs it has."""
    item: Item = field(repr=False)

    @property
    def opens_part(self) -> bool:
        """Whether it is a heading, an exercise or an item, and not just the start of a solution."""
        return isinstance(self.item, Boundary) and self.item.kind not in ("proof", "end", "definition")


@dataclass(frozen=True, eq=False)
class Transcript:
    """A document, or some of its passages."""

    passages: tuple[Passage, ...]
    _document: Document
    _contexts: Mapping[Formula, ProseContext]

    @property
    def path(self) -> str:
        return self._document.path

    @property
    def sources(self) -> Mapping[tuple[str, int | None], Source]:
        """The text of the file and of those that it inputs, by path and notebook cell."""
        return self._document.sources

    @property
    def argues_in_words(self) -> bool:
        return is_argument(" ".join(passage.text for passage in self.passages if passage.kind == "words"))

    def only(self, passages: Iterable[Passage]) -> Transcript:
        return replace(self, passages=tuple(passages))

    def lines(self, notation: Notation, aliases: Mapping[str, str]) -> list[WrittenLine]:
        """The steps, chain by chain. `aliases` take the document's names to those of the notation."""
        return self._reader.lines(notation, aliases)

    @cached_property
    def _reader(self) -> LineReader:
        return LineReader(self._document, [passage.item for passage in self.passages], self._contexts)


def read_steps(path: Path, preambles: Sequence[Path] = (), root: Path | None = None) -> Transcript:
    r"""`preambles` hold macros. `\input` reads only inside `root`."""
    document = read_document(path, preambles, root)
    return Transcript(tuple(map(_passage, document.items)), document, contexts(document))


def _passage(item: Item) -> Passage:
    match item:
        case Boundary():
            return Passage("heading", item.title, item.span, 0, item)
        case Prose():
            return Passage("words", item.text, item.span, 0, item)
        case Unread():
            return Passage("unread", item.reason, item.span, 0, item)
    relations = sum(len(clause.chain.relations) for clause in item.clauses)
    return Passage("mathematics", "", item.span, relations, item)
