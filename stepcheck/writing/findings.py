"""What `check` prints: one finding for each slip, in the manner of a compiler, and a summary."""

from collections.abc import Sequence

from stepcheck.results.document import FileResult, Step
from stepcheck.results.judgement import Verdict
from stepcheck.span import Span
from stepcheck.writing.judgement import complaint, tally
from stepcheck.writing.numbers import counted
from stepcheck.writing.page import Block, Card, Mark, Paragraph, Text, Together, inline, plain
from stepcheck.writing.render.terminal import show, to_terminal
from stepcheck.writing.steps import basis, diagnosis, place, source
from stepcheck.writing.text import listed

_MOST_PLACES = 12


def show_findings(files: Sequence[FileResult], explain: bool = False) -> None:
    for file in files:
        if file.error is not None:
            show([Paragraph(plain(file.error), lead="Error:")], err=True)
    if readable := [file for file in files if file.error is None]:
        show(findings(readable, explain))


def describe(step: Step) -> str:
    return to_terminal([finding(step, explain=True)])


def findings(files: Sequence[FileResult], explain: bool = False) -> list[Block]:
    blocks: list[Block] = []
    for file in files:
        for step, echoes in with_echoes(file.steps):
            if explain:
                blocks += [finding(each, explain=True) for each in (step, *echoes)]
            elif step.verdict not in (Verdict.PROVED, Verdict.ASSUMED):
                blocks.append(finding(step, echoes))
    lines = [Paragraph(summary(file), lead=f"{plain(file.path)}:") for file in files]
    if len(files) > 1:
        verdicts = [step.verdict for file in files for step in file.steps]
        lines.append(Paragraph(tally(verdicts), lead=f"{counted(len(files), 'file')}:"))
    return [*blocks, Together(lines)]


def with_echoes(steps: Sequence[Step]) -> list[tuple[Step, list[Step]]]:
    """Each step, with the later ones that only its slip breaks. Those do not come again."""
    echoes_at: dict[Span | None, list[Step]] = {}
    found: list[tuple[Step, list[Step]]] = []
    for step in steps:
        echoes = echoes_at.get(step.echoes)
        if echoes is None and step.verdict is Verdict.ILL_FORMED:
            # An ill-formed side of two links is underlined in both.
            echoes = echoes_at.get(step.guilty)
        if echoes is None:
            found.append((step, echoes := []))
        else:
            echoes.append(step)
        if step.verdict.is_wrong:
            echoes_at[step.span] = echoes
        if step.verdict is Verdict.ILL_FORMED and step.guilty is not None:
            echoes_at[step.guilty] = echoes
    return found


def finding(step: Step, echoes: Sequence[Step] = (), explain: bool = False) -> Card:
    blocks = source(step)
    if explain and step.statement is not None:
        blocks.append(Paragraph(inline(step.statement), lead="Read as:"))
    blocks += diagnosis(step)
    here = place(step.guilty or step.span, step.span.path)
    places = dict.fromkeys(place(echo.span, step.span.path) for echo in echoes)
    if elsewhere := [each for each in places if each != here]:
        blocks.append(Paragraph(f"The same slip breaks the step at {listed(elsewhere)}.", lead="Note:"))
    if explain:
        blocks += basis(step)
    message = complaint(step.statement, step.judgement)
    return Card(plain(step.guilty or step.span), blocks, Mark.of(step.verdict), message)


def summary(file: FileResult) -> Text:
    if not file.steps:
        return "no step was found. A step is a relation, such as =, between two expressions in mathematics."
    count = tally([step.verdict for step in file.steps])
    wrong = [step.guilty or step.span for step, _ in with_echoes(file.steps) if step.verdict.is_wrong]
    if not wrong:
        return count
    if len(wrong) > _MOST_PLACES:
        return f"{count} {counted(len(wrong), 'finding')}."
    places = list(dict.fromkeys(place(span, file.path) for span in wrong))
    if len(places) > 1 and all(each.startswith("line ") for each in places):
        places = [each.replace("line ", "" if n else "lines ") for n, each in enumerate(places)]
    return f"{count} {counted(len(wrong), 'finding')}, at {listed(places)}."
