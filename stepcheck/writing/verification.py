"""What `verify` prints: a short table, or every step."""

from collections.abc import Sequence

from stepcheck.results.derivation import DerivationResult
from stepcheck.results.judgement import Verdict
from stepcheck.text import Text, counted, plain
from stepcheck.writing.checks import FALSE_ALARMS, check_tables
from stepcheck.writing.derivation import derivation_blocks, erratum_card, link_row
from stepcheck.writing.judgement import tally
from stepcheck.writing.page import Block, Cell, Equations, Mark, Paragraph, Section, Table
from stepcheck.writing.render.terminal import show


def show_verification(results: Sequence[DerivationResult], every_step: bool = False) -> None:
    blocks: list[Block] = []
    for result in results:
        if every_step:
            blocks.append(Section(f"{plain(result.name)}: {result.title}", derivation_blocks(result)))
        elif failures := _failures(result):
            blocks.append(Section(plain(result.name), failures))
    names = [plain(result.name) for result in results]
    show([*blocks, overview(results, names), Paragraph(totals(results))])


def overview(results: Sequence[DerivationResult], names: Sequence[Text]) -> Table:
    header = ["Derivation", "Proved", "Assumed", "Checks", "Errata", "Result"]
    return Table(header, [[name, *_cells(each)] for name, each in zip(names, results, strict=True)], "lrrrr")


def totals(results: Sequence[DerivationResult]) -> Text:
    verdicts = [link.verdict for result in results for link in result.links]
    checks = [check for result in results for check in result.checks]
    errata = [erratum for result in results for erratum in result.errata]
    words = [tally(verdicts)]
    if checks:
        words.append(
            f"{sum(check.passed for check in checks)} of {counted(len(checks), 'numerical check')} passed."
        )
    if errata:
        confirmed = sum(erratum.is_confirmed for erratum in errata)
        words.append(f"{confirmed} of {counted(len(errata), 'erratum', 'errata')} confirmed.")
    if any(check.method == "monte carlo" for check in checks):
        words.append(FALSE_ALARMS)
    return " ".join(words)


def _cells(result: DerivationResult) -> list[Cell]:
    verdicts = [link.verdict for link in result.links]
    assumed = verdicts.count(Verdict.ASSUMED)
    return [
        _share([verdict is Verdict.PROVED for verdict in verdicts if verdict is not Verdict.ASSUMED]),
        str(assumed or "–"),
        _share([check.passed for check in result.checks]),
        _share([erratum.is_confirmed for erratum in result.errata]),
        _outcome(result),
    ]


def _share(passes: Sequence[bool]) -> Text:
    return f"{sum(passes)}/{len(passes)}" if passes else "–"


def _outcome(result: DerivationResult) -> Mark:
    if result.exit_status:
        return Mark("bad", "failed") if result.exit_status == 1 else Mark.of(Verdict.UNCHECKED)
    verdicts = {link.verdict for link in (*result.links, *(each.corrected for each in result.errata))}
    if Verdict.SUPPORTED in verdicts:
        return Mark.of(Verdict.SUPPORTED)
    return Mark("good", "verified") if Verdict.PROVED in verdicts else Mark.of(Verdict.ASSUMED)


def _failures(result: DerivationResult) -> list[Block]:
    links = [link for link in result.links if link.verdict not in (Verdict.PROVED, Verdict.ASSUMED)]
    errata = [erratum for erratum in result.errata if not erratum.is_confirmed]
    failed = check_tables([check for check in result.checks if not check.passed])
    return [*(Equations([link_row(link)]) for link in links), *map(erratum_card, errata), *failed]
