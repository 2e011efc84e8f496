"""What `report` writes: a document for each derivation, and one for all."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

from stepcheck.results.derivation import DerivationResult
from stepcheck.writing.derivation import derivation_blocks
from stepcheck.writing.legend import legend
from stepcheck.writing.numbers import counted
from stepcheck.writing.output import compile_pdf, save
from stepcheck.writing.page import Block, Page, Paragraph, Section, plain
from stepcheck.writing.progress import progress
from stepcheck.writing.render.terminal import show
from stepcheck.writing.verification import overview, totals


def write_reports(
    results: Sequence[DerivationResult], out: Path, pdf: bool = False, html: bool = False
) -> None:
    pages = {result.name: derivation_page(result) for result in results}
    if len(results) > 1:
        taken = {name.casefold() for name in pages}
        pages[next(name for n in count() if (name := "all" + "_" * n) not in taken)] = combined_page(results)
    suffixes = [".tex", *[".html"] * html]
    with progress("Writing reports", len(pages)) as advance:
        for name, page in pages.items():
            for suffix in suffixes:
                save(page, out / f"{name}{suffix}")
            advance(1)
    for suffix in suffixes:
        _announce(out, list(pages), suffix)
    if pdf:
        sources = [out / f"{name}.tex" for name in reversed(pages)]
        with progress("Compiling", len(pages)) as advance, ThreadPoolExecutor(os.cpu_count()) as pool:
            for _ in pool.map(compile_pdf, sources):
                advance(1)
        _announce(out, list(pages), ".pdf")


def derivation_page(result: DerivationResult) -> Page:
    closing = Section("Summary", [Paragraph(totals([result])), *_legend([result])])
    return Page(result.title, [*derivation_blocks(result), closing], plain(result.source))


def combined_page(results: Sequence[DerivationResult]) -> Page:
    titles = [result.title for result in results]
    opening = [Paragraph(totals(results), style="key"), *_legend(results)]
    chapters = [Section(result.title, _chapter(result), new_page=True) for result in results]
    closing = Section("Summary", [overview(results, titles), Paragraph(totals(results))], new_page=True)
    subtitle = "Each step was checked by stepcheck, with every size left symbolic."
    return Page("Verified derivations", [*opening, *chapters, closing], subtitle, contents=True)


def _chapter(result: DerivationResult) -> list[Block]:
    source = [Paragraph(plain(result.source), style="quiet")] if result.source else []
    return [*source, *derivation_blocks(result)]


def _legend(results: Sequence[DerivationResult]) -> list[Block]:
    errata = [link for result in results for each in result.errata for link in (each.written, each.corrected)]
    return legend(link.verdict for link in (*errata, *(link for result in results for link in result.links)))


def _announce(out: Path, names: Sequence[str], suffix: str) -> None:
    others = f", and {counted(len(names) - 1, 'report')} beside it" * (len(names) > 1)
    show([Paragraph(plain(f"Wrote {out / (names[-1] + suffix)}{others}."))])
