"""`stepcheck check`."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import click

from stepcheck.cli.conventions import samples_option, seed_option, worst_status
from stepcheck.errors import InputError
from stepcheck.files import MAX_FILE_BYTES, decode, read_text
from stepcheck.results.simulation import DEFAULT_SAMPLES

if TYPE_CHECKING:
    from stepcheck.reading.files import FileChecker
    from stepcheck.results.document import FileResult

_FILE = click.Path(path_type=Path, readable=False)
_STANDARD_INPUT = Path("-")
_FORMATS = ("text", "json", "concise", "github")
_FILES_FOR_A_WORKER = 2


@click.command("check")
@click.argument("files", metavar="PATH...", nargs=-1, required=True, type=_FILE)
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
@click.option(
    "--format",
    "form",
    metavar="FORM",
    type=click.Choice(_FORMATS),
    default="text",
    help="text (the default); json, with every step; concise or github, with a line for each finding.",
)
@click.option("--diff", is_flag=True, help="Print the proved fixes as a patch, in place of the findings.")
@click.option("--fix", is_flag=True, help="Make the proved fixes in the files, and show what is left.")
@click.option("--simulate", is_flag=True, help="Test the steps about chance by Monte Carlo too.")
@seed_option
@samples_option
@click.option("--watch", is_flag=True, help="Check again whenever a file is saved, until Ctrl-C.")
@click.option("--stdin-filename", metavar="NAME", type=_FILE, help="The file that standard input stands for.")
@click.option("--force-exclude", is_flag=True, help="Apply stepcheck.toml's exclude to named files too.")
@click.option("--allow-unchecked", is_flag=True, help="Exit with 0 though steps are unchecked.")
def command(
    files: tuple[Path, ...],
    givens: tuple[Path, ...],
    preambles: tuple[Path, ...],
    explain: bool,
    suggest_givens: bool,
    report: Path | None,
    form: str,
    diff: bool,
    fix: bool,
    simulate: bool,
    seed: int,
    samples: int,
    watch: bool,
    stdin_filename: Path | None,
    force_exclude: bool,
    allow_unchecked: bool,
) -> None:
    """Check the mathematics of LaTeX and Markdown documents, and say which line is wrong.

    A PATH is a .tex, .md, .txt, .Rmd, .qmd, .rst or .ipynb file, a folder of them, or - for standard input.
    Nothing in them is run. A stepcheck.toml beside a document, or above it, names preambles and givens.

    \b
    Exit status:
      0  every step is proved, supported or assumed
      1  a step is refuted or ill-formed, or its simulation disagrees
      2  a bad call, or a file that cannot be read
      3  nothing is wrong, but a step is unchecked or none was found
    """
    if suggest_givens and (form != "text" or len(files) > 1 or files[0].is_dir()):
        raise click.UsageError("--suggest-givens writes the given file of one document, as text.")
    if watch and _STANDARD_INPUT in files:
        raise click.UsageError("--watch needs files or folders, not standard input.")
    if (diff or fix) and (watch or suggest_givens or _STANDARD_INPUT in files):
        raise click.UsageError(
            "--diff and --fix need saved files, and go with neither --watch nor --suggest-givens."
        )
    if diff and (fix or explain or form != "text"):
        raise click.UsageError(
            "--diff prints only a patch, so it goes with none of --fix, --explain and --format."
        )
    if not simulate and (seed, samples) != (0, DEFAULT_SAMPLES):
        raise click.UsageError("--seed and --samples are for --simulate.")
    if stdin_filename and _STANDARD_INPUT not in files:
        raise click.UsageError("--stdin-filename names standard input: give - as a PATH too.")
    if len(files) == 1 and "=" in str(files[0]) and not os.path.lexists(files[0]):
        raise click.UsageError(
            f"{click.format_filename(files[0])}: no such file. To check a formula, pipe it in:\n"
            "  echo '$(a + b)^2 = a^2 + b^2$' | stepcheck check -"
        )
    if report:
        _require_safe(report, [*files, *givens, *preambles])
    texts = {stdin_filename or Path("<stdin>"): _standard_input()} if _STANDARD_INPUT in files else {}
    named = [next(iter(texts)) if path == _STANDARD_INPUT else path for path in files]

    def prepare() -> tuple[FileChecker, list[Path]]:
        from stepcheck.reading.files import FileChecker

        checker = FileChecker(givens, preambles, texts, advises=bool(report) or not (diff or suggest_givens))
        return checker, _documents(named, checker, force_exclude)

    def present(results: Sequence[FileResult]) -> Sequence[FileResult]:
        results = _simulated(results, seed, samples) if simulate else results
        try:
            _show(results, "errors" if diff else form, explain, suggest_givens)
        finally:
            if report:  # a closed pipe must not cost it
                _write_report(results, report)
        return results

    if watch:
        _watch([*named, *givens, *preambles], prepare, present)
    checker, paths = prepare()
    is_corrected = not (diff or fix) or _correct(paths, checker, fix)
    done: dict[Path, FileResult] = {}
    try:
        done.update(_checked(paths, checker))
    except KeyboardInterrupt:
        _show([done.get(path) or _unread(path, "interrupted") for path in paths], form, explain, False)
        raise
    for path in named:
        if path not in texts and _is_empty(path):
            click.echo(f"{click.format_filename(path)}: the file is empty.", err=True)
    done = dict(zip(paths, present([done[path] for path in paths]), strict=True))
    # A folder's README need not have a step, so long as something has.
    statuses = [
        _status(result) for path, result in done.items() if result.steps or result.error or path in named
    ]
    status = worst_status(statuses or [3]) if is_corrected else 2
    sys.exit(0 if status == 3 and allow_unchecked else status)


def _simulated(results: Sequence[FileResult], seed: int, samples: int) -> list[FileResult]:
    from stepcheck.writing.progress import progress

    simulate_file = import_module("numeric.step_simulation").simulate_file
    simulated = []
    with progress("Simulating", len(results)) as advance:
        for result in results:
            simulated.append(simulate_file(result, seed, samples, among=len(results)))
            advance(1)
    return simulated


def _correct(paths: Sequence[Path], checker: FileChecker, is_in_place: bool) -> bool:
    from stepcheck.cli.fixing import correct

    return correct(paths, checker, is_in_place)


def _standard_input() -> str:
    data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"standard input: larger than the limit of {MAX_FILE_BYTES / 1e6:g} MB")
    return decode(data, "standard input")


def _documents(named: Sequence[Path], checker: FileChecker, force_exclude: bool) -> list[Path]:
    from stepcheck.reading.folders import documents_in

    found: list[Path] = []
    for path in named:
        if os.path.isdir(path):
            inside = documents_in(path, checker.configurations)
            if not inside:
                click.echo(f"{click.format_filename(path)}: no document was found in this folder.", err=True)
            found += inside
        elif not (checker.configurations.of(path).excludes(path) and force_exclude):
            found.append(path)
    return list(dict.fromkeys(found))


def _watch(
    named: Sequence[Path],
    prepare: Callable[[], tuple[FileChecker, list[Path]]],
    present: Callable[[Sequence[FileResult]], object],
) -> None:
    from stepcheck.cli.watching import Round, watch
    from stepcheck.reading.folders import watched_paths

    def next_round() -> Round | None:
        try:
            checker, paths = prepare()
        except InputError as error:
            click.ClickException(str(error)).show()
            return None

        def check(stale: Sequence[Path]) -> list[FileResult]:
            done = dict(_checked(stale, checker))
            return [done[path] for path in stale]

        return Round(paths, checker.files_of, check)

    for results in watch(lambda: watched_paths(named), next_round):
        click.clear()
        present(results)
        click.echo("Watching for changes. Press Ctrl-C to stop.", err=True)


def _write_report(results: Sequence[FileResult], report: Path) -> None:
    from stepcheck.writing.annotated import annotated_page
    from stepcheck.writing.output import save

    if any(result.error is None for result in results):
        save(
            annotated_page([result for result in results if result.steps or result.error] or results), report
        )
        click.echo(f"Wrote {click.format_filename(report)}", err=True)


def _require_safe(report: Path, inputs: Sequence[Path]) -> None:
    """A report replaces an earlier report, and never a document."""
    from stepcheck.writing.output import require_report

    read = {path.resolve() for path in inputs}
    if report.resolve() in read:
        raise InputError(
            f"{report}: the report would replace a file that is being read; give it another name"
        )
    if report.suffix.lower() == ".pdf" and report.with_suffix(".tex").resolve() in read:
        raise InputError(
            f"{report}: this is the name of the document's own PDF; "
            f"give the report another, such as {report.with_stem(report.stem + '-checked')}"
        )
    require_report(report)


def _is_empty(path: Path) -> bool:
    with suppress(InputError, OSError):
        return path.is_file() and not read_text(path, limit=1000).strip()
    return False


def _checked(files: Sequence[Path], checker: FileChecker) -> Iterator[tuple[Path, FileResult]]:
    """In the order in which they finish."""
    from stepcheck.workers import WorkerDied, cores, run_each
    from stepcheck.writing.progress import progress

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
    elif form == "errors":
        from stepcheck.writing.findings import show_errors

        show_errors(results)
    elif form != "text":
        from stepcheck.writing.diagnostics import show_diagnostics

        show_diagnostics(results, form, explain)
    elif suggest_givens and results and results[0].error is None:
        from stepcheck.writing.given_file import suggested_givens

        click.echo(suggested_givens(results[0]).encode(), nl=False)
    else:
        from stepcheck.writing.findings import show_findings

        show_findings(results, explain)


def _status(result: FileResult) -> int:
    from stepcheck.results.judgement import exit_status

    if result.simulation and not all(check.passed for check in result.simulation.checks):
        return 1
    return exit_status(step.verdict for step in result.steps) if result.error is None else 2
