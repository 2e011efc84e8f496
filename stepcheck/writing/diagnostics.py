"""Findings for programs: one line each, for an editor (`concise`) or for GitHub Actions (`github`)."""

from collections.abc import Iterator, Sequence
from itertools import starmap

from stepcheck.results.document import FileResult, Step
from stepcheck.results.judgement import Verdict
from stepcheck.text import printable
from stepcheck.writing.findings import gist, show_errors, summaries, with_echoes
from stepcheck.writing.render.terminal import show, show_line, to_plain

_SIMULATED = "simulation"


def show_diagnostics(files: Sequence[FileResult], form: str, explain: bool = False) -> None:
    """The summary and the errors go to standard error, so that standard output holds only findings."""
    for line in {"concise": concise_lines, "github": github_lines}[form](files, explain):
        show_line(line)
    show_errors(files)
    show([summaries([file for file in files if file.error is None])], err=True)


def concise_lines(files: Sequence[FileResult], explain: bool = False) -> list[str]:
    """Lines such as `notes.tex:9:3: refuted: …`. With `explain`, unchecked steps are listed too."""
    return [
        f"{printable(str(step.guilty or step.span))}: {word}: {message}"
        for step, word, message in _reported(files, explain)
    ]


def github_lines(files: Sequence[FileResult], explain: bool = False) -> list[str]:
    """Workflow commands, which GitHub shows beside the lines of a pull request."""
    errors = [
        _command("error", file.error, file=file.path, title="stepcheck") for file in files if file.error
    ]
    return [*errors, *starmap(_annotation, _reported(files, explain))]


def _reported(files: Sequence[FileResult], explain: bool) -> Iterator[tuple[Step, str, str]]:
    """Each step to list, with its verdict and a message."""
    seen = set()
    for file in files:
        for step, _ in with_echoes(file.steps):
            is_shown = step.verdict.is_wrong or (explain and step.verdict is Verdict.UNCHECKED)
            if is_shown and step.span not in seen:
                seen.add(step.span)
                yield step, step.verdict, to_plain(gist(step))
        checks = file.simulation.checks if file.simulation else ()
        rejected = {check.span for check in checks if not check.passed}
        for step in file.steps:
            if step.span in rejected and not step.verdict.is_wrong:
                yield step, _SIMULATED, "a simulation disagrees with this step"


def _annotation(step: Step, word: str, message: str) -> str:
    span = step.guilty or step.span
    place: dict[str, object] = {"line": span.line}
    if span.cell is not None:  # the lines of a cell are not those of the file
        place, message = {}, f"Cell {span.cell}, line {span.line}: {message}"
    elif span.end_line == span.line:
        place |= {"col": span.column, "endColumn": max(span.end_column - 1, span.column)}
    else:
        place |= {"endLine": span.end_line}
    level = "error" if step.verdict.is_wrong or word == _SIMULATED else "notice"
    return _command(level, message, file=span.path, **place, title=f"stepcheck ({word})")


def _command(level: str, message: str, **properties: object) -> str:
    pairs = (
        f"{key}={_escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for key, value in properties.items()
    )
    return f"::{level} {','.join(pairs)}::{_escaped(message)}"


def _escaped(text: str) -> str:
    return printable(text).replace("%", "%25")
