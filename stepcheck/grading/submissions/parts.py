"""A student's files as documents, and the part of each that is headed as the answer to a question."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from stepcheck.errors import InputError
from stepcheck.grading.doubts import Decision, Doubt
from stepcheck.grading.marks import at_line
from stepcheck.grading.submissions.intake import SubmittedFile
from stepcheck.reading import SUFFIXES, Passage, Transcript, read_steps
from stepcheck.text import plain

_PICTURE = re.compile(r"^[^%\n]*\\include(?:graphics|pdf)\b|!\[[^\]\n]{0,200}\][(\[]|<img\b", re.MULTILINE)
_NUMBERED = re.compile(r"(?:(?:question|problem|exercise|task|part|answer|solution|to|q) ?)*(\d+)(?: |$)")
_RUN_IN = re.compile(r"(?:^|\n\n)\W{0,4}((?:q|question|problem|exercise) ?\d+[a-z]?)\b", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class DocumentPart:
    name: str
    """The file's name as the student knows it."""
    transcript: Transcript

    @property
    def passages(self) -> tuple[Passage, ...]:
        return self.transcript.passages

    def only(self, passages: Iterable[Passage]) -> "DocumentPart":
        return DocumentPart(self.name, self.transcript.only(passages))

    def unread(self) -> Iterator[Doubt]:
        """What may be an answer, but is not mathematics that is read."""
        for item in self.passages:
            if item.kind == "unread":
                yield Doubt(
                    Decision.UNREAD, f"Something {at_line(item.span)} is left out: {plain(item.text)}."
                )
            elif item.kind == "words" and re.search("[=≤≥∝]", item.text):
                yield Doubt(
                    Decision.UNREAD,
                    f"The text {at_line(item.span)} has mathematics that is not marked as such.",
                )
        if any(_PICTURE.search(source.text) for source in self.transcript.sources.values()):
            yield Doubt(Decision.UNREAD, f"{plain(self.name)} has a picture, which is not read.")


def open_files(
    files: Sequence[SubmittedFile], preambles: Sequence[Path]
) -> tuple[list[DocumentPart], list[str]]:
    """Each document that no other inputs, and why a person must open the other files."""
    parts, doubts = [], []
    sources = {Path(file.name).stem for file in files if file.path.suffix.lower() in SUFFIXES}
    for file in files:
        suffix = file.path.suffix.lower()
        if file.refusal:
            doubts.append(f"{file.name} is not read: {file.refusal}.")
        elif suffix in SUFFIXES:
            try:
                # A file is the only thing inside itself, so a loose one can input nothing.
                transcript = read_steps(file.path, preambles, root=file.root or file.path)
            except InputError as error:
                doubts.append(f"{str(error).replace(str(file.path), file.name)}.")
            else:
                parts.append(DocumentPart(file.name, transcript))
        elif suffix not in (".pdf", ".html") or Path(file.name).stem not in sources:
            doubts.append(f"{file.name} is not read: only LaTeX, Markdown and notebooks are.")
    inputs = {
        Path(path) for part in parts for path, _ in part.transcript.sources if path != part.transcript.path
    }
    parts = [part for part in parts if Path(part.transcript.path) not in inputs] or parts[:1]
    if not doubts and not any(part.passages for part in parts):
        doubts.append("The submission is empty.")
    return parts, [plain(doubt) for doubt in doubts]


def headed(whole: DocumentPart, names: Sequence[str]) -> dict[str, DocumentPart]:
    """The part under each question's heading, by its name. Each starts with what precedes all headings."""
    opening: list[Passage] = []
    sections: dict[str, list[Passage]] = {}
    current = opening
    for item in whole.passages:
        if (name := _question_headed(item, names)) is not None:
            current = sections.setdefault(name, [])
        current.append(item)
    return {name: whole.only((*opening, *items)) for name, items in sections.items()}


def _question_headed(item: Passage, names: Sequence[str]) -> str | None:
    if item.kind == "heading":
        title = _words(item.text)
    elif item.kind == "words" and (run_in := _RUN_IN.findall(item.text)):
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
