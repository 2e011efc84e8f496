"""`stepcheck grade`."""

from dataclasses import replace
from fractions import Fraction
from math import isnan
from pathlib import Path
from typing import Any

import click

from stepcheck.cli.conventions import FILE, format_option, out_option
from stepcheck.errors import InputError
from stepcheck.files import read_text


def _exact(context: click.Context, option: click.Parameter, value: float | None) -> Fraction | None:
    if value is not None and isnan(value):
        raise click.BadParameter("it must be a number")
    return None if value is None else Fraction(str(value))


@click.command("grade")
@click.argument("rubric")
@click.argument("folder", type=click.Path(path_type=Path))
@out_option("marks")
@click.option(
    "--question", "questions", multiple=True, metavar="NAME", help="Mark only this one. Repeatable."
)
@click.option(
    "--preamble", "preambles", multiple=True, type=FILE, help="LaTeX with the course's macros. Repeatable."
)
@click.option("--overrides", type=FILE, help="Your own marks, besides those in OUT/overrides.csv.")
@click.option(
    "--gradebook",
    "--canvas",
    "--moodle",
    "export",
    type=FILE,
    help="A Canvas or Moodle export to fill in a copy of.",
)
@click.option("--column", metavar="HEADING", help="The export's column for these marks.")
@click.option(
    "--out-of",
    type=click.FloatRange(0, 1e6, min_open=True),
    callback=_exact,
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
def command(rubric: str, preambles: tuple[Path, ...], **options: Any) -> None:
    """Mark the submissions in FOLDER, or in a zip, against RUBRIC.

    RUBRIC is a TOML file of questions, the name of a bundled derivation, or a Python file of your own with a
    derivation. It is verified first. A mark that cannot be decided is left empty, with its lowest and highest
    value, and is listed in OUT/review.csv. Exits with 0 whatever the marks are.

    A rerun into the same OUT keeps --overrides, --gradebook, --html and --pdf in force.
    """
    from stepcheck.classroom.options import GradeOptions
    from stepcheck.classroom.run import grade
    from stepcheck.cli.verified_rubrics import verified_rubrics

    chosen = GradeOptions(Path(rubric), **options)
    if (chosen.column or chosen.out_of) and not chosen.export:
        raise click.UsageError("--column and --out-of describe the export, so they need --gradebook")
    for preamble in preambles:
        read_text(preamble)
    whole, *others = verified_rubrics([rubric])
    if others:
        raise InputError(f"{rubric}: holds several derivations, and a rubric is one")
    grade(replace(whole, preambles=(*whole.preambles, *preambles)), chosen)
