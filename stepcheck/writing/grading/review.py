"""What the class's page shows of each answer that waits for a person. `review.html` lays it out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from stepcheck.grading.marks import QuestionMark, Script, StageMark
from stepcheck.text import plain, printable
from stepcheck.writing.grading.feedback import letters_read, working_chain
from stepcheck.writing.grading.wording import changed_work, decision, stage_outcome
from stepcheck.writing.page import Block, Bullets, Details, Equations, Mark, Paragraph, Row
from stepcheck.writing.steps import place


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
    """The lines as they were read, each labelled with the milestone that it reaches."""
    if not answer.steps:
        return [] if answer.excerpt else [Paragraph("Nothing was found under this question.")]
    labels = {stage.span[1:]: stage.label for stage in answer.stages if stage.span}
    steps = sorted(answer.steps, key=lambda each: each.position)
    rows = [
        replace(_folded(row), reason=" · ".join(filter(None, [labels.get(each.step.span[1:]), row.reason])))
        for row, each in zip(working_chain(steps, is_final=False).rows, steps, strict=True)
    ]
    return [*letters_read(answer, "Letters are read"), Equations(rows)]


def _folded(row: Row) -> Row:
    """The row without its folded source, which is shown once below all the rows."""
    return replace(row, below=[b for b in row.below if not (isinstance(b, Details) and b.optional)])


def typed_passages(answer: QuestionMark) -> Iterator[tuple[str, list[tuple[int, str]]]]:
    """The numbered source lines of each file or cell, under its name if there are several."""
    has_several = len({line.path for line in answer.excerpt}) > 1
    for (path, cell), lines in groupby(answer.excerpt, lambda line: (line.path, line.cell)):
        where = ", ".join([path] * has_several + [f"cell {cell}"] * (cell is not None))
        yield printable(where), [(each.line, printable(each.text)) for each in lines]
