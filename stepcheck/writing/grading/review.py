"""What the class's page shows of each answer that waits for a person. `review.html` lays it out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from html import escape
from itertools import groupby

from stepcheck.grading.marks import QuestionMark, Script, SourceLine, StageMark
from stepcheck.text import plain, printable
from stepcheck.writing.grading.feedback import letters_read, working_chain
from stepcheck.writing.grading.wording import changed_work, decision, stage_outcome
from stepcheck.writing.page import Block, Bullets, Details, Equations, Mark, Paragraph, RawHtml, Row
from stepcheck.writing.steps import place

_LONGEST_LINE = 2000


def is_marked_whole(script: Script) -> bool:
    """Whether it could not be opened, or its total was typed for earlier work."""
    return bool(script.earlier) or not any(question.stages for question in script.questions)


def groups_alike(scripts: Sequence[Script], question: int) -> list[list[tuple[Script, QuestionMark]]]:
    """The open answers to one question, grouped by how they fared. The largest group comes first."""
    groups: dict[object, list[tuple[Script, QuestionMark]]] = {}
    for script in scripts:
        if (answer := script.questions[question]).score is None and not is_marked_whole(script):
            key = script.student.name if answer.earlier else (answer.review_group, answer.range)
            groups.setdefault(key, []).append((script, answer))
    return sorted(groups.values(), key=len, reverse=True)


def to_decide(answer: QuestionMark) -> list[Block]:
    asked = decision(answer)
    return _asking(asked, [doubt for doubt in answer.doubts if doubt not in asked])


def to_decide_of_whole(script: Script) -> list[Block]:
    if script.earlier:
        return _asking(changed_work(script), [])
    answers = script.undecided
    changes = [f"{plain(each.question)}: {changed_work(each)}" for each in answers if each.earlier]
    return _asking(answers[0].decision, [*answers[0].doubts, *changes])


def _asking(question: str, reasons: Sequence[str]) -> list[Block]:
    return [Paragraph(question, lead="To decide:", style="key"), *([Bullets(reasons)] if reasons else [])]


def outcome(stage: StageMark) -> Mark:
    mark = stage_outcome(stage, is_final=False)
    return replace(mark, word=f"{mark.word}, {place(stage.span)}") if stage.span else mark


def student_lines(answer: QuestionMark) -> list[Block]:
    """The lines as read and then as typed, since the words between them may decide the mark."""
    blocks: list[Block] = []
    if answer.steps:
        labels = {stage.span[1:]: stage.label for stage in answer.stages if stage.span}
        steps = sorted(answer.steps, key=lambda each: each.position)
        rows = [
            replace(row, reason=" · ".join(filter(None, [labels.get(each.step.span[1:]), row.reason])))
            for row, each in zip(working_chain(steps, is_final=False).rows, steps, strict=True)
        ]
        blocks += [*letters_read(answer, "Letters are read"), Equations([_folded(row) for row in rows])]
    if answer.excerpt:
        blocks.append(Details("As typed", [RawHtml("".join(_typed(answer.excerpt)))], unfolded=True))
    return blocks or [Paragraph("Nothing was found under this question.")]


def _folded(row: Row) -> Row:
    """The row without its folded source, which is shown once below all the rows."""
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
