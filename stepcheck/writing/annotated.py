"""The report on checked documents: the findings, the unchecked steps by cause, then every step."""

from collections.abc import Sequence
from dataclasses import replace

from stepcheck.results.document import FileResult
from stepcheck.text import plain, sentence
from stepcheck.writing.checks import simulation_blocks
from stepcheck.writing.findings import finding, slips, summary
from stepcheck.writing.judgement import legend
from stepcheck.writing.page import Block, Bullets, Details, Page, Paragraph, Section, Table
from stepcheck.writing.steps import given_text, places, step_chain
from stepcheck.writing.unchecked import causes

_SUBTITLE = "Checked by stepcheck. Each step is shown as it was read."


def annotated_page(files: Sequence[FileResult]) -> Page:
    key = legend(step.verdict for file in files for step in file.steps)
    if len(files) == 1:
        return Page(plain(files[0].path), [_outcome(files[0]), *_sections(files[0], 1, key)], _SUBTITLE)
    overview = Table(["File", "Result"], [[plain(file.path), _outcome(file).text] for file in files])
    chapters = [
        Section(plain(file.path), [_outcome(file), *_sections(file, n)]) for n, file in enumerate(files, 1)
    ]
    return Page("Checked documents", [overview, *key, *chapters], _SUBTITLE, contents=True)


def _outcome(file: FileResult) -> Paragraph:
    return Paragraph(sentence(summary(file)) if file.error is None else plain(file.error), style="key")


def _sections(file: FileResult, number: int, key: Sequence[Block] = ()) -> list[Block]:
    sections: list[Block] = []
    wrong = [finding(*each) for each in slips([file])]
    if wrong:
        cards = [replace(card, anchor=f"finding-{number}-{count}") for count, card in enumerate(wrong, 1)]
        sections.append(Section("Findings", cards))
    if found := causes([file]):
        rows = [[cause.text, str(len(cause.spans)), places(cause.spans, file.path, 6)] for cause in found]
        sections.append(
            Section(
                "Unchecked steps", [Table(["Cause, or what would settle it", "Steps", "Where"], rows, "lrl")]
            )
        )
    if file.simulation:
        sections.append(Section("Simulation", simulation_blocks(file.simulation, every_check=True)))
    if file.steps:
        sections.append(Section("Every step", [*key, step_chain(file.steps, file.path, in_full=False)]))
    # An earlier step stands above, and is named under each step that used it.
    if givens := [given_text(given, file.path) for given in file.givens if given.origin != "earlier step"]:
        sections.append(Section("Givens", [Details("What was in force, and its source", [Bullets(givens)])]))
    return sections
