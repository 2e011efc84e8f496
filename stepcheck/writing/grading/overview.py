"""The class at a glance: as a page, and in a terminal."""

from collections.abc import Mapping, Sequence
from html import escape
from importlib.resources import files

from stepcheck.grading.classwide import CommonError, by_kind, common_errors, mean
from stepcheck.grading.marks import Script, rounded
from stepcheck.grading.rubrics.question import Rubric
from stepcheck.writing.derivation import link_chain
from stepcheck.writing.grading.review import Saving, StudentLinks, links_html, review_blocks
from stepcheck.writing.grading.wording import changed_work, decision, kind_of_error, mark_range, task
from stepcheck.writing.judgement import statement_row
from stepcheck.writing.numbers import counted
from stepcheck.writing.page import (
    Block,
    Bullets,
    Card,
    Cell,
    Chain,
    Details,
    Mark,
    Markup,
    Page,
    Paragraph,
    Section,
    Table,
    Text,
    Tone,
    plain,
)
from stepcheck.writing.render.html import mark_html, to_html
from stepcheck.writing.steps import diagnosis

_TONES: dict[str, Tone] = {"marked": "good", "overridden": "neutral", "to review": "open"}
_MOST_QUESTION_COLUMNS = 6
_MOST_TERMINAL_ROWS = 40
_MOST_ERRORS_OF_A_KIND = 10


def class_html(
    scripts: Sequence[Script], rubric: Rubric, links: Mapping[str, StudentLinks], saving: Saving
) -> str:
    blocks: list[Block] = [
        Paragraph(headline(scripts), style="key"),
        Section("To review", review_blocks(scripts, rubric, links, saving)),
        Section("Common errors", _errors(common_errors(scripts))),
        Section("Marks", [Markup(_linked_marks(scripts, links))]),
        Section("Questions", _questions(scripts, rubric)),
    ]
    page = Page(plain(rubric.title), blocks, "For the instructor: this page names students.", contents=True)
    style, script = (files(__package__).joinpath(f"review.{end}").read_text("utf-8") for end in ("css", "js"))
    return to_html(page, style, script if any(each.score is None for each in scripts) else "")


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
            *("" if s.override else mark_range(s.questions[at]) for at in shown),
            mark_range(s),
            Mark(_TONES[s.status], s.status),
        ]
        for s in scripts
    ]
    return Table([*header, "Status"], rows, align="l" + "r" * (len(shown) + 1))


def _linked_marks(scripts: Sequence[Script], links: Mapping[str, StudentLinks]) -> str:
    """Three columns, however many questions there are, so that it fits a phone."""

    def row(script: Script) -> str:
        name = script.student.name
        has_parts = len(script.questions) > 1 and not script.override
        parts = " · ".join(f"{q.question}: {mark_range(q)}" for q in script.questions if has_parts)
        status = mark_html(Mark(_TONES[script.status], script.status))
        return f"""<tr><td>{escape(name)}<div class="quiet">{links_html(links[name])}</div></td>
<td>{status}<div class="quiet">{escape(parts)}</div></td><td class="r">{mark_range(script)}</td></tr>"""

    return f"""<div class="table"><table id="marks"><thead><tr><th scope=col>Student</th>
<th scope=col>Status</th><th class="r" scope=col>Out of {rounded(scripts[0].out_of)}</th></tr></thead>
<tbody>{"".join(map(row, scripts))}</tbody></table></div>
<p class="quiet">They are in <a href="gradebook.csv">gradebook.csv</a>.</p>"""


def _first_reason(script: Script) -> Text:
    if script.earlier:
        return changed_work(script)
    first = script.undecided[0]
    return decision(first) if first.stages or first.earlier else first.doubts[0]


def _kinds(errors: Sequence[CommonError]) -> Table:
    rows = [
        [kind_of_error(kind), str(count), str(sum(error.kind == kind for error in errors))]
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
        blocks.append(Section(kind_of_error(kind), cards))
    return blocks


def _error_card(error: CommonError) -> Card:
    step = error.example
    rows = [] if step.statement is None else [statement_row(step.statement, mark=Mark.of(step.verdict))]
    blocks: list[Block] = [
        Chain(rows),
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
        blocks: list[Block] = [*task(question), Details("The verified model answer", [model])]
        cards.append(Card(f"{title} out of {rounded(question.marks)}", blocks))
    return cards
