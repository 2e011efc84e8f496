"""What `check` prints: one finding for each slip, in the manner of a compiler, and a summary."""

from collections.abc import Sequence

from stepcheck.results.document import FileResult, Step
from stepcheck.results.judgement import Verdict
from stepcheck.span import Span
from stepcheck.text import Text, counted, inline, plain
from stepcheck.writing.checks import simulation_blocks
from stepcheck.writing.judgement import complaint, shapes, tally
from stepcheck.writing.page import Block, Bullets, Card, Mark, Paragraph, Section, Together
from stepcheck.writing.render.terminal import show, to_terminal
from stepcheck.writing.steps import basis, diagnosis, place, places, source
from stepcheck.writing.unchecked import causes

_MOST_CAUSES = 10
_MOST_EMPTY = 2


def show_errors(files: Sequence[FileResult]) -> None:
    for file in files:
        if file.error is not None:
            show([Paragraph(plain(file.error), lead="Error:")], err=True)


def show_findings(files: Sequence[FileResult], explain: bool = False) -> None:
    show_errors(files)
    if readable := [file for file in files if file.error is None]:
        show(findings(readable, explain))


def describe(step: Step) -> str:
    return to_terminal([finding(step, explain=True)])


def findings(files: Sequence[FileResult], explain: bool = False) -> list[Block]:
    """Each slip in full, the unchecked steps by their causes, and a summary. With `explain`, every step."""
    blocks: list[Block] = []
    if explain:
        blocks += [finding(step, explain=True) for file in files for step in file.steps]
    else:
        blocks += [finding(*each) for each in slips(files)]
        blocks += _unchecked(files)
    for file in files:
        if file.simulation and (file.steps or len(files) == 1):
            blocks.append(
                Section(plain(f"Simulation of {file.path}"), simulation_blocks(file.simulation, explain))
            )
    return [*blocks, summaries(files)]


def summaries(files: Sequence[FileResult]) -> Together:
    """A summary line for each file, and a total. Among several, the files with no step share a line."""
    empty = [file for file in files if not file.steps]
    named = [file for file in files if file.steps or len(empty) <= _MOST_EMPTY]
    lines = [Paragraph(summary(file), lead=f"{plain(file.path)}:") for file in named]
    if len(named) < len(files):
        lines.append(Paragraph(f"No step was found in {counted(len(empty), 'file')}."))
    if len(files) > 1:
        verdicts = [step.verdict for file in files for step in file.steps]
        lines.append(Paragraph(tally(verdicts), lead=f"{counted(len(files), 'file')}:"))
    return Together(lines)


def _unchecked(files: Sequence[FileResult]) -> list[Block]:
    found = causes(files)
    if not found:
        return []
    path = files[0].path if len(files) == 1 else ""
    items = [
        f"{cause.text}: {counted(len(cause.spans), 'step')}, at {places(cause.spans, path, 4)}."
        for cause in found[:_MOST_CAUSES]
    ]
    if rest := found[_MOST_CAUSES:]:
        others = counted(sum(len(cause.spans) for cause in rest), "more step")
        items.append(f"{others}, with {counted(len(rest), 'other cause')}. Use --explain to see every step.")
    total = counted(sum(len(cause.spans) for cause in found), "step")
    return [Card(total, [Bullets(items)], Mark.of(Verdict.UNCHECKED))]


def slips(files: Sequence[FileResult]) -> list[tuple[Step, list[Step], list[Step]]]:
    """Each wrong step, with the steps that only its slip breaks, and those that repeat it."""
    found: dict[object, tuple[Step, list[Step], list[Step]]] = {}
    seen = set()  # two documents may input one file
    for file in files:
        for step, echoes in with_echoes(file.steps):
            if step.verdict.is_wrong and step.span not in seen:
                seen.add(step.span)
                misfit = step.judgement.misfit
                slip = (
                    shapes(misfit) if misfit else str(step.span if step.statement is None else step.statement)
                )
                first, all_echoes, repeats = found.setdefault((file.path, slip), (step, [], []))
                all_echoes += echoes
                repeats += [step] * (step is not first)
    return list(found.values())


def with_echoes(steps: Sequence[Step]) -> list[tuple[Step, list[Step]]]:
    """Each step, with the later ones that only its slip breaks. Those do not come again."""
    echoes_at: dict[Span | None, list[Step]] = {}
    found: list[tuple[Step, list[Step]]] = []
    for step in steps:
        echoes = echoes_at.get(step.echoes)
        if echoes is None and step.verdict.is_wrong:
            # A wrong side of two links is underlined in both.
            echoes = echoes_at.get(step.guilty)
        if echoes is None:
            found.append((step, echoes := []))
        else:
            echoes.append(step)
        if step.verdict.is_wrong:
            echoes_at[step.span] = echoes
        if step.verdict.is_wrong and step.guilty is not None:
            echoes_at[step.guilty] = echoes
    return found


def finding(
    step: Step, echoes: Sequence[Step] = (), repeats: Sequence[Step] = (), explain: bool = False
) -> Card:
    blocks = source(step)
    if explain and step.statement is not None:
        blocks.append(Paragraph(inline(step.statement), lead="Read as:"))
    if explain and step.rule and step.verdict not in (Verdict.PROVED, Verdict.ASSUMED):
        blocks.append(Paragraph(step.rule, lead="Role:"))  # the heading of the others says it
    blocks += diagnosis(step)
    here = step.guilty or step.span
    if elsewhere := [echo.span for echo in echoes if place(echo.span, here.path) != place(here, here.path)]:
        blocks.append(
            Paragraph(f"The same slip breaks the step at {places(elsewhere, here.path)}.", lead="Note:")
        )
    if repeats:
        again = places([each.guilty or each.span for each in repeats], here.path)
        blocks.append(Paragraph(f"The same slip is made again at {again}.", lead="Note:"))
    if explain:
        blocks += basis(step)
    return Card(plain(here), blocks, Mark.of(step.verdict), complaint(step.statement, step.judgement))


def gist(step: Step) -> Text:
    """What is the matter and what would mend it, in one line."""
    misfit = step.judgement.misfit
    words = complaint(step.statement, step.judgement) if misfit is None else shapes(misfit).removesuffix(".")
    return words + (f". Suggestion: {step.suggestion.description.rstrip('.')}" if step.suggestion else "")


def summary(file: FileResult) -> Text:
    if not file.steps:
        return "no step was found. A step is a relation, such as =, between two expressions in mathematics."
    count = tally([step.verdict for step in file.steps])
    wrong = [step.guilty or step.span for step, _ in with_echoes(file.steps) if step.verdict.is_wrong]
    if wrong:
        count += f" {counted(len(wrong), 'finding')}, at {places(wrong, file.path)}."
    checks = file.simulation.checks if file.simulation else ()
    if rejected := list(dict.fromkeys(check.span for check in checks if check.span and not check.passed)):
        count += f" The simulation disagrees at {places(rejected, file.path)}."
    return count
