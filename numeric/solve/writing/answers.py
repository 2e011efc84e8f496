"""The checked answers as a section of the page."""

from collections import Counter

from numeric.evaluation import Array
from numeric.solve.answers.findings import AnswerFinding, AnswerVerdict, MarkedAnswers, MarkedClass
from numeric.solve.writing.cells import CellFormat
from stepcheck.text import Text, counted, plain
from stepcheck.writing.page import Block, Bullets, Mark, Paragraph, Section, Table, Tone

_TONES: dict[AnswerVerdict, Tone] = {
    AnswerVerdict.RIGHT: "good",
    AnswerVerdict.ROUNDED: "good",
    AnswerVerdict.SCALED: "good",
    AnswerVerdict.FOLLOWS: "likely",
    AnswerVerdict.WRONG: "bad",
    AnswerVerdict.UNCLEAR: "open",
}
_LONGEST_ANSWER = 200


def answers_section(answers: MarkedClass, digits: int) -> Section:
    cells = CellFormat(digits)
    blocks: list[Block] = [Bullets(list(map(plain, answers.notes)))] if answers.notes else []
    blocks += [_script(script, cells) for script in answers.scripts]
    if len(answers.scripts) > 1:
        header = ["Student", "Right", "Follows", "Wrong", "Unclear"]
        blocks.append(Table(header, list(map(_tally, answers.scripts)), "lrrrr", "Stages of each student"))
        slips = Counter(
            name for s in answers.scripts for name in dict.fromkeys(f.slip for f in s.findings) if name
        )
        if slips:
            blocks.append(
                Table(["Likely slip", "Students"], [[n, str(k)] for n, k in slips.most_common()], "lr")
            )
    return Section("Answers", blocks, new_page=True)


def _tally(script: MarkedAnswers) -> list[Text]:
    tones = Counter(_TONES[finding.verdict] for finding in script.findings)
    return [plain(script.student), *(str(tones[tone]) for tone in dict.fromkeys(_TONES.values()))]


def _script(script: MarkedAnswers, cells: CellFormat) -> Block:
    if not script.findings:
        return Paragraph("No answers.", plain(f"{script.student}:"))
    rows = [_row(finding, cells) for finding in script.findings]
    caption = plain(f"{script.student}: {counted(len(rows), 'answer')}")
    return Table(["Stage", "Answer", "Key", "Verdict", ""], rows, caption=caption)


def _row(finding: AnswerFinding, cells: CellFormat) -> list[Text | Mark]:
    key = plain(finding.expected) if isinstance(finding.expected, str) else _entries(finding.expected, cells)
    mark = Mark(_TONES[finding.verdict], finding.verdict.value)
    return [finding.stage, plain(finding.stated[:_LONGEST_ANSWER]), key, mark, _remark(finding, cells)]


def _entries(values: Array, cells: CellFormat) -> Text:
    return "; ".join(", ".join(map(cells, row)) for row in values.reshape(-1, (values.shape or [1])[-1]))


def _remark(finding: AnswerFinding, cells: CellFormat) -> Text:
    parts = [plain(finding.remark)]
    if finding.slip:
        parts.append(finding.slip if finding.verdict is AnswerVerdict.WRONG else f"as from a {finding.slip}")
    allowed = finding.allowed
    if finding.verdict in (AnswerVerdict.ROUNDED, AnswerVerdict.WRONG) and allowed and allowed.low.size == 1:
        low, high = cells(allowed.low.item()), cells(allowed.high.item())
        if low != high:
            parts.append(f"the stages above allow {low} to {high}")
    return "; ".join(filter(None, parts))
