"""One student's feedback sheet. It is made from that student's script and the rubric alone."""

from collections.abc import Sequence
from dataclasses import replace

from stepcheck.grading.marks import MarkedStep, Override, QuestionMark, Script, StageMark, rounded
from stepcheck.grading.rubrics.question import Question, Rubric
from stepcheck.results.document import Step
from stepcheck.writing.derivation import link_chain
from stepcheck.writing.grading.wording import mark_range, marks, out_of, task, total
from stepcheck.writing.page import (
    Block,
    Bullets,
    Chain,
    Details,
    Mark,
    Page,
    Paragraph,
    Row,
    Section,
    Table,
    Tone,
    inline,
    plain,
)
from stepcheck.writing.steps import place, step_row
from stepcheck.writing.text import listed

_TONES: dict[str, Tone] = {
    "reached": "good",
    "followed through": "good",
    "done another way": "good",
    "passed over": "good",
    "undecided": "open",
    "not reached": "bad",
}


def feedback_page(script: Script, rubric: Rubric, model_answer: bool) -> Page:
    blocks: list[Block] = [Paragraph(total(script), lead="Mark:", style="key"), *_overridden(script.override)]
    if len(script.questions) > 1:
        rows = [[plain(q.question), mark_range(q), str(rounded(q.out_of))] for q in script.questions]
        blocks.append(Table(["Question", "Mark", "Out of"], rows, align="lrr"))
    for marked, question in zip(script.questions, rubric.questions, strict=True):
        title = f"{plain(marked.question)}: {out_of(marked)}"
        blocks.append(Section(title, question_blocks(marked, question, model_answer)))
    return Page(f"Feedback for {plain(script.student.name)}", blocks, plain(rubric.title))


def question_blocks(marked: QuestionMark, question: Question, model_answer: bool) -> list[Block]:
    blocks: list[Block] = [Paragraph(question.text)] if question.text else []
    blocks += task(question)
    blocks += _overridden(marked.override) or [Paragraph("", lead=marked.summary)]
    if marked.score is None:
        blocks += [Paragraph("A person will decide this mark, because:"), Bullets(marked.doubts)]
    if marked.letters:
        letters = [f"{inline(theirs)} as {inline(ours)}" for theirs, ours in marked.letters.items()]
        blocks.append(
            Paragraph(f"Your letters are written below in this way: {listed(letters)}.", style="quiet")
        )
    if asides := [step for step in marked.steps if step.is_aside]:
        blocks.append(Details("Definitions and work on the side", [working_chain(asides)], unfolded=True))
    if route := [step for step in marked.steps if step.on_route]:
        blocks.append(working_chain(route))
    if marked.override is None and marked.highest > 0 and route:
        blocks.append(_account(marked))
    if others := [step for step in marked.steps if not (step.on_route or step.is_aside)]:
        blocks.append(
            Details("Other lines, which neither earn nor lose marks", [working_chain(others)], not route)
        )
    if model_answer:
        blocks.append(Details("Model answer", [link_chain(question.model)], unfolded=True))
    return blocks


def working_chain(steps: Sequence[MarkedStep]) -> Chain:
    path = steps[0].step.span.path
    above = (None, *(marked.step for marked in steps))
    return Chain([_row(marked, before, path) for marked, before in zip(steps, above, strict=False)])


def _row(marked: MarkedStep, above: Step | None, path: str) -> Row:
    row = step_row(marked.step, path, above)
    if marked.slip is not None:
        cost = (
            f"This slip costs {marks(marked.slip.cost)}."
            if marked.slip.cost
            else "This slip costs no more marks."
        )
        note = Paragraph("Later lines are judged from your line.", lead=cost)
        return replace(row, below=[*row.below[:1], note, *row.below[1:]])
    if marked.step.echoes is not None:
        return replace(row, below=[Paragraph(marked.remark, style="quiet"), *row.below[1:]])
    return replace(row, below=[Paragraph(marked.remark), *row.below]) if marked.remark else row


def _account(marked: QuestionMark) -> Table:
    """Where each mark comes from. It does not give away a milestone that was not reached."""
    names = [*(f"Milestone {number}" for number in range(1, len(marked.stages))), "Result"]
    rows = [_stage_row(name, stage) for name, stage in zip(names, marked.stages, strict=True)]
    for each in marked.steps:
        if each.slip is not None and each.slip.cost:
            rows.append(
                ["Slip", place(each.step.span), Mark("bad", "charged once"), f"−{rounded(each.slip.cost)}"]
            )
    return Table(["Marks for", "Where", "Outcome", "Marks"], rows, align="lllr")


def _stage_row(name: str, stage: StageMark) -> list[str | Mark]:
    worth = str(rounded(stage.marks))
    earned = {"not reached": f"0 of {worth}", "undecided": f"up to {worth}"}.get(stage.outcome, worth)
    return [name, place(stage.span) if stage.span else "", Mark(_TONES[stage.outcome], stage.outcome), earned]


def _overridden(override: Override | None) -> list[Block]:
    return [Paragraph(plain(override.reason), lead="The instructor set this mark.")] if override else []
