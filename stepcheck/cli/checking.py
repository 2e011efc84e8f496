"""One run of `stepcheck check`: find the documents, fix and check them, and show the results."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import click

from stepcheck.cli.conventions import worst_status
from stepcheck.cli.watching import Round, watch
from stepcheck.errors import InputError
from stepcheck.files import MAX_FILE_BYTES, decode, read_text
from stepcheck.reading.files import FileChecker
from stepcheck.reading.folders import documents_in, watched_paths
from stepcheck.results.document import CorrectedFile, FileResult
from stepcheck.results.simulation import DEFAULT_SAMPLES
from stepcheck.workers import WorkerDied, cores, run_each
from stepcheck.writing import corrections
from stepcheck.writing.diagnostics import show_diagnostics
from stepcheck.writing.findings import show_errors, show_findings
from stepcheck.writing.given_file import suggested_givens
from stepcheck.writing.progress import progress, track
from stepcheck.writing.records import check_record, print_json

_STANDARD_INPUT = Path("-")
_FILES_FOR_A_WORKER = 2


@dataclass(frozen=True)
class CheckRun:
    """The fields are the command's options."""

    files: Sequence[Path]
    givens: Sequence[Path]
    preambles: Sequence[Path]
    explain: bool
    suggest_givens: bool
    report: Path | None
    form: str
    diff: bool
    fix: bool
    simulate: bool
    seed: int
    samples: int
    watch: bool
    stdin_filename: Path | None
    force_exclude: bool
    allow_unchecked: bool

    def run(self) -> int:
        """Returns the exit status."""
        self._require_usable()
        if self.watch:
            self._watch()
        checker, paths = self._prepare()
        is_corrected = not (self.diff or self.fix) or _correct(paths, checker, self.fix)
        done: dict[Path, FileResult] = {}
        try:
            done.update(_checked(paths, checker))
        except KeyboardInterrupt:
            self._show([done.get(path) or _unread(path, "interrupted") for path in paths])
            raise
        for path in filter(_is_empty, self.files):
            click.echo(f"{click.format_filename(path)}: the file is empty.", err=True)
        results = self._present([done[path] for path in paths])
        # A folder's README need not have a step, so long as something has.
        statuses = [
            result.exit_status
            for path, result in zip(paths, results, strict=True)
            if result.steps or result.error or path in self._named
        ]
        status = worst_status(statuses or [3]) if is_corrected else 2
        return 0 if status == 3 and self.allow_unchecked else status

    def _require_usable(self) -> None:
        first, is_piped, is_text = self.files[0], _STANDARD_INPUT in self.files, self.form == "text"
        if self.suggest_givens and (not is_text or len(self.files) > 1 or first.is_dir()):
            raise click.UsageError("--suggest-givens writes the given file of one document, as text.")
        if self.watch and is_piped:
            raise click.UsageError("--watch needs files or folders, not standard input.")
        if (self.diff or self.fix) and (self.watch or self.suggest_givens or is_piped):
            raise click.UsageError(
                "--diff and --fix need saved files, and go with neither --watch nor --suggest-givens."
            )
        if self.diff and (self.fix or self.explain or not is_text):
            raise click.UsageError(
                "--diff prints only a patch, so it goes with none of --fix, --explain and --format."
            )
        if not self.simulate and (self.seed, self.samples) != (0, DEFAULT_SAMPLES):
            raise click.UsageError("--seed and --samples are for --simulate.")
        if self.stdin_filename and not is_piped:
            raise click.UsageError("--stdin-filename names standard input: give - as a PATH too.")
        if len(self.files) == 1 and "=" in str(first) and not os.path.lexists(first):
            raise click.UsageError(
                f"{click.format_filename(first)}: no such file. To check a formula, pipe it in:\n"
                "  echo '$(a + b)^2 = a^2 + b^2$' | stepcheck check -"
            )
        if self.report:
            _require_safe(self.report, [*self.files, *self.givens, *self.preambles])

    @property
    def _piped_name(self) -> Path:
        return self.stdin_filename or Path("<stdin>")

    @property
    def _named(self) -> list[Path]:
        return [self._piped_name if path == _STANDARD_INPUT else path for path in self.files]

    def _prepare(self) -> tuple[FileChecker, list[Path]]:
        """A checker, and the documents that the paths stand for."""
        texts = {self._piped_name: _standard_input()} if _STANDARD_INPUT in self.files else {}
        advises = bool(self.report) or not (self.diff or self.suggest_givens)
        checker = FileChecker(self.givens, self.preambles, texts, advises)
        found: list[Path] = []
        for path in self._named:
            if os.path.isdir(path):
                found += (inside := documents_in(path, checker.configurations))
                if not inside:
                    name = click.format_filename(path)
                    click.echo(f"{name}: no document was found in this folder.", err=True)
            elif not (checker.configurations.of(path).excludes(path) and self.force_exclude):
                found.append(path)
        return checker, list(dict.fromkeys(found))

    def _watch(self) -> None:
        def next_round() -> Round | None:
            try:
                checker, paths = self._prepare()
            except InputError as error:
                click.ClickException(str(error)).show()
                return None

            def check(stale: Sequence[Path]) -> list[FileResult]:
                done = dict(_checked(stale, checker))
                return [done[path] for path in stale]

            return Round(paths, checker.files_of, check)

        for results in watch(lambda: watched_paths([*self.files, *self.givens, *self.preambles]), next_round):
            click.clear()
            self._present(results)
            click.echo("Watching for changes. Press Ctrl-C to stop.", err=True)

    def _present(self, results: Sequence[FileResult]) -> Sequence[FileResult]:
        """Show and report them. Returns them with their simulations, if those were asked for."""
        if self.simulate:
            simulate = import_module("numeric.step_simulation").simulate_file
            shared = self.seed, self.samples, len(results)
            results = [simulate(result, *shared) for result in track("Simulating", results)]
        try:
            self._show(results)
        finally:
            if self.report:  # a closed pipe must not cost it
                _write_report(results, self.report)
        return results

    def _show(self, results: Sequence[FileResult]) -> None:
        if self.diff:
            show_errors(results)
        elif self.form == "json":
            print_json(check_record(results))
        elif self.form != "text":
            show_diagnostics(results, self.form, self.explain)
        elif self.suggest_givens and results and results[0].error is None:
            click.echo(suggested_givens(results[0]).encode(), nl=False)
        else:
            show_findings(results, self.explain)


