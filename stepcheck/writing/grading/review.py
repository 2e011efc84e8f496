"""The answers that wait for a person, as the part of the class's page on which they are marked.

Each shows the question to decide, the student's lines beside the milestones, and a box for the mark.
`review.js` saves the boxes as an overrides file, with the rows that the file already has.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from html import escape
from itertools import groupby
from typing import NamedTuple

from stepcheck.grading.gradebooks.typed_marks import MarksTable
from stepcheck.grading.marks import QuestionMark, Script, SourceLine, StageMark, rounded
from stepcheck.grading.rubrics.question import Question, Rubric
from stepcheck.span import Span
from stepcheck.writing.grading.feedback import letters_read, working_chain
from stepcheck.writing.grading.wording import changed_work, decision, out_of, stage_outcome, task
from stepcheck.writing.numbers import counted
from stepcheck.writing.page import (
    Block,
    Bullets,
    Chain,
    Details,
    Mark,
    Markup,
    Paragraph,
    Row,
    Section,
    inline,
    plain,
)
from stepcheck.writing.render.html import blocks_html, mark_html, text_html
from stepcheck.writing.steps import place
from stepcheck.writing.text import printable

_LONGEST_LINE = 2000


class StudentLinks(NamedTuple):
    files: Sequence[tuple[str, str | None]]
    """Each one's name, and its address if it can be opened."""
    feedback: str


class Saving(NamedTuple):
    """The overrides file that the page's marks are added to."""

    path: str
    """From the page's folder."""
    table: MarksTable


def review_blocks(
    scripts: Sequence[Script], rubric: Rubric, links: Mapping[str, StudentLinks], saving: Saving
) -> list[Block]:
    waiting = [script for script in scripts if script.score is None]
    if not waiting:
        return [Paragraph("Every mark is decided.")]
    whole = [script for script in waiting if script.earlier or _is_unopened(script)]
    blocks: list[Block] = [Markup(_instructions(saving))]
    for at, question in enumerate(rubric.questions):
        answers = [(s, s.questions[at]) for s in waiting if not (s.earlier or _is_unopened(s))]
        if answers := [(script, answer) for script, answer in answers if answer.score is None]:
            groups = [Markup(_group(group, question, links)) for group in _alike(answers)]
            title = f"{plain(question.name)}: {counted(len(answers), 'answer')}"
            text = [Paragraph(question.text)] if question.text else []
            blocks.append(Section(title, [*text, *task(question), *groups]))
    if whole:
        cards = [Markup(_whole_script(script, links[script.student.name])) for script in whole]
        blocks.append(Section(f"To mark as a whole: {counted(len(whole), 'script')}", cards))
    return [Markup(f'<div id="review">{blocks_html(blocks, 3)}{_save_bar(saving)}</div>')]


def links_html(links: StudentLinks) -> str:
    named = [*links.files, ("feedback", links.feedback)]
    return " · ".join(
        f'<a href="{escape(address)}" target="_blank">{escape(name)}</a>' if address else escape(name)
        for name, address in named
    )


def _is_unopened(script: Script) -> bool:
    return not any(question.stages for question in script.questions)


def _alike(answers: Sequence[tuple[Script, QuestionMark]]) -> list[list[tuple[Script, QuestionMark]]]:
    """The largest group first."""
    groups: dict[object, list[tuple[Script, QuestionMark]]] = {}
    for script, answer in answers:
        key = script.student.name if answer.earlier else (answer.likeness, answer.range)
        groups.setdefault(key, []).append((script, answer))
    return sorted(groups.values(), key=len, reverse=True)


def _instructions(saving: Saving) -> str:
    return f"""<ol class="how">
<li>Type each mark, with a reason for the student if you wish. <kbd>Enter</kbd> goes on to the next.</li>
<li>Press Save. Put the file that is downloaded in place of <code>{escape(saving.path)}</code>,
from this page's folder. It also has the rows that were there at the last run.</li>
<li>Run the same command again, to bring the gradebook and the feedback up to date.</li></ol>
<p class="quiet">Or type the marks into <a href="review.csv">review.csv</a>, and run the command again.</p>"""


def _save_bar(saving: Saving) -> str:
    name = saving.path.rpartition("/")[2]
    name = name if name.lower().endswith((".csv", ".tsv", ".txt")) else "overrides.csv"
    stored = json.dumps({"headings": saving.table.headings, "rows": saving.table.rows})
    return (
        f'<div class="saving"><output id="count" aria-live="polite"></output>'
        f'<button id="save" type="button" data-name="{escape(name)}" data-table="{escape(stored)}">'
        f"Save {escape(name)}</button></div>"
    )


def _group(
    answers: Sequence[tuple[Script, QuestionMark]], question: Question, links: Mapping[str, StudentLinks]
) -> str:
    cards = "".join(
        _answer(script, answer, question, links[script.student.name], len(answers) > 1)
        for script, answer in answers
    )
    if len(answers) == 1:
        return cards
    return f'<div class="alike"><h4>{len(answers)} answers that fared alike</h4>{cards}</div>'


