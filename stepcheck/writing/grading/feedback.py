"""One student's feedback sheet. It is made from that student's script and the rubric alone.

It says nothing that the mark contradicts. Costs and sums are shown only for a mark that is final and
automatic. Of an open mark it shows what was seen, and of the instructor's mark only the wrong lines.
"""

from collections.abc import Sequence
from dataclasses import replace

from stepcheck.grading.marks import NO_MARKS, MarkedStep, Override, QuestionMark, Script, StageMark, rounded
from stepcheck.grading.rubrics.question import Rubric
from stepcheck.results.document import Step
from stepcheck.text import Text, inline, listed, plain
from stepcheck.writing.derivation import link_chain
from stepcheck.writing.grading.wording import letters, mark_range, marks, out_of, stage_outcome, task, total
from stepcheck.writing.page import (
    Block,
    Bullets,
    Cell,
    Details,
    Equations,
    Mark,
    Page,
    Paragraph,
    Row,
    Section,
    Table,
)
from stepcheck.writing.steps import place, step_row

_CHANGED = "Your work has changed since the instructor marked it."


def feedback_page(script: Script, rubric: Rubric, model_answer: bool) -> Page:
    blocks: list[Block] = [Paragraph(total(script), lead="Mark:", style="key"), *_overridden(script.override)]
    is_total_open = script.earlier is not None and script.score is None
    if is_total_open:
        blocks.append(Paragraph(_CHANGED))
    has_parts = script.override is None and not is_total_open
    if has_parts and len(script.questions) > 1:
        rows = [[plain(q.question), mark_range(q), str(rounded(q.out_of))] for q in script.questions]
        blocks.append(Table(["Question", "Mark", "Out of"], rows, align="lrr"))
    for marked, question in zip(script.questions, rubric.questions, strict=True):
        body: list[Block] = [*([Paragraph(question.text)] if question.text else []), *task(question)]
        if not has_parts:
            body += _wrong_lines(marked) if script.range[1] < script.out_of else []
        elif marked.override:
            body += _overridden(marked.override)
            body += _wrong_lines(marked) if marked.override.score < marked.out_of else []
        else:
            body += _open_answer(marked) if marked.score is None else _marked_answer(marked)
        if model_answer:
            body.append(Details("Model answer", [link_chain(question.model)], unfolded=True))
        blocks.append(Section(plain(marked.question) + f": {out_of(marked)}" * has_parts, body))
    return Page(f"Feedback for {plain(script.student.name)}", blocks, plain(rubric.title))


def letters_read(marked: QuestionMark, opening: Text = "Your letters are written below") -> list[Block]:
    pairs = [f"{inline(theirs)} as {inline(ours)}" for theirs, ours in letters(marked).items()]
    return [Paragraph(f"{opening} in this way: {listed(pairs)}.", style="quiet")] if pairs else []


def working_chain(steps: Sequence[MarkedStep], is_final: bool) -> Equations:
    path = steps[0].step.span.path
    above = (None, *(marked.step for marked in steps))
    return Equations([_row(each, before, path, is_final) for each, before in zip(steps, above, strict=False)])


def _marked_answer(marked: QuestionMark) -> list[Block]:
    account = [_account(marked)] if marked.steps else []
    return [Paragraph("", lead=marked.summary), *_working(marked, account)]


def _open_answer(marked: QuestionMark) -> list[Block]:
    reasons = [*([_CHANGED] if marked.earlier else []), *marked.doubts]
    rows: list[list[Cell]] = [
        [_named(stage), stage_outcome(stage, is_final=False)] for stage in marked.stages
    ]
    seen = [Table(["Looked for", "So far"], rows)] if marked.steps else []
    return [Paragraph("A person will decide this mark, because:"), Bullets(reasons), *_working(marked, seen)]


def _wrong_lines(marked: QuestionMark) -> list[Block]:
    if not (steps := [each.step for each in marked.steps if each.slip]):
        return []
    lead = Paragraph("The automatic check found these lines wrong. It does not decide your mark.")
    return [lead, *letters_read(marked), Equations([step_row(step, steps[0].span.path) for step in steps])]


def _working(marked: QuestionMark, account: Sequence[Block]) -> list[Block]:
    def chain(steps: Sequence[MarkedStep]) -> Equations:
        whole = working_chain(steps, is_final)
        return Equations([_earning_nothing(row) for row in whole.rows]) if marked.score == 0 else whole

    is_final, blocks = marked.score is not None, letters_read(marked)
    if asides := [step for step in marked.steps if not step.on_route and (step.is_aside or step.slip)]:
        blocks.append(Details("Definitions and work on the side", [chain(asides)], unfolded=True))
    if route := [step for step in marked.steps if step.on_route]:
        blocks.append(chain(route))
    if others := [step for step in marked.steps if not (step.on_route or step.is_aside or step.slip)]:
        title = "Other lines" + ", which neither earn nor lose marks" * is_final
        blocks.append(Details(title, [chain(others)], unfolded=not route))
    return [*blocks, *account]


def _earning_nothing(row: Row) -> Row:
    """A tick would read as a mark."""
    if row.mark is None or row.mark.tone not in ("good", "likely"):
        return row
    return replace(row, mark=Mark("neutral", "no marks"), reason=f"{row.reason} holds")


def _row(marked: MarkedStep, above: Step | None, path: str, is_final: bool) -> Row:
    row = step_row(marked.step, path, above)
    if marked.slip is not None:
        cost = marks(marked.slip.cost) if marked.slip.cost else "no more marks"
        note = Paragraph(
            "Later lines are judged from your line." * marked.on_route, lead=f"This slip costs {cost}."
        )
        return replace(row, below=[*row.below[:1], note, *row.below[1:]]) if is_final else row
    if marked.step.echoes is not None:
        return replace(row, below=[Paragraph(marked.remark, style="quiet"), *row.below[1:]])
    return replace(row, below=[Paragraph(marked.remark), *row.below]) if marked.remark else row


def _account(marked: QuestionMark) -> Table:
    """The table that adds up to the mark. It does not give away a milestone that was not reached."""
    rows: list[list[Cell]] = []
    subtotal = NO_MARKS
    for stage in marked.stages:
        outcome = stage_outcome(stage, is_final=True)
        earned = stage.marks if outcome.tone == "good" else NO_MARKS
        shown = str(rounded(earned)) if outcome.tone == "good" else f"0 of {rounded(stage.marks)}"
        rows.append([_named(stage), outcome, shown])
        subtotal += earned
    for each in marked.steps:
        if each.slip is not None and each.slip.cost:
            rows.append(
                [f"Slip, {place(each.step.span)}", Mark("bad", "charged once"), f"−{rounded(each.slip.cost)}"]
            )
            subtotal -= each.slip.cost
    if rest := marked.lowest - subtotal:
        sign = "−" if rest < 0 else "+"
        rows.append(["The whole", Mark("neutral", "as said above"), f"{sign}{rounded(abs(rest))}"])
    return Table(["Marks for", "Outcome", "Marks"], [*rows, ["Total", "", mark_range(marked)]], "llr")


def _named(stage: StageMark) -> Text:
    return f"{stage.label}, {place(stage.span)}" if stage.span else stage.label


def _overridden(override: Override | None) -> list[Block]:
    return [Paragraph(plain(override.reason), lead="The instructor set this mark.")] if override else []
