"""A document goes in; out come its files with every fix that a new check of the changed text bears out.

Each round mends the first wrong row of each chain, and checks the document again. A slip that was carried
down then shows in the next row, and is mended in the next round. If in the end a step that held no longer
does, the fixes that led to that are taken back.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from stepcheck.errors import InputError
from stepcheck.files import decode
from stepcheck.reading.checking import walk_document
from stepcheck.reading.fixing.rows import RowFix, fix_for
from stepcheck.reading.fixing.saved_files import SavedFile
from stepcheck.reading.fixing.splicing import Splice, overlap, spliced
from stepcheck.reading.given_file import GivenFile
from stepcheck.reading.latex.source.document import Document
from stepcheck.reading.steps.walking import Decided
from stepcheck.results.document import CorrectedFile, Fix
from stepcheck.results.judgement import Verdict

MAX_CHECKS = 100
"""How often one document may be checked again. The fixes that stand by then are kept."""
_MOST_SUSPECTS = 5

Read = Callable[[Mapping[Path, str]], Document]
"""Reads the document, with these texts in place of those on disk."""
SourceKey = tuple[str, int | None]


class StepKey(NamedTuple):
    """What tells a step in every version of the text, since a fix keeps the lines."""

    path: str
    cell: int | None
    line: int
    number: int  # among the steps of its line


class _AppliedFix(NamedTuple):
    step: StepKey
    origin: StepKey  # the wrong step from which the slip was carried to this one
    fix: Fix

    @property
    def lines(self) -> list[tuple[SourceKey, int]]:
        span = self.fix.span
        return [((span.path, span.cell), line) for line in range(span.line, span.end_line + 1)]


class _Version(NamedTuple):
    texts: Mapping[SourceKey, str]  # of the sources that differ from the saved ones
    document: Document
    steps: Mapping[StepKey, Decided]
    made: tuple[_AppliedFix, ...]

    def verdict(self, key: StepKey) -> Verdict | None:
        return self.steps[key].attempt.verdict if key in self.steps else None


def corrected_files(
    read: Read, given: Sequence[GivenFile], may_change: Callable[[Path], bool]
) -> list[CorrectedFile]:
    """The document's files that have a fix, corrected in memory. Nothing is written."""
    return _Rounds(read, given, may_change).run()


