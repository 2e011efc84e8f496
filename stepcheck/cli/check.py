"""`stepcheck check`."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from stepcheck.cli.conventions import format_option, worst_status
from stepcheck.errors import InputError
from stepcheck.files import read_text

if TYPE_CHECKING:
    from stepcheck.results.document import FileResult

_FILE = click.Path(path_type=Path, readable=False)
_FILES_FOR_A_WORKER = 2


@click.command("check")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=_FILE)
@click.option(
    "--given", "givens", metavar="FILE", multiple=True, type=_FILE, help="Statements to assume, one a line."
)
@click.option(
    "--preamble",
    "preambles",
    metavar="FILE",
    multiple=True,
    type=_FILE,
    help="LaTeX that defines the documents' macros.",
)
@click.option(
    "--explain", is_flag=True, help="Show every step: how it was read, and the givens that it used."
)
@click.option(
    "--suggest-givens", is_flag=True, help="Print a starting file for --given, in place of the findings."
)
@click.option("--report", metavar="OUT", type=_FILE, help="Write an annotated report: .tex, .html or .pdf.")
@format_option
def command(
    files: tuple[Path, ...],
    givens: tuple[Path, ...],
    preambles: tuple[Path, ...],
    explain: bool,
    suggest_givens: bool,
    report: Path | None,
    form: str,
) -> None:
    """Check the mathematics of LaTeX and Markdown documents, and say which line is wrong.

    Reads .tex, .md, .txt, .Rmd, .qmd and .ipynb files. Nothing in them is run.

    \b
    Exit status:
      0  every step is proved, supported or assumed
      1  a step is refuted or ill-formed
      2  a bad call, or a file that cannot be read
      3  nothing is wrong, but a step is unchecked or none was found
    """
    if suggest_givens and (form == "json" or len(files) > 1):
        raise click.UsageError("--suggest-givens writes the given file of one document, as text.")
    if report:
        _require_safe(report, [*files, *givens, *preambles])
    paths = list(dict.fromkeys(files))
    done: dict[Path, FileResult] = {}
    try:
        done.update(_checked(paths, givens, preambles))
    except KeyboardInterrupt:
        _show([done.get(path) or _unread(path, "interrupted") for path in paths], form, explain, False)
        raise
    results = [done[path] for path in paths]
    try:
        for path in filter(_is_empty, files):
            click.echo(f"{click.format_filename(path)}: the file is empty.", err=True)
        _show(results, form, explain, suggest_givens)
    finally:
        # A closed pipe must not cost the report.
        if report and any(result.error is None for result in results):
            from stepcheck.writing.annotated import annotated_page
            from stepcheck.writing.output import save

            save(annotated_page(results), report)
            click.echo(f"Wrote {click.format_filename(report)}", err=True)
    sys.exit(worst_status(map(_status, results)))


def _require_safe(report: Path, inputs: Sequence[Path]) -> None:
    """A report replaces an earlier report, and never a document."""
    from stepcheck.writing.output import require_report

    if report.resolve() in [path.resolve() for path in inputs]:
        raise InputError(
            f"{report}: the report would replace a file that is being read; give it another name"
        )
    require_report(report)


def _is_empty(path: Path) -> bool:
    with suppress(InputError, OSError):
        return path.is_file() and not read_text(path, limit=1000).strip()
    return False


def _checked(
    files: Sequence[Path], givens: Sequence[Path], preambles: Sequence[Path]
) -> Iterator[tuple[Path, FileResult]]:
    """In the order in which they finish."""
    from stepcheck.reading.files import FileChecker
    from stepcheck.workers import WorkerDied, cores, run_each
    from stepcheck.writing.progress import progress

    checker = FileChecker(givens, preambles)
    workers = min(cores(), len(files) // _FILES_FOR_A_WORKER)
    with progress("Checking", len(files)) as advance:
        if workers < 2:
            yield from ((path, checker.check(path, advance)) for path in files)
            return
        for number, result in run_each(checker.check, files, workers):
            if isinstance(result, WorkerDied):
                result = _unread(files[number], str(result))
            if isinstance(result, Exception):
                raise result
            yield files[number], result
            advance(1)


def _unread(path: Path, cause: str) -> FileResult:
    from stepcheck.results.document import FileResult

    return FileResult(str(path), error=f"{path}: not checked: {cause}")


def _show(results: Sequence[FileResult], form: str, explain: bool, suggest_givens: bool) -> None:
    if form == "json":
        from stepcheck.writing.records import check_record, print_json

        print_json(check_record(results))
    elif suggest_givens and results[0].error is None:
        from stepcheck.writing.given_file import suggested_givens

        click.echo(suggested_givens(results[0]).encode(), nl=False)
    else:
        from stepcheck.writing.findings import show_findings

        show_findings(results, explain)


def _status(result: FileResult) -> int:
    from stepcheck.results.judgement import exit_status

    return exit_status(step.verdict for step in result.steps) if result.error is None else 2
