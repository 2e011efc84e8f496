"""`stepcheck check --diff` and `--fix`."""

from collections.abc import Sequence
from pathlib import Path

import click

from stepcheck.errors import InputError
from stepcheck.reading.files import FileChecker
from stepcheck.results.document import CorrectedFile
from stepcheck.writing import corrections
from stepcheck.writing.progress import progress


def correct(paths: Sequence[Path], checker: FileChecker, is_in_place: bool) -> bool:
    """Replace the files, or print the patch. False if a file that has a fix could not be given it."""
    done: dict[Path, CorrectedFile] = {}
    errors = []
    with progress("Fixing", len(paths)) as advance:
        for path in paths:
            try:
                for file in checker.corrections(path):
                    if is_in_place:
                        corrections.replace(file)
                    done.setdefault(file.path.resolve(), file)  # two documents may input one file
            except InputError as error:
                errors.append(str(error))
            advance(1)
    for file in () if is_in_place else done.values():
        click.echo(corrections.patch(file), nl=False)
    for message in errors:
        click.ClickException(message).show()
    if done or not errors:
        corrections.show_fixes(list(done.values()), is_in_place)
    return not errors
