"""Documents as pytest's files, and their steps as its tests."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from stepcheck.errors import InputError
from stepcheck.reading.files import FileChecker
from stepcheck.reading.folders import documents_in
from stepcheck.reading.latex.source import SUFFIXES
from stepcheck.results.document import Step
from stepcheck.results.judgement import Verdict
from stepcheck.text import printable
from stepcheck.writing.findings import describe, summary
from stepcheck.writing.render.terminal import to_plain


class Documents:
    """The plug-in that `--stepcheck` turns on."""

    def __init__(self, config: pytest.Config) -> None:
        self._found: dict[Path, set[Path]] = {}
        try:
            self._checker = FileChecker(
                [Path(name) for name in config.getoption("stepcheck_given")],
                [Path(name) for name in config.getoption("stepcheck_preamble")],
            )
        except InputError as error:
            raise pytest.UsageError(printable(str(error))) from None

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> DocumentFile | None:
        if file_path.suffix.lower() not in SUFFIXES:
            return None
        is_named = parent.session.isinitpath
        folders = filter(is_named, file_path.parents)
        if is_named(file_path) or any(file_path in self._documents_in(folder) for folder in folders):
            return DocumentFile.from_parent(parent, path=file_path, checker=self._checker)
        return None

    def _documents_in(self, folder: Path) -> set[Path]:
        """The documents that `stepcheck check FOLDER` takes, so a chapter is tested only within its root."""
        if folder not in self._found:
            try:
                self._found[folder] = set(documents_in(folder, self._checker.configurations))
            except InputError as error:
                raise pytest.UsageError(printable(str(error))) from None
        return self._found[folder]


class DocumentFile(pytest.File):
    def __init__(self, *, checker: FileChecker, **node: Any) -> None:
        super().__init__(**node)
        self._checker = checker

    def collect(self) -> Iterator[pytest.Item]:
        here = Path.cwd()
        result = self._checker.check(
            self.path.relative_to(here) if self.path.is_relative_to(here) else self.path
        )
        if result.error is not None:
            yield NoSteps.from_parent(self, name="readable", why=printable(result.error))
        elif not result.steps and self.session.isinitpath(self.path):
            yield NoSteps.from_parent(self, name="has_steps", why=to_plain(summary(result)))
        seen: Counter[str] = Counter()
        for step in result.steps:
            span = step.span
            name = f"line_{span.line}" if span.cell is None else f"cell_{span.cell}_line_{span.line}"
            if span.path != result.path:
                name = f"{printable(Path(span.path).stem)}_{name}"
            seen[name] += 1
            yield StepTest.from_parent(self, name=name + f"_step_{seen[name]}" * (seen[name] > 1), step=step)


class NoSteps(pytest.Item):
    """A document that cannot be read, or was named and has nothing to check, must not pass in silence."""

    def __init__(self, *, why: str, **node: Any) -> None:
        super().__init__(**node)
        self._why = why

    def runtest(self) -> None:
        pytest.fail(self._why, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.name} of {self.path.name}"


class StepTest(pytest.Item):
    def __init__(self, *, step: Step, **node: Any) -> None:
        super().__init__(**node)
        self._step = step
        self.user_properties.append(("verdict", step.verdict.value))
        is_excused = step.verdict is Verdict.UNCHECKED and not self.config.getoption("stepcheck_strict")
        if is_excused or step.verdict is Verdict.ASSUMED:
            self.add_marker(pytest.mark.skip(reason=f"{step.verdict}: {to_plain(step.judgement.why)}"))

    def runtest(self) -> None:
        if self._step.verdict.is_wrong or self._step.verdict is Verdict.UNCHECKED:
            pytest.fail(describe(self._step), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return Path(self._step.span.path).absolute(), self._step.line - 1, f"{self.name} of {self.path.name}"