def _answer(
    script: Script, answer: QuestionMark, question: Question, links: StudentLinks, has_like: bool
) -> str:
    asked = decision(answer)
    others = [doubt for doubt in answer.doubts if doubt not in asked]
    opening: list[Block] = [
        Paragraph(asked, lead="To decide:", style="key"),
        *([Bullets(others)] if others else []),
    ]
    like = '<button type="button" class="like">Same for the empty ones in this group</button>' * has_like
    return _card(
        f"{script.student.name}, {answer.question}",
        out_of(answer),
        links,
        f"""{blocks_html(opening)}<div class="beside">
<div><h5>The student's lines</h5>{_lines(answer)}</div>
<div class="milestones"><h5>Milestones</h5>{_milestones(answer, question)}</div></div>
{_entry(script, answer, like)}""",
    )


def _whole_script(script: Script, links: StudentLinks) -> str:
    if script.earlier:
        body = blocks_html([Paragraph(changed_work(script), lead="To decide:", style="key")])
        return _card(script.student.name, out_of(script), links, body + _entry(script, script))
    answers = script.undecided
    changes = [f"{plain(each.question)}: {changed_work(each)}" for each in answers if each.earlier]
    blocks: list[Block] = [
        Paragraph(answers[0].decision, lead="To decide:", style="key"),
        Bullets([*answers[0].doubts, *changes]),
    ]
    entries = "".join(_entry(script, answer) for answer in answers)
    return _card(script.student.name, out_of(script), links, blocks_html(blocks) + entries)


def _card(title: str, marks: str, links: StudentLinks, body: str) -> str:
    heading = f"<h4>{escape(title)} {mark_html(Mark('open', marks))}</h4>"
    return f'<article class="open">{heading}<p class="quiet">{links_html(links)}</p>{body}</article>'


def _lines(answer: QuestionMark) -> str:
    """As they were read, and then as they were typed, since the words between them may decide the mark."""
    blocks: list[Block] = []
    if answer.steps:
        labels = {stage.span[1:]: stage.label for stage in answer.stages if stage.span}
        steps = sorted(answer.steps, key=lambda each: _position(each.step.span))
        rows = [
            replace(row, reason=" · ".join(filter(None, [labels.get(each.step.span[1:]), row.reason])))
            for row, each in zip(working_chain(steps, is_final=False).rows, steps, strict=True)
        ]
        blocks += [*letters_read(answer, "Letters are read"), Chain([_folded(row) for row in rows])]
    if answer.excerpt:
        blocks.append(Details("As typed", [Markup("".join(_typed(answer.excerpt)))], unfolded=True))
    return blocks_html(blocks or [Paragraph("Nothing was found under this question.")])


def _position(span: Span) -> tuple[str, int, int, int]:
    return span.path, span.cell or 0, span.line, span.column


def _folded(row: Row) -> Row:
    """Without the source of each line, which stands below them all."""
    return replace(row, below=[b for b in row.below if not (isinstance(b, Details) and b.optional)])


def _typed(excerpt: Sequence[SourceLine]) -> Iterator[str]:
    has_several = len({line.path for line in excerpt}) > 1
    for (path, cell), lines in groupby(excerpt, lambda line: (line.path, line.cell)):
        if where := ", ".join([path] * has_several + [f"cell {cell}"] * (cell is not None)):
            yield f'<p class="quiet">{escape(printable(where))}</p>'
        shown = (
            f'<span class="line">{each.line}</span>{escape(printable(each.text[:_LONGEST_LINE]))}'
            + "…" * (len(each.text) > _LONGEST_LINE)
            for each in lines
        )
        yield "<pre>" + "\n".join(shown) + "</pre>"


def _milestones(answer: QuestionMark, question: Question) -> str:
    def item(stage: StageMark) -> str:
        outcome = stage_outcome(stage, is_final=False)
        outcome = replace(outcome, word=f"{outcome.word}, {place(stage.span)}") if stage.span else outcome
        worth = f"({rounded(stage.marks)})"
        formula = text_html(inline(stage.form))
        return f"<li><strong>{escape(stage.label)}</strong> {worth} {mark_html(outcome)}<p>{formula}</p></li>"

    slips = f'<p class="quiet">Marks are in brackets. A slip costs {rounded(question.slip_cost)}.</p>'
    return f"<ul>{''.join(map(item, answer.stages))}</ul>{slips}"


def _entry(script: Script, marked: Script | QuestionMark, more: str = "") -> str:
    question = marked.question if isinstance(marked, QuestionMark) else None
    most = rounded(marked.out_of)
    data = {"student": script.student.name, "question": question or "", "work": script.work[question]}
    attributes = " ".join(f'data-{name}="{escape(value)}"' for name, value in data.items())
    whose = escape(f"{script.student.name}, {question or 'total'}")
    quick = "".join(
        f'<button type="button" class="quick" tabindex="-1">{score}</button>'
        for score in map(rounded, marked.range)
    )
    return f"""<div class="entry" {attributes} data-most="{float(marked.out_of)}">
<label>{escape(question or "Total")} <input class="score" inputmode="decimal" autocomplete="off"
 aria-label="Mark for {whose}"> out of {most}</label>{quick}
<input class="reason-given" placeholder="Reason, which the student sees" aria-label="Reason for {whose}">
{more}<span class="problem" role="alert">The mark must be a number from 0 to {most}.</span></div>"""
