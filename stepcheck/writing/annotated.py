"""The report on checked documents: the findings, then every step with its mark."""

from collections.abc import Sequence

from stepcheck.results.document import FileResult, Step
from stepcheck.writing.findings import summary, with_echoes
from stepcheck.writing.judgement import complaint, shapes
from stepcheck.writing.legend import legend
from stepcheck.writing.page import Block, Bullets, Cell, Details, Mark, Page, Paragraph, Section, Table, plain
from stepcheck.writing.steps import given_text, place, step_chain
from stepcheck.writing.text import sentence

_SUBTITLE = "Checked by stepcheck. Each step is shown as it was read."
_HEADER = ["Place", "Verdict", "What is the matter"]


def annotated_page(files: Sequence[FileResult]) -> Page:
    key = legend(step.verdict for file in files for step in file.steps)
    if len(files) == 1:
        return Page(plain(files[0].path), [_outcome(files[0]), *key, *_sections(files[0], 1)], _SUBTITLE)
    overview = Table(["File", "Result"], [[plain(file.path), _outcome(file).text] for file in files])
    chapters = [
        Section(plain(file.path), [_outcome(file), *_sections(file, n)]) for n, file in enumerate(files, 1)
    ]
    return Page("Checked documents", [overview, *key, *chapters], _SUBTITLE, contents=True)


def _outcome(file: FileResult) -> Paragraph:
    return Paragraph(sentence(summary(file)) if file.error is None else plain(file.error), style="key")


def _sections(file: FileResult, number: int) -> list[Block]:
    sections: list[Block] = []
    wrong = [step for step, _ in with_echoes(file.steps) if step.verdict.is_wrong]
    anchors = {step.span: f"finding-{number}-{count}" for count, step in enumerate(wrong, 1)}
    if wrong:
        rows = [_finding(step, file.path) for step in wrong]
        targets = [anchors[step.span] for step in wrong]
        sections.append(Section("Findings", [Table(_HEADER, rows, targets=targets)]))
    if file.steps:
        sections.append(Section("Every step", [step_chain(file.steps, file.path, anchors)]))
    # An earlier step stands above, and is named under each step that used it.
    if givens := [given_text(given, file.path) for given in file.givens if given.origin != "earlier step"]:
        sections.append(Section("Givens", [Details("What was in force, and its source", [Bullets(givens)])]))
    return sections


def _finding(step: Step, path: str) -> list[Cell]:
    misfit = step.judgement.misfit
    words = sentence(complaint(step.statement, step.judgement) if misfit is None else shapes(misfit))
    if step.suggestion is not None:
        words += f" Suggestion: {step.suggestion.description.rstrip('.')}."
    return [place(step.guilty or step.span, path), Mark.of(step.verdict), words]