class _Rounds:
    def __init__(self, read: Read, given: Sequence[GivenFile], may_change: Callable[[Path], bool]) -> None:
        self._read, self._given, self._may_change = read, given, may_change
        self._saved: dict[str, SavedFile] = {}
        self._refused: set[StepKey] = set()
        self._checks = 0
        self._first = self._checked({}, ())

    def run(self) -> list[CorrectedFile]:
        version = sound = self._first
        while self._checks < MAX_CHECKS:
            if fixes := dict(self._fixes(version)):
                version = self._with_those_that_hold(version, fixes)
            elif version.made and (broken := self._broken(version)):
                version = self._without_what_broke(version, broken[0])
            else:
                break
            sound = sound if self._broken(version) else version
        return [
            CorrectedFile(Path(path), self._saved[path].data, data, self._saved[path].encoding, fixes)
            for path, data in self._contents(sound.texts).items()
            for fixes in [tuple(each.fix for each in sorted(sound.made) if each.step.path == path)]
        ]

    def _fixes(self, version: _Version) -> Iterator[tuple[StepKey, RowFix]]:
        broken = set(self._broken(version))
        failing = {step: key for key, step in version.steps.items() if key in broken or _is_wrong(step)}
        below = {step.above: step for step in version.steps.values() if step.link}
        taken: dict[SourceKey, list[Splice]] = {}
        changing: set[Decided] = set()
        for step, key in failing.items():
            above = set(step.all_above)
            if key in self._refused or above & changing or not self._may_change(Path(key.path)):
                continue
            if fix := fix_for(version.document, step, below.get(step), not above.isdisjoint(failing)):
                changing.add(step)
                others = taken.setdefault(key[:2], [])
                if not overlap([*others, *fix.splices]):
                    others += fix.splices
                    yield key, fix

    def _with_those_that_hold(self, version: _Version, fixes: Mapping[StepKey, RowFix]) -> _Version:
        """The next version, or this one again if a fix is refused."""
        texts, made, broken = dict(version.texts), list(version.made), self._broken(version)
        for source in {key[:2] for key in fixes}:
            changes = [each for key, fix in fixes.items() if key[:2] == source for each in fix.splices]
            texts[source] = spliced(version.document.sources[source].text, changes)
        for key, fix in fixes.items():
            made.append(
                _AppliedFix(key, self._suspects(version, key)[0] if key in broken else key, fix.record)
            )
        new = self._checked(texts, tuple(made))
        failed = {key for key in fixes if new.verdict(key) is not Verdict.PROVED}
        self._refused |= failed
        return version if failed else new

    def _broken(self, version: _Version) -> list[StepKey]:
        """The steps that held, at first or by a fix, and now do not."""
        held = [key for key, step in self._first.steps.items() if step.attempt.holds]
        fixed = [each.step for each in version.made if version.verdict(each.step) is not Verdict.PROVED]
        return [
            *fixed,
            *(key for key in held if not (key in version.steps and version.steps[key].attempt.holds)),
        ]

    def _suspects(self, version: _Version, broken: StepKey) -> list[StepKey]:
        """The wrong steps whose fixes may have broken one: in its own chain, then the nearest before."""
        order = {each: place for place, each in enumerate(self._first.steps)}
        above = set(version.steps[broken].all_above) if broken in version.steps else set()

        def remoteness(each: _AppliedFix) -> tuple[bool, bool, int]:
            distance = order.get(broken, 0) - order.get(each.step, 0)
            return version.steps.get(each.step) not in above, distance < 0, abs(distance)

        return list(dict.fromkeys(each.origin for each in sorted(version.made, key=remoteness)))

    def _without_what_broke(self, version: _Version, broken: StepKey) -> _Version:
        suspects = self._suspects(version, broken)
        for suspect in suspects[:_MOST_SUSPECTS]:
            if broken not in self._broken(lesser := self._without(version, {suspect})):
                self._refused.add(suspect)
                return lesser
        self._refused.add(suspects[0])
        return self._without(version, {suspects[0]})

    def _without(self, version: _Version, origins: set[StepKey]) -> _Version:
        """The lines of their fixes are put back. Another fix of such a line goes too, and is made again."""
        lines = {line for each in version.made if each.origin in origins for line in each.lines}
        if others := {each.origin for each in version.made if not lines.isdisjoint(each.lines)} - origins:
            return self._without(version, origins | others)
        texts = {}
        for source, text in version.texts.items():
            saved = self._first.document.sources[source].text
            pairs = enumerate(zip(saved.split("\n"), text.split("\n"), strict=True), 1)
            if (kept := "\n".join(old if (source, n) in lines else new for n, (old, new) in pairs)) != saved:
                texts[source] = kept
        return self._checked(texts, tuple(each for each in version.made if each.origin not in origins))

    def _checked(self, texts: Mapping[SourceKey, str], made: tuple[_AppliedFix, ...]) -> _Version:
        """The text is read from the very bytes that would be written."""
        self._checks += 1
        document = self._read(
            {Path(path): decode(data, path) for path, data in self._contents(texts).items()}
        )
        steps, on_line = {}, Counter[tuple[str, int | None, int]]()
        for step in walk_document(document, self._given).decided:
            line = step.span.path, step.span.cell, step.span.line
            on_line[line] += 1
            steps[StepKey(*line, on_line[line])] = step
        return _Version(texts, document, steps, made)

    def _contents(self, texts: Mapping[SourceKey, str]) -> dict[str, bytes]:
        contents = {}
        for path in sorted({path for path, _ in texts}):
            if path not in self._saved:
                self._saved[path] = self._as_first_read(path)
            cells = {cell: text for (name, cell), text in texts.items() if name == path}
            contents[path] = self._saved[path].with_texts(cells)
        return contents

    def _as_first_read(self, path: str) -> SavedFile:
        saved = SavedFile(Path(path))
        again = self._read({saved.path: decode(saved.data, path)}).sources
        if any(
            key not in again or again[key].text != each.text
            for key, each in self._first.document.sources.items()
        ):
            raise InputError(f"{path}: not fixed, because it was changed while it was being checked")
        return saved


def _is_wrong(step: Decided) -> bool:
    return step.attempt.verdict.is_wrong
