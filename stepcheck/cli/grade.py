"""`stepcheck grade`."""

from __future__ import annotations

from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING

import click

from stepcheck.cli.conventions import format_option, out_option
from stepcheck.errors import InputError

if TYPE_CHECKING:
    from stepcheck.grading.rubrics.question import Rubric

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command("grade")
@click.argument("rubric")
@click.argument("folder", type=click.Path(path_type=Path))
@out_option("marks")
@click.option(
    "--question", "questions", multiple=True, metavar="NAME", help="Mark only this one. Repeatable."
)
@click.option("--overrides", type=_FILE, help="Your own marks.  [default: OUT/overrides.csv]")
@click.option(
    "--gradebook",
    "--canvas",
    "--moodle",
    "export",
    type=_FILE,
    help="A Canvas or Moodle export to fill in a copy of.",
)
@click.option("--column", metavar="HEADING", help="The export's column for these marks.")
@click.option("--html", is_flag=True, help="Write the feedback, and a page for the class, as web pages too.")
@click.option("--pdf", is_flag=True, help="Write the feedback as PDF too. Needs pdflatex.")
@click.option("--model-answer", is_flag=True, help="Show the model answer in the feedback.")
@click.option("--single", is_flag=True, help="FOLDER is one student's, as on Gradescope.")
@click.option(
    "--jobs", type=click.IntRange(1, 61), help="Worker processes.  [default: one a core, at most 8]"
)
@format_option
def command(
    rubric: str,
    folder: Path,
    out: Path,
    questions: tuple[str, ...],
    overrides: Path | None,
    export: Path | None,
    column: str | None,
    html: bool,
    pdf: bool,
    model_answer: bool,
    single: bool,
    jobs: int | None,
    form: str,
) -> None:
    """Mark the submissions in FOLDER, or in a zip, against RUBRIC.

    RUBRIC is a TOML file of questions, the name of a bundled derivation, or a Python file of your own with a
    derivation. It is verified first. A mark that cannot be decided is left empty, with its lowest and highest
    value, and is listed in OUT/review.csv. Exits with 0 whatever the marks are.
    """
    from stepcheck.cli.rubrics import verified_rubrics
    from stepcheck.workers import cores
    from stepcheck.writing.grading.overview import summary
    from stepcheck.writing.grading.run import Options, grade
    from stepcheck.writing.page import Paragraph
    from stepcheck.writing.records import print_json
    from stepcheck.writing.render.terminal import show

    if column and not export:
        raise click.UsageError("--column names a column of the export, so it needs --gradebook")
    scheme, *others = verified_rubrics([rubric])
    if others:
        raise InputError(f"{rubric}: holds several derivations, and a rubric is one")
    scheme = _only(scheme, questions)
    workers = jobs or cores()
    options = Options(
        overrides, export, column, html, pdf, model_answer, single, form == "json", workers, (Path(rubric),)
    )
    graded = grade(scheme, folder, out, options)
    if graded.record is not None:
        print_json(graded.record)
    else:
        show([*summary(graded.scripts, scheme), Paragraph(graded.written)])
    if graded.notes:
        show([Paragraph(note, lead="Note:") for note in graded.notes], err=True)


def _only(rubric: Rubric, wanted: tuple[str, ...]) -> Rubric:
    names = [question.name for question in rubric.questions]
    for name in wanted:
        if name not in names:
            guess = "".join(f" Did you mean {close}?" for close in get_close_matches(name, names, n=1))
            raise InputError(f"no question is called {name!r}.{guess} The rubric has: {', '.join(names)}")
    return replace(rubric, questions=tuple(q for q in rubric.questions if q.name in wanted or not wanted))
