"""Marking schemes: sheets from which a person marks paper scripts, made from the verified derivations."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from stepcheck.derivation.run import run_erratum
from stepcheck.grading.marks import rounded
from stepcheck.grading.rubrics.question import Question, Rubric
from stepcheck.grading.rubrics.usual_slips import usual_slips
from stepcheck.results.derivation import LinkResult
from stepcheck.terms import And, relevant
from stepcheck.text import plain
from stepcheck.writing.assumptions import local_givens
from stepcheck.writing.derivation import erratum_card, link_row
from stepcheck.writing.grading.wording import marks, task
from stepcheck.writing.judgement import statement_row
from stepcheck.writing.output import save_all
from stepcheck.writing.page import Block, Bullets, Card, Equations, Mark, Page, Paragraph, Row, Section, Table
from stepcheck.writing.progress import track

_RULES = (
    "Give a milestone's marks when an unbroken path from the start reaches that line, in any notation.",
    "Charge a slip once, and judge later lines from the student's own. Two slips that cancel are still two.",
    "Give nothing for assuming the result, or for true lines that lead nowhere.",
    "Another sound route that shows as much work earns the same marks.",
)


def write_schemes(rubrics: Sequence[Rubric], out: Path, pdf: bool = False, html: bool = False) -> None:
    pages = {f"{each.name}-marking": scheme_page(each) for each in track("Writing marking schemes", rubrics)}
    save_all(pages, out, pdf=pdf, html=html)


def scheme_page(rubric: Rubric) -> Page:
    blocks: list[Block] = (
        [Paragraph(rubric.statement, lead="Result.", style="key")] if rubric.statement else []
    )
    blocks += [_tally(rubric), Bullets(_RULES)]
    for number, question in enumerate(rubric.questions, 1):
        title = f"{number}. {plain(question.name)} ({marks(question.marks)})"
        blocks.append(Section(title, _question_blocks(question)))
    if errata := [erratum_card(each) for each in map(run_erratum, rubric.errata) if each.is_confirmed]:
        advice = "A student who copies from the source may repeat one of these. Each is one slip."
        blocks.append(Section("Slips that are in the source", [Paragraph(advice), *errata]))
    total = sum((question.marks for question in rubric.questions), Fraction(0))
    return Page(f"Marking scheme: {rubric.title}", blocks, f"{marks(total)} in all")


def _tally(rubric: Rubric) -> Table:
    rows = [
        [
            f"{number}. {plain(q.name)}",
            " + ".join(str(rounded(stage.marks)) for stage in q.stages),
            str(rounded(q.marks)),
            str(rounded(q.slip_cost)),
        ]
        for number, q in enumerate(rubric.questions, 1)
    ]
    return Table(["Question", "Milestones", "Marks", "Cost of a slip"], rows, align="lrrr")


def _question_blocks(question: Question) -> list[Block]:
    blocks: list[Block] = [
        Paragraph(question.text, lead="Question."),
        *local_givens(relevant(And(tuple(question.claims)), question.givens)),
        *task(question),
        *_model_answer(question),
    ]
    for slip in usual_slips(question):
        blocks.append(Card(f"Usual slip: {slip.reason}", [Equations([link_row(replace(slip, reason=""))])]))
    return blocks


def _model_answer(question: Question) -> list[Block]:
    """The model answer, or only advice if it is a single leap that would earn nothing."""
    if len(question.model) == 1 and not question.one_step:
        advice = "One line of real work on the way earns the marks. The result alone earns nothing."
        return [Paragraph(advice, lead="Marks.")]
    note = (
        "The result in one step earns the marks." if question.one_step else "The result alone earns nothing."
    )
    rows = [_model_row(link, place) for place, link in enumerate(question.model)]
    return [Paragraph(note, lead="Model answer."), Equations(rows)]


def _model_row(link: LinkResult, place: int) -> Row:
    assert link.statement is not None
    # Its sign is a box, for the marker to tick.
    mark = Mark("neutral", marks(Fraction(str(link.marks)))) if link.marks else None
    return statement_row(link.statement, link.reason, mark, continues=link.continues and place > 0)
