"""Checking a document: from its text and givens to a verdict for each step."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from stepcheck.reading.elaborate.symbols import SymbolTable
from stepcheck.reading.elaborate.usage import Usage
from stepcheck.reading.given_file import GivenFile
from stepcheck.reading.latex.source.document import Document, Formula, GivenComment
from stepcheck.reading.latex.source.loading import parse_document
from stepcheck.reading.latex.source.statements import parse_given_file
from stepcheck.reading.prose.context import Quality
from stepcheck.reading.prose.contexts import contexts
from stepcheck.reading.steps.environment import Environment
from stepcheck.reading.steps.explicit import ExplicitGivens
from stepcheck.reading.steps.extract import events_of
from stepcheck.reading.steps.findings import as_step
from stepcheck.reading.steps.state import State
from stepcheck.reading.steps.summary import document_givens
from stepcheck.reading.steps.walking import Walker
from stepcheck.results.document import FileResult


def check(
    text: str, given: str | Sequence[str] = (), preamble: str = "", *, name: str | None = None
) -> FileResult:
    """Check LaTeX or Markdown. `given` is a list of statements, or the text of a file of givens.

    The suffix of `name` says which format `text` is in; without a name that is guessed.
    """
    lines = given if isinstance(given, str) else "\n".join(given)
    return check_document(parse_document(text, name, preamble), [GivenFile(lines)])


def check_document(
    document: Document, given: Sequence[GivenFile] = (), progress: Callable[[int, int], None] | None = None
) -> FileResult:
    """`progress` is told how much is done, and out of how much."""
    lines = [line for file in given for line in parse_given_file(file.text, file.path, document.macros)]
    written = [item for item in document.items if isinstance(item, Formula | GivenComment)]
    prose = contexts(document)
    said = [each for context in prose.values() for each in context.said if not each.is_denied]
    sizes = [size for each in said for size in each.sizes]
    variances = [name for each in said if each.quality is Quality.SAMPLE_VARIANCE for name in each.subjects]
    usage = Usage((clause for each in (*lines, *written) for clause in each.clauses), sizes, variances)
    environment = Environment(SymbolTable(usage))
    orders = {id(item): place for place, item in enumerate(document.items)}
    walker = Walker(State(environment), ExplicitGivens(environment, lines), document.path, orders)
    walker.walk(events_of(document.items, prose), progress)
    steps = tuple(as_step(document, each) for each in walker.decided)
    return FileResult(
        document.path, steps, document_givens(environment.lexicon, [each.trial for each in walker.decided])
    )
