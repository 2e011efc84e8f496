"""`stepcheck check`."""

from __future__ import annotations

import sys
from collections.abc import Sequence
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
    results = _checked(list(dict.fromkeys(files)), givens, preambles)
    for path in filter(_is_empty, files):
        click.echo(f"{click.format_filename(path)}: the file is empty.", err=True)
    _show(results, form, explain, suggest_givens)
    if report and any(result.error is None for result in results):
        from stepcheck.writing.annotated import annotated_page
        from stepcheck.writing.output import save

        save(annotated_page(results), report)
        click.echo(f"Wrote {click.format_filename(report)}", err=True)
    sys.exit(worst_status(map(_status, results)))


def _require_safe(report: Path, inputs: Sequence[Path]) -> None:
    """A report replaces an earlier report, and never a document."""
    from stepcheck.writing.output import require_ours, require_report_name

    require_report_name(report)
    if report.resolve() in [path.resolve() for path in inputs]:
        raise InputError(
            f"{report}: the report would replace a file that is being read; give it another name"
        )
    if report.suffix.lower() != ".html":
        require_ours(report.with_suffix(".tex") if report.suffix.lower() == ".pdf" else report)


def _is_empty(path: Path) -> bool:
    with suppress(InputError, OSError):
        return path.is_file() and not read_text(path, limit=1000).strip()
    return False


def _checked(files: Sequence[Path], givens: Sequence[Path], preambles: Sequence[Path]) -> list[FileResult]:
    from concurrent.futures import as_completed

    from stepcheck.reading.files import FileChecker
    from stepcheck.workers import cores, pool
    from stepcheck.writing.progress import progress

    checker = FileChecker(givens, preambles)
    workers = min(cores(), len(files) // _FILES_FOR_A_WORKER)
    if workers < 2:
        with progress("Checking", len(files)) as advance:
            return [checker.check(path, advance) for path in files]
    with pool(checker.check, workers) as submit:
        # The workers start first: a process must not be forked while the bar's thread runs.
        futures = [submit(path) for path in files]
        with progress("Checking", len(files)) as advance:
            for _ in as_completed(futures):
                advance(1)
        return [future.result() for future in futures]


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
