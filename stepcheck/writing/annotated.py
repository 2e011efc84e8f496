"""The report on checked documents: the findings, then every step with its mark."""

from collections.abc import Sequence

from stepcheck.results.document import FileResult
from stepcheck.writing.findings import summary, with_echoes
from stepcheck.writing.judgement import complaint
from stepcheck.writing.legend import legend
from stepcheck.writing.page import Block, Bullets, Cell, Details, Mark, Page, Paragraph, Section, Table, plain
from stepcheck.writing.steps import given_text, place, step_chain
from stepcheck.writing.text import sentence

_SUBTITLE = "Checked by stepcheck. Each step is shown as it was read."


def annotated_page(files: Sequence[FileResult]) -> Page:
    key = legend(step.verdict for file in files for step in file.steps)
    if len(files) == 1:
        return Page(plain(files[0].path), [_outcome(files[0]), *key, *_sections(files[0])], _SUBTITLE)
    overview = Table(["File", "Result"], [[plain(file.path), _outcome(file).text] for file in files])
    chapters = [Section(plain(file.path), [_outcome(file), *_sections(file)]) for file in files]
    return Page("Checked documents", [overview, *key, *chapters], _SUBTITLE, contents=True)


def _outcome(file: FileResult) -> Paragraph:
    return Paragraph(sentence(summary(file)) if file.error is None else plain(file.error), style="key")


def _sections(file: FileResult) -> list[Block]:
    sections: list[Block] = []
    if rows := _finding_rows(file):
        sections.append(Section("Findings", [Table(["Place", "Verdict", "What is the matter"], rows)]))
    if file.steps:
        sections.append(Section("Every step", [step_chain(file.steps, file.path)]))
    if file.givens:
        givens = Bullets([given_text(given, file.path) for given in file.givens])
        sections.append(Section("Givens", [Details("What was in force, and where it came from", [givens])]))
    return sections


def _finding_rows(file: FileResult) -> list[list[Cell]]:
    rows: list[list[Cell]] = []
    for step, _ in with_echoes(file.steps):
        if step.verdict.is_wrong:
            words = [complaint(step.statement, step.judgement)]
            if step.judgement.misfit is not None:
                words = [step.judgement.misfit.problem]
            if step.suggestion is not None:
                words.append(f"suggestion: {step.suggestion.description}")
            where = place(step.guilty or step.span, file.path)
            rows.append([where, Mark.of(step.verdict), " ".join(map(sentence, words))])
    return rows
