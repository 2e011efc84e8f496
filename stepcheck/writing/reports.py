"""What `report` writes: a report or a handout for each derivation, and one for all."""

from collections.abc import Sequence
from itertools import count, groupby
from pathlib import Path

from stepcheck.results.derivation import DerivationResult, ErratumResult
from stepcheck.text import plain, sentence
from stepcheck.writing.derivation import derivation_blocks, erratum_anchor, handout_blocks, position
from stepcheck.writing.judgement import legend
from stepcheck.writing.output import save_all
from stepcheck.writing.page import Block, Cell, Mark, Page, Paragraph, Section, Table
from stepcheck.writing.verification import overview, totals

_READING = (
    "Each step has its reason and a mark at the right. The step is judged, and the reason is for the reader."
)
_PLACES = (
    "In square brackets after its reason is the step's line in the source, or [added] where the source has "
    "no such step. The steps use one notation throughout, and the errata keep the source's own letters."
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
    handout: bool = False,
) -> None:
    single, whole = (handout_page, combined_handout) if handout else (derivation_page, combined_page)
    pages = {result.name: single(result) for result in results}
    if combined and len(results) > 1:
        taken = {name.casefold() for name in pages}
        name = next(name for n in count() if (name := "all" + "_" * n) not in taken)
        pages = {name: whole(results)} | pages
    suffix = "-handout" if handout else ""
    save_all({name + suffix: page for name, page in pages.items()}, out, pdf=pdf, html=html)


def handout_page(result: DerivationResult) -> Page:
    return Page(result.title, handout_blocks(result))


def combined_handout(results: Sequence[DerivationResult]) -> Page:
    chapters = [Section(each.title, handout_blocks(each), new_page=each is results[0]) for each in results]
    return Page("Results and proofs", chapters, contents=True)


def derivation_page(result: DerivationResult) -> Page:
    closing = Section("Summary", [Paragraph(totals([result])), *_about_places([result]), *_legend([result])])
    return Page(result.title, [*derivation_blocks(result), closing], plain(result.source))


def combined_page(results: Sequence[DerivationResult]) -> Page:
    titles = [result.title for result in results]
    reading = _READING + _CROSS_CHECKS if any(result.checks for result in results) else _READING
    opening = [
        Paragraph(totals(results), style="key"),
        Paragraph(reading),
        *_about_places(results),
        *_legend(results),
    ]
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
            rows.append([plain(lines), kind, sentence(erratum.explanation), _finder(erratum), str(number)])
            targets.append(erratum_anchor(results[number - 1], erratum))
        tables.append(
            Table(
                ["Place", "Kind", "What is wrong", "Found by", "Section"], rows, "llllr", plain(file), targets
            )
        )
    return tables


def _finder(erratum: ErratumResult) -> str:
    return "a reader" if erratum.needs_reader else "" if erratum.flagged_at is None else "check"


def _about_places(results: Sequence[DerivationResult]) -> list[Block]:
    return [Paragraph(_PLACES)] if any(link.place for result in results for link in result.links) else []


def _chapter(result: DerivationResult) -> list[Block]:
    source = [Paragraph(plain(result.source), style="quiet")] if result.source else []
    return [*source, *derivation_blocks(result)]


def _legend(results: Sequence[DerivationResult]) -> list[Block]:
    errata = [link for result in results for each in result.errata for link in (each.written, each.corrected)]
    return legend(link.verdict for link in (*errata, *(link for result in results for link in result.links)))
