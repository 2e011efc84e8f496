"""What `report` writes: a document for each derivation, and one for all."""

from collections.abc import Sequence
from itertools import count, groupby
from pathlib import Path

from stepcheck.results.derivation import DerivationResult
from stepcheck.writing.derivation import derivation_blocks, position
from stepcheck.writing.legend import legend
from stepcheck.writing.output import save_all
from stepcheck.writing.page import Block, Cell, Mark, Page, Paragraph, Section, Table, plain, section_anchor
from stepcheck.writing.text import sentence
from stepcheck.writing.verification import overview, totals

_READING = (
    "Each step has its reason and a mark at the right. The step is judged, and the reason is for the reader."
)
_CROSS_CHECKS = (
    " In a numerical cross-check, the predicted value is the proved formula, evaluated, and the other comes "
    "from first principles. $z$ is their difference in standard errors."
)


def write_reports(
    results: Sequence[DerivationResult],
    out: Path,
    pdf: bool = False,
    html: bool = False,
    combined: bool = True,
) -> None:
    pages = {result.name: derivation_page(result) for result in results}
    if combined and len(results) > 1:
        taken = {name.casefold() for name in pages}
        name = next(name for n in count() if (name := "all" + "_" * n) not in taken)
        pages = {name: combined_page(results)} | pages
    save_all(pages, out, pdf=pdf, html=html)


def derivation_page(result: DerivationResult) -> Page:
    closing = Section("Summary", [Paragraph(totals([result])), *_legend([result])])
    return Page(result.title, [*derivation_blocks(result), closing], plain(result.source))


def combined_page(results: Sequence[DerivationResult]) -> Page:
    titles = [result.title for result in results]
    reading = _READING + _CROSS_CHECKS if any(result.checks for result in results) else _READING
    opening = [Paragraph(totals(results), style="key"), Paragraph(reading), *_legend(results)]
    chapters = [Section(result.title, _chapter(result), new_page=result is results[0]) for result in results]
    closing = [Section("Summary", [overview(results, titles), Paragraph(totals(results))], new_page=True)]
    if index := _errata_index(results):
        closing.append(Section("Index of errata", index))
    subtitle = "Checked and typeset by stepcheck, from the same terms."
    return Page("Verified derivations", [*opening, *chapters, *closing], subtitle, contents=True)


def _errata_index(results: Sequence[DerivationResult]) -> list[Block]:
    """A table for each source, in its own order, so that it can be corrected from top to bottom."""
    errata = [(erratum, number) for number, result in enumerate(results, 1) for erratum in result.errata]
    errata.sort(key=lambda found: position(found[0].place))
    tables: list[Block] = []
    for file, group in groupby(errata, lambda found: position(found[0].place)[0]):
        rows: list[list[Cell]] = []
        targets = []
        for erratum, number in group:
            kind = erratum.kind if erratum.is_confirmed else Mark("bad", "not confirmed")
            lines = erratum.place.removeprefix(f"{file}, ")
            rows.append([plain(lines), kind, sentence(erratum.explanation), str(number)])
            targets.append(section_anchor(number))
        tables.append(
            Table(["Place", "Kind", "What is wrong", "Section"], rows, "lllr", plain(file), targets)
        )
    return tables


def _chapter(result: DerivationResult) -> list[Block]:
    source = [Paragraph(plain(result.source), style="quiet")] if result.source else []
    return [*source, *derivation_blocks(result)]


def _legend(results: Sequence[DerivationResult]) -> list[Block]:
    errata = [link for result in results for each in result.errata for link in (each.written, each.corrected)]
    return legend(link.verdict for link in (*errata, *(link for result in results for link in result.links)))
