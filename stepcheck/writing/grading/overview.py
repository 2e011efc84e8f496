"""The class at a glance: as a page, and in a terminal."""

import json
from collections.abc import Mapping, Sequence
from functools import partial

from stepcheck.grading.classwide import CommonError, by_kind, common_errors, mean
from stepcheck.grading.gradebooks.typed_marks import MarksTable
from stepcheck.grading.marks import Script, rounded
from stepcheck.grading.rubrics.question import Rubric
from stepcheck.text import Text, counted, plain
from stepcheck.writing.derivation import link_chain
from stepcheck.writing.grading import review, wording
from stepcheck.writing.judgement import statement_row
from stepcheck.writing.page import (
    Block,
    Bullets,
    Card,
    Cell,
    Details,
    Equations,
    Mark,
    Page,
    Paragraph,
    RawHtml,
    Section,
    Table,
)
from stepcheck.writing.render.html import filled, to_html
from stepcheck.writing.steps import diagnosis
from stepcheck.writing.templates import template_text

Links = Sequence[tuple[str, str | None]]
"""The name of each of a student's files, and its address if it can be opened."""

_MOST_QUESTION_COLUMNS = 6
_MOST_TERMINAL_ROWS = 40
_MOST_ERRORS_OF_A_KIND = 10


def class_html(
    scripts: Sequence[Script], rubric: Rubric, links: Mapping[str, Links], saved_as: str, table: MarksTable
) -> str:
    """Marks that are typed on the page are saved with the rows of `table`, for the file `saved_as`."""
    waiting = [script for script in scripts if script.score is None]
    fill = partial(filled, links=links, wording=wording, rounded=rounded)
    name = saved_as.rpartition("/")[2]
    to_review = fill(
        "review.html",
        groups_by_question={q: review.groups_alike(waiting, at) for at, q in enumerate(rubric.questions)},
        whole_scripts=list(filter(review.is_marked_whole, waiting)),
        saved_as=saved_as,
        download=name if name.lower().endswith((".csv", ".tsv", ".txt")) else "overrides.csv",
        table=json.dumps({"headings": table.headings, "rows": table.rows}),
        review=review,
        counted=counted,
        Mark=Mark,
    )
    blocks: list[Block] = [
        Paragraph(headline(scripts), style="key"),
        Section("To review", [RawHtml(to_review) if waiting else Paragraph("Every mark is decided.")]),
        Section("Common errors", _errors(common_errors(scripts))),
        Section("Marks", [RawHtml(fill("marks.html", scripts=scripts))]),
        Section("Questions", _questions(scripts, rubric)),
    ]
    page = Page(plain(rubric.title), blocks, "For the instructor: this page names students.", contents=True)
    return to_html(page, template_text("review.css"), template_text("review.js") if waiting else "")


def summary(scripts: Sequence[Script], rubric: Rubric) -> list[Block]:
    blocks: list[Block] = [_marks(scripts, rubric)] if len(scripts) <= _MOST_TERMINAL_ROWS else []
    if errors := common_errors(scripts):
        blocks.append(_kinds(errors))
    if waiting := [script for script in scripts if script.score is None]:
        items = [f"{plain(script.student.name)}: {_first_reason(script)}" for script in waiting]
        blocks.append(Details("To review", [Bullets(items[:_MOST_TERMINAL_ROWS])]))
    return [*blocks, Paragraph(headline(scripts))]


def headline(scripts: Sequence[Script]) -> str:
    waiting = sum(script.score is None for script in scripts)
    average = mean([script.score for script in scripts])
    marked = f"{len(scripts) - waiting:,} marked"
    if average is not None:
        marked += f" (mean {rounded(average)} out of {rounded(scripts[0].out_of)})"
    return f"{counted(len(scripts), 'submission')}: {marked}, {waiting:,} to review."


def _marks(scripts: Sequence[Script], rubric: Rubric) -> Table:
    shown = range(len(rubric.questions) if 1 < len(rubric.questions) <= _MOST_QUESTION_COLUMNS else 0)
    header = [
        "Student",
        *(plain(rubric.questions[at].name) for at in shown),
        f"Out of {rounded(scripts[0].out_of)}",
    ]
    rows: list[list[Cell]] = [
        [
            plain(s.student.name),
            *("" if s.override else wording.mark_range(s.questions[at]) for at in shown),
            wording.mark_range(s),
            wording.status(s),
        ]
        for s in scripts
    ]
    return Table([*header, "Status"], rows, align="l" + "r" * (len(shown) + 1))


def _first_reason(script: Script) -> Text:
    if script.earlier:
        return wording.changed_work(script)
    first = script.undecided[0]
    return wording.decision(first) if first.stages or first.earlier else first.doubts[0]


def _kinds(errors: Sequence[CommonError]) -> Table:
    rows = [
        [wording.kind_of_error(kind), str(count), str(sum(error.kind == kind for error in errors))]
        for kind, count in by_kind(errors).items()
    ]
    return Table(["Kind of error", "Slips", "Different ones"], rows, align="lrr")


def _errors(errors: Sequence[CommonError]) -> list[Block]:
    if not errors:
        return [Paragraph("No slip was found.")]
    blocks: list[Block] = [_kinds(errors)]
    for kind in by_kind(errors):
        alike = [error for error in errors if error.kind == kind]
        cards: list[Block] = [_error_card(error) for error in alike[:_MOST_ERRORS_OF_A_KIND]]
        if rest := alike[_MOST_ERRORS_OF_A_KIND:]:
            cards.append(Paragraph(f"The other {len(rest):,} are in errors.csv."))
        blocks.append(Section(wording.kind_of_error(kind), cards))
    return blocks


def _error_card(error: CommonError) -> Card:
    step = error.example
    rows = [] if step.statement is None else [statement_row(step.statement, mark=Mark.of(step.verdict))]
    blocks: list[Block] = [
        Equations(rows),
        Details("Why it is wrong", diagnosis(step)),
        Paragraph(plain(", ".join(error.students)), style="quiet"),
    ]
    return Card(f"{counted(len(error.students), 'student')}, in {plain(error.question)}", blocks)


def _questions(scripts: Sequence[Script], rubric: Rubric) -> list[Block]:
    cards: list[Block] = []
    for at, question in enumerate(rubric.questions):
        average = mean([script.questions[at].score for script in scripts])
        title = plain(question.name) + ("" if average is None else f": mean {rounded(average)}")
        model = link_chain(question.model)
        blocks: list[Block] = [*wording.task(question), Details("The verified model answer", [model])]
        cards.append(Card(f"{title} out of {rounded(question.marks)}", blocks))
    return cards
