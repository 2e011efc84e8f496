"""What the marks on a page mean."""

from collections.abc import Iterable

from stepcheck.results.judgement import Verdict
from stepcheck.writing.page import Block, Mark, Table

_MEANINGS = {
    Verdict.PROVED: "true for every size and every value that the givens allow, by symbolic argument",
    Verdict.REFUTED: "false, with a counterexample that satisfies the givens",
    Verdict.ILL_FORMED: "the shapes do not fit, or the formula is miswritten",
    Verdict.SUPPORTED: "no proof was found, but it held on every numeric trial",
    Verdict.ASSUMED: "a definition, a condition or a cited theorem: recorded, not checked",
    Verdict.UNCHECKED: "not decided, for the reason given: it may well be right",
}


def legend(verdicts: Iterable[Verdict]) -> list[Block]:
    """The key to those that occur."""
    seen = set(verdicts)
    rows = [(Mark.of(verdict), meaning) for verdict, meaning in _MEANINGS.items() if verdict in seen]
    return [Table(["Mark", "Meaning"], rows)] if rows else []
