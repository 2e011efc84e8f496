"""`stepcheck rubric`."""

import sys
from contextlib import redirect_stdout
from fractions import Fraction
from pathlib import Path

import click

from stepcheck.cli.conventions import FILE
from stepcheck.errors import InputError


@click.command("rubric")
@click.argument("solution", type=FILE)
@click.option("--given", "givens", multiple=True, type=FILE, help="Statements to assume, one a line.")
@click.option("--preamble", "preambles", multiple=True, type=FILE, help="LaTeX with the course's macros.")
@click.option(
    "--marks",
    metavar="N",
    type=click.IntRange(1, 1000),
    default=10,
    show_default=True,
    help="For a question whose heading states none.",
)
@click.option("--out", type=FILE, help="Write the draft to this new file.")
def command(
    solution: Path, givens: tuple[Path, ...], preambles: tuple[Path, ...], marks: int, out: Path | None
) -> None:
    """Check a model solution, and print the draft of a rubric for `grade`.

    Each heading or item with a derivation under it becomes a question.

    \b
    Exit status:
      0  every question of the draft is verified
      1  a step of the solution is refuted or ill-formed; nothing is drafted
      2  a bad call, a file that cannot be read, or no derivation
      3  a question could not be verified, and is commented out
    """
    from stepcheck.files import write_file
    from stepcheck.grading.rubrics.drafting import draft_questions
    from stepcheck.reading import read_steps
    from stepcheck.reading.files import FileChecker
    from stepcheck.text import listed, printable
    from stepcheck.writing.findings import show_findings
    from stepcheck.writing.grading.rubric_file import rubric_text

    if out is not None and out.exists():
        raise InputError(f"{out}: it exists, and may have your changes in it. Give --out another name")
    checked = FileChecker(givens, preambles).check(solution)
    if checked.error is not None:
        raise InputError(checked.error)
    if any(step.verdict.is_wrong for step in checked.steps):
        with redirect_stdout(sys.stderr):
            show_findings([checked], False)
        click.echo("No rubric was drafted. Put the solution right first.", err=True)
        sys.exit(1)
    drafts, without = draft_questions(read_steps(solution, preambles), checked.steps, Fraction(marks))
    if not drafts:
        raise InputError(
            f"{solution}: no derivation was found. `stepcheck check --explain` shows what is read"
        )
    text = rubric_text(solution.stem, drafts)
    if out is None:
        click.echo(text.encode(), nl=False)
    else:
        write_file(out, text)
    notes = [f"{draft.question.name} is commented out: {draft.problem}." for draft in drafts if draft.problem]
    left_out = [f"No derivation was found under {listed(without)}."] if without else []
    for note in (*notes, *left_out, *([f"Wrote {out}."] if out else [])):
        click.echo(printable(note), err=True)
    sys.exit(3 if notes else 0)
