"""A verified derivation as parts of a page: in full, or as a handout for students."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from stepcheck.results.derivation import DerivationResult, ErratumResult, LinkResult, PartResult
from stepcheck.results.judgement import Verdict
from stepcheck.terms import Statement
from stepcheck.text import plain, sentence
from stepcheck.writing.assumptions import assumptions, local_givens
from stepcheck.writing.checks import check_tables, unsimulated_blocks
from stepcheck.writing.judgement import grounds, statement_row, unfolded
from stepcheck.writing.page import Block, Card, Details, Equations, Formulas, Mark, Paragraph, Row, Section

_ADDED = "added"
_ERRATA = {"error": "Errata: mathematical errors", "slip": "Errata: slips of transcription"}


def derivation_blocks(result: DerivationResult) -> list[Block]:
    """Statement, assumptions, steps, cross-checks, figures and errata."""
    follows_a_source = any(link.place for link in result.links)

    def row(link: LinkResult) -> Row:
        written = link_row(link, link.continues)
        place = f" [{plain(link.place) or _ADDED}]" if follows_a_source else ""
        return replace(written, reason=written.reason + place)

    blocks = _proof_blocks(result, row)
    if numbers := [*check_tables(result.checks), *unsimulated_blocks(result.unsimulated), *result.figures]:
        blocks.append(Section("Numerical cross-check", numbers))
    stated = [*result.givens, *(given for part in result.parts for given in part.givens)]
    errata = sorted(result.errata, key=lambda erratum: position(erratum.place))
    for kind, title in _ERRATA.items():
        cards = [
            replace(erratum_card(erratum, stated), anchor=erratum_anchor(result, erratum))
            for erratum in errata
            if erratum.kind == kind
        ]
        if cards:
            blocks.append(Section(title, cards))
    return blocks


def handout_blocks(result: DerivationResult) -> list[Block]:
    """Statement, assumptions, steps and figures. A step keeps its mark only if it is wrong or unchecked."""

    def row(link: LinkResult) -> Row:
        written = link_row(link, link.continues)
        is_in_doubt = link.verdict.is_wrong or link.verdict is Verdict.UNCHECKED
        return written if is_in_doubt else replace(written, mark=None, below=())

    return [*_proof_blocks(result, row), *result.figures]


def _proof_blocks(result: DerivationResult, row: Callable[[LinkResult], Row]) -> list[Block]:
    blocks: list[Block] = []
    if result.statement:
        blocks.append(Paragraph(result.statement, lead="Result.", style="key"))
    if stated := assumptions(result):
        blocks.append(Section("Assumptions", stated))
    above: list[Statement] = []
    for part in result.parts:
        steps = Equations(list(map(row, part.links)))
        blocks.append(Section(part.title or "Derivation", [*_opening(part, above), steps]))
        above += part.givens
    return blocks


def erratum_anchor(result: DerivationResult, erratum: ErratumResult) -> str:
    return f"erratum-{result.name}-{result.errata.index(erratum) + 1}"


def position(place: str) -> tuple[str, list[int]]:
    """A sort key for a place such as "notes.md, lines 8–12": the file, then the numbers."""
    file, _, lines = place.rpartition(", ")
    return file, [int(number) for number in re.findall(r"[0-9]{1,9}", lines)]


def _opening(part: PartResult, above: Sequence[Statement]) -> list[Block]:
    opening = [Paragraph(part.text)] if part.text else []
    givens = local_givens(part.givens, above)
    then = [Paragraph("Then")] if part.links and givens and isinstance(givens[-1], Formulas) else []
    if opening and givens and isinstance(first := givens[0], Paragraph):
        opening, givens = [Paragraph(f"{part.text} {first.text}")], givens[1:]
    return [*opening, *givens, *then]


def link_chain(links: Sequence[LinkResult]) -> Equations:
    return Equations([link_row(link, link.continues and place > 0) for place, link in enumerate(links)])


def link_row(link: LinkResult, continues: bool = False) -> Row:
    mark, judgement, reason = Mark.of(link.verdict), link.judgement, link.reason
    if link.statement is None:
        return Row(reason=judgement.why, mark=mark, words=sentence(reason))
    below = grounds(judgement)
    if link.verdict is Verdict.ASSUMED:
        below = []
        if judgement.why not in reason:
            reason = f"{reason} ({judgement.why})" if reason else judgement.why
    elif link.verdict.is_wrong:
        below = [unfolded(link.statement, judgement, below)]
    return statement_row(link.statement, reason, mark, below, continues)


def erratum_card(erratum: ErratumResult, stated: Sequence[Statement] = ()) -> Card:
    """An erratum as a card. Its givens are written out, unless the page has `stated` them already."""
    blocks: list[Block] = [Paragraph(sentence(erratum.explanation))]
    blocks += local_givens([given for given in erratum.givens if given not in stated])
    if repeated := local_givens([given for given in erratum.givens if given in stated]):
        blocks.append(Details("Givens", repeated, optional=True))
    blocks.append(Equations([link_row(erratum.written), link_row(erratum.corrected)]))
    if erratum.flagged_at is not None:
        blocks.append(Paragraph(f"Checking the source flags line {erratum.flagged_at}.", style="quiet"))
    if erratum.needs_reader:
        blocks.append(Paragraph(f"It needs a reader: {erratum.needs_reader}.", style="quiet"))
    return Card(plain(erratum.place), blocks, None if erratum.is_confirmed else Mark("bad", "not confirmed"))
