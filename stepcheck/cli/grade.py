"""`stepcheck grade`."""

from __future__ import annotations

from dataclasses import replace
from difflib import get_close_matches
from fractions import Fraction
from math import isnan
from pathlib import Path
from typing import TYPE_CHECKING

import click

from stepcheck.cli.conventions import format_option, out_option
from stepcheck.errors import InputError
from stepcheck.files import read_text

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
@click.option(
    "--preamble", "preambles", multiple=True, type=_FILE, help="LaTeX with the course's macros. Repeatable."
)
@click.option("--overrides", type=_FILE, help="Your own marks, besides those in OUT/overrides.csv.")
@click.option(
    "--gradebook",
    "--canvas",
    "--moodle",
    "export",
    type=_FILE,
    help="A Canvas or Moodle export to fill in a copy of.",
)
@click.option("--column", metavar="HEADING", help="The export's column for these marks.")
@click.option(
    "--out-of",
    type=click.FloatRange(0, 1e6, min_open=True),
    metavar="N",
    help="That column's maximum, if the export does not state it.",
)
@click.option(
    "--html/--no-html", default=None, help="Write the feedback and a page to review on as web pages."
)
@click.option("--pdf/--no-pdf", default=None, help="Write the feedback as PDF too. Needs pdflatex.")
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
    preambles: tuple[Path, ...],
    overrides: Path | None,
    export: Path | None,
    column: str | None,
    out_of: float | None,
    html: bool | None,
    pdf: bool | None,
    model_answer: bool,
    single: bool,
    jobs: int | None,
    form: str,
) -> None:
    """Mark the submissions in FOLDER, or in a zip, against RUBRIC.

    RUBRIC is a TOML file of questions, the name of a bundled derivation, or a Python file of your own with a
    derivation. It is verified first. A mark that cannot be decided is left empty, with its lowest and highest
    value, and is listed in OUT/review.csv. Exits with 0 whatever the marks are.

    A rerun into the same OUT keeps --overrides, --gradebook, --html and --pdf in force.
    """
    from stepcheck.classroom.run import GradeOptions, grade
    from stepcheck.classroom.sheets import MarkingInterrupted
    from stepcheck.cli.verified_rubrics import verified_rubrics
    from stepcheck.workers import cores
    from stepcheck.writing.grading.overview import summary
    from stepcheck.writing.page import Paragraph
    from stepcheck.writing.records import print_json
    from stepcheck.writing.render.terminal import show

    if (column or out_of) and not export:
        raise click.UsageError("--column and --out-of describe the export, so they need --gradebook")
    if out_of is not None and isnan(out_of):
        raise click.BadParameter("it must be a number", param_hint="--out-of")
    for preamble in preambles:
        read_text(preamble)
    whole, *others = verified_rubrics([rubric])
    if others:
        raise InputError(f"{rubric}: holds several derivations, and a rubric is one")
    scheme = _only(replace(whole, preambles=(*whole.preambles, *preambles)), questions)
    options = GradeOptions(
        overrides=overrides,
        export=export,
        column=column,
        out_of=Fraction(str(out_of)) if out_of else None,
        html=html,
        pdf=pdf,
        model_answer=model_answer,
        single=single,
        json=form == "json",
        workers=jobs or cores(),
        own_files=[Path(rubric)],
    )
    try:
        graded = grade(whole, scheme, folder, out, options)
    except MarkingInterrupted as stop:
        # A gradebook with a part of the class must not replace one with all of it.
        if stop.finished:
            show([*summary(stop.finished, scheme), Paragraph("No file is changed.")], err=form == "json")
        raise
    if graded.record is not None:
        print_json(graded.record)
    else:
        show([*summary(graded.scripts, scheme), *map(Paragraph, graded.closing)])
    if graded.notes:
        show([Paragraph(note, lead="Note:") for note in graded.notes], err=True)


def _only(rubric: Rubric, wanted: tuple[str, ...]) -> Rubric:
    names = [question.name for question in rubric.questions]
    for name in wanted:
        if name not in names:
            guess = "".join(f" Did you mean {close}?" for close in get_close_matches(name, names, n=1))
            raise InputError(f"no question is called {name!r}.{guess} The rubric has: {', '.join(names)}")
    return replace(rubric, questions=tuple(q for q in rubric.questions if q.name in wanted or not wanted))