def _standard_input() -> str:
    data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"standard input: larger than the limit of {MAX_FILE_BYTES / 1e6:g} MB")
    return decode(data, "standard input")


def _is_empty(path: Path) -> bool:
    with suppress(InputError, OSError):
        return path.is_file() and not read_text(path, limit=1000).strip()
    return False


def _checked(files: Sequence[Path], checker: FileChecker) -> Iterator[tuple[Path, FileResult]]:
    """Check the files, in workers if there are many. Yields each result as it is finished."""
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
    return FileResult(str(path), error=f"{path}: not checked: {cause}")


def _correct(paths: Sequence[Path], checker: FileChecker, is_in_place: bool) -> bool:
    """Replace the files, or print the patch. False if a file that has a fix could not be given it."""
    done: dict[Path, CorrectedFile] = {}
    errors = []
    for path in track("Fixing", paths):
        try:
            for file in checker.corrections(path):
                if is_in_place:
                    corrections.replace(file)
                done.setdefault(file.path.resolve(), file)  # two documents may input one file
        except InputError as error:
            errors.append(str(error))
    for file in () if is_in_place else done.values():
        click.echo(corrections.patch(file), nl=False)
    for message in errors:
        click.ClickException(message).show()
    if done or not errors:
        corrections.show_fixes(list(done.values()), is_in_place)
    return not errors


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
