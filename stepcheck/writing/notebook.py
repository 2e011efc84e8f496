"""Results in Jupyter, and in IPython's terminal."""

from stepcheck.results.derivation import DerivationResult, ErratumResult, LinkResult
from stepcheck.results.document import FileResult, Step
from stepcheck.results.judgement import Judgement
from stepcheck.results.simulation import Check
from stepcheck.text import plain, sentence
from stepcheck.writing.checks import check_tables
from stepcheck.writing.derivation import derivation_blocks, erratum_card, link_chain
from stepcheck.writing.findings import finding, findings, summary
from stepcheck.writing.judgement import complaint, evidence
from stepcheck.writing.page import Block, Card, Mark, Paragraph, Section
from stepcheck.writing.render.html import to_html_fragment
from stepcheck.writing.render.terminal import to_terminal
from stepcheck.writing.steps import step_chain


def as_html(result: object) -> str:
    match result:
        case FileResult(error=None):
            outcome = Paragraph(sentence(summary(result)), style="key")
            return to_html_fragment([outcome, step_chain(result.steps, result.path)])
        case Step():
            return to_html_fragment([step_chain([result])])
    return to_html_fragment(_blocks(result))


def as_text(result: object) -> str:
    return to_terminal(_blocks(result), width=100)


def _blocks(result: object) -> list[Block]:
    match result:
        case FileResult(error=str(error)):
            return [Paragraph(plain(error), lead="Error:")]
        case FileResult():
            return findings([result])
        case Step():
            return [finding(result, explain=True)]
        case Judgement():
            return [Card("Verdict", evidence(result), Mark.of(result.verdict), complaint(None, result))]
        case DerivationResult():
            return [Section(result.title, derivation_blocks(result))]
        case LinkResult():
            return [link_chain([result])]
        case ErratumResult():
            return [erratum_card(result)]
        case Check():
            return check_tables([result])
    raise TypeError(f"{type(result).__name__} has no displayed form")
