"""What `report` writes: a document for each derivation, and one for all."""

import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from stepcheck.results.derivation import DerivationResult
from stepcheck.writing.derivation import derivation_blocks
from stepcheck.writing.legend import legend
from stepcheck.writing.output import save_all
from stepcheck.writing.page import Block, Cell, Mark, Page, Paragraph, Section, Table, plain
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
    results: Sequence[DerivationResult], out: Path, pdf: bool = False, html: bool = False
) -> None:
    pages = {result.name: derivation_page(result) for result in results}
    if len(results) > 1:
        taken = {name.casefold() for name in pages}
        name = next(name for n in count() if (name := "all" + "_" * n) not in taken)
        pages = {name: combined_page(results)} | pages
    save_all(pages, out, pdf=pdf, html=html)


def derivation_page(result: DerivationResult) -> Page:
    closing = Section("Summary", [Paragraph(totals([result])), *_legend([result])])
    return Page(result.title, [*derivation_blocks(result), closing], plain(result.source))


def combined_page(results: Sequence[DerivationResult]) -> Page:
    titles = [result.title for result in results]
    reading = _READING + _CROSS_CHECKS * any(result.checks for result in results)
    opening = [Paragraph(totals(results), style="key"), Paragraph(reading), *_legend(results)]
    chapters = [Section(result.title, _chapter(result), new_page=True) for result in results]
    closing = [Section("Summary", [overview(results, titles), Paragraph(totals(results))], new_page=True)]
    if rows := _errata_rows(results):
        index = Table(["Place", "Kind", "What is wrong", "Section"], rows, "lllr")
        closing.append(Section("Index of errata", [index]))
    subtitle = "Checked and typeset by stepcheck, from the same terms."
    return Page("Verified derivations", [*opening, *chapters, *closing], subtitle, contents=True)


def _errata_rows(results: Sequence[DerivationResult]) -> list[list[Cell]]:
    """In the order of the source, so that it can be corrected from top to bottom."""
    errata = [(erratum, number) for number, result in enumerate(results, 1) for erratum in result.errata]
    errata.sort(key=lambda found: _position(found[0].place))
    return [
        [
            plain(erratum.place),
            erratum.kind if erratum.is_confirmed else Mark("bad", "not confirmed"),
            sentence(erratum.explanation),
            str(number),
        ]
        for erratum, number in errata
    ]


def _position(place: str) -> tuple[str, list[int]]:
    """Of a place such as "notes.md, lines 8–12": the file, then the numbers."""
    file, _, within = place.rpartition(",")
    return file, [int(number) for number in re.findall(r"[0-9]{1,9}", within)]


def _chapter(result: DerivationResult) -> list[Block]:
    source = [Paragraph(plain(result.source), style="quiet")] if result.source else []
    return [*source, *derivation_blocks(result)]


def _legend(results: Sequence[DerivationResult]) -> list[Block]:
    errata = [link for result in results for each in result.errata for link in (each.written, each.corrected)]
    return legend(link.verdict for link in (*errata, *(link for result in results for link in result.links)))
