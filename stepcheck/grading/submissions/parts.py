"""A student's files as documents, and the part of each that is headed as the answer to a question."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from stepcheck.errors import InputError
from stepcheck.grading.marks import at_line
from stepcheck.grading.notation.lines import Transcript
from stepcheck.grading.submissions.intake import HandedIn
from stepcheck.reading.latex.source import SUFFIXES
from stepcheck.reading.latex.source.document import Boundary, Document, Formula, Item, Prose, Unread
from stepcheck.reading.latex.source.loading import read_document
from stepcheck.reading.prose.context import Context
from stepcheck.reading.prose.contexts import contexts

_PICTURE = re.compile(r"^[^%\n]*\\include(?:graphics|pdf)\b|!\[[^\]\n]{0,200}\][(\[]|<img\b", re.MULTILINE)
_NUMBERED = re.compile(r"(?:(?:question|problem|exercise|task|part|answer|solution|to|q) ?)*(\d+)(?: |$)")
_RUN_IN = re.compile(r"(?:^|\n\n)\W{0,4}((?:q|question|problem|exercise) ?\d+[a-z]?)\b", re.IGNORECASE)
_REASON = re.compile(r"\b(so|since|because|hence|thus|therefore|which|follows)\b", re.IGNORECASE)
_WORDS_OF_A_REASON = 8
_WORDS_OF_AN_ARGUMENT = 60


@dataclass(frozen=True, eq=False)
class Part:
    name: str
    """Of the file, as the student knows it."""
    document: Document
    contexts: Mapping[Formula, Context]
    items: tuple[Item, ...]

    @cached_property
    def transcript(self) -> Transcript:
        return Transcript(self.document, self.items, self.contexts)

    def unread(self) -> Iterator[str]:
        """What may be an answer, but is not mathematics that is read."""
        prose = " ".join(item.text for item in self.items if isinstance(item, Prose))
        for item in self.items:
            if isinstance(item, Unread):
                yield f"Something {at_line(item.span)} is left out: {_plain(item.reason)}."
            elif isinstance(item, Prose) and re.search("[=≤≥∝]", item.text):
                yield f"The text {at_line(item.span)} has mathematics that is not marked as such."
        if any(_PICTURE.search(source.text) for source in self.document.sources.values()):
            yield f"{_plain(self.name)} has a picture, which is not read."
        is_argument = len(prose.split()) > (
            _WORDS_OF_A_REASON if _REASON.search(prose) else _WORDS_OF_AN_ARGUMENT
        )
        if is_argument and not any(_has_relation(item) for item in self.items):
            yield "The answer is in words, which are not marked."


def open_files(files: Sequence[HandedIn]) -> tuple[list[Part], list[str]]:
    """Each document that no other inputs, and why a person must open the other files."""
    parts, doubts = [], []
    sources = {file.path.stem for file in files if file.path.suffix.lower() in SUFFIXES}
    for file in files:
        suffix = file.path.suffix.lower()
        if file.refusal:
            doubts.append(f"{file.name} is not read: {file.refusal}.")
        elif suffix in SUFFIXES:
            try:
                # A file is the only thing inside itself, so a loose one can input nothing.
                document = read_document(file.path, root=file.root or file.path)
            except InputError as error:
                doubts.append(f"{str(error).replace(str(file.path), file.name)}.")
            else:
                parts.append(Part(file.name, document, contexts(document), document.items))
        elif suffix not in (".pdf", ".html") or file.path.stem not in sources:
            doubts.append(f"{file.name} is not read: only LaTeX, Markdown and notebooks are.")
    inputs = {Path(path) for part in parts for path, _ in part.document.sources if path != part.document.path}
    parts = [part for part in parts if Path(part.document.path) not in inputs] or parts[:1]
    if not doubts and not any(part.items for part in parts):
        doubts.append("The submission is empty.")
    return parts, [_plain(doubt) for doubt in doubts]


def headed(whole: Part, names: Sequence[str]) -> dict[str, Part]:
    """By the name of the question. Each part starts with what stands before the first heading."""
    opening: list[Item] = []
    sections: dict[str, list[Item]] = {}
    current = opening
    for item in whole.items:
        if (name := _question_headed(item, names)) is not None:
            current = sections.setdefault(name, [])
        current.append(item)
    return {name: replace(whole, items=(*opening, *items)) for name, items in sections.items()}


def _question_headed(item: Item, names: Sequence[str]) -> str | None:
    if isinstance(item, Boundary):
        title = _words(item.title)
    elif isinstance(item, Prose) and (run_in := _RUN_IN.findall(item.text)):
        title = _words(run_in[-1])
    else:
        return None
    if named := [name for name in names if re.search(rf"(^| ){_words(name)}( |$)", title) and _words(name)]:
        return max(named, key=len)
    if (number := _NUMBERED.match(title)) is None:
        return None
    numbers = [(found := _NUMBERED.match(_words(name))) and found[1] for name in names]
    if not any(numbers):
        numbers = [str(place + 1) for place in range(len(names))]
    return names[numbers.index(number[1])] if numbers.count(number[1]) == 1 else None


def _words(title: str) -> str:
    return " ".join(re.findall(r"[^\W\d_]+|\d+", title.casefold()))


def _has_relation(item: Item) -> bool:
    return isinstance(item, Formula) and any(clause.chain.relations for clause in item.clauses)


def _plain(text: str) -> str:
    return text.replace("$", r"\$")
