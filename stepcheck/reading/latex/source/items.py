"""Gathering a document's items in order, and joining formulas that break one expression between them."""

import re
from dataclasses import dataclass
from itertools import takewhile

from stepcheck.reading.latex.source.document import Formula, GivenComment, Item, Prose
from stepcheck.reading.latex.source.structure import Outline
from stepcheck.reading.latex.source.unfinished import unless_finished_nearby
from stepcheck.reading.latex.syntax.clauses import parse_formula
from stepcheck.reading.latex.syntax.slips import open_brackets
from stepcheck.reading.latex.syntax.spelling import respell
from stepcheck.reading.latex.syntax.tree import Unparsed
from stepcheck.reading.latex.syntax.vocabulary import (
    DISPLAY_ENVIRONMENTS,
    INFIXES,
    NARROW_SPACES,
    RELATIONS,
    SIGNS,
    UNSEEN,
    WIDE_SPACES,
)
from stepcheck.reading.latex.tokens import Token, environment_name
from stepcheck.span import Span

CITATION = "(ref)"
"""What stands in the prose for a reference to a label."""
CODE = "(code)"
"""Likewise for code within a line. It may print a term, so the formulas on its two sides are not joined."""

_NUMBER_CITED = re.compile(r"(?<![^\s(~])\((\d{1,3}(?:\.\d{1,3}){0,2}[a-z]?|\*{1,3})\)")
_NAMED_NUMBER = re.compile(r"\b(?:equation|eqn?\.?|formula) (\d{1,3}(?:\.\d{1,3})?)\b", re.IGNORECASE)
_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")
_LAYOUT = UNSEEN | NARROW_SPACES | WIDE_SPACES | {"&", "\\\\", r"\left", r"\right", "."}
_BINARY = SIGNS | INFIXES
_EDGE = 12  # how many tokens are looked at, to find how a formula begins or ends


@dataclass(slots=True)
class _OpenFormula:
    """A formula that the next one may go on with."""

    tokens: list[Token]
    display: bool
    span: Span
    has_relation: bool


class Items:
    def __init__(self) -> None:
        self.outline = Outline(self.add)
        self._items: list[Item] = []
        self._formula: _OpenFormula | None = None
        self._unbalanced: dict[Item, int] = {}  # the open brackets of each formula that is not understood
        self._head: list[Token] = []  # the left side of the last chain that was displayed
        self._words: list[str] = []
        self._cites: list[str] = []
        self._words_span: Span | None = None

    def add_words(self, text: str, span: Span) -> None:
        earlier = self._words_span
        if earlier and not earlier.shares_source(span):
            self._flush()
            earlier = None
        self._words.append(text)
        self._words_span = earlier.to(span) if earlier else span

    def add_citation(self, labels: list[str], span: Span) -> None:
        self.add_words(CITATION, span)
        self._cites.extend(labels)

    def add_label(self, label: str, span: Span) -> None:
        """Give the display just read a label that is written after it."""
        if self._formula and not "".join(self._words).strip():
            self._formula.tokens.extend(Token(text, span) for text in (r"\label", "{", *label, "}"))

    def add(self, item: Item) -> None:
        self._flush()
        self._items.append(item)

    def add_formula(self, tokens: list[Token], display: bool, span: Span) -> None:
        tokens = respell(tokens)
        has_relation = any(token.text in RELATIONS for token in tokens)
        above = self._formula
        if display and has_relation:
            tokens = self._with_head(tokens)
        if above and (link := self._link(above, tokens, display, span, has_relation)) is not None:
            above.tokens.extend([*link, *tokens])
            above.span = above.span.to(span)
            above.display |= display
            above.has_relation |= has_relation or any(token.text in RELATIONS for token in link)
            self._words, self._words_span = [], None
        else:
            self._flush()
            self._formula = _OpenFormula(tokens, display, span, has_relation)

    def _with_head(self, tokens: list[Token]) -> list[Token]:
        r"""A `\phantom` of the last display's left side takes up that chain, whatever was said in between."""
        head = list(takewhile(lambda token: token.text not in RELATIONS, tokens))
        written = _written(head)
        if written[:1] != [r"\phantom"]:
            self._head = head if written else self._head
        elif self._formula and not self._formula.display and written[1:] == _written(self._head):
            first = next(place for place, token in enumerate(tokens) if token.text == r"\phantom")
            return [*tokens[:first], *tokens[first + 1 :]]
        return tokens

    def finish(self) -> tuple[Item, ...]:
        self._flush()
        return unless_finished_nearby(self._items, self._unbalanced)

    def _link(
        self, above: _OpenFormula, tokens: list[Token], display: bool, span: Span, has_relation: bool
    ) -> list[Token] | None:
        """The tokens that join a formula to the one above, or None if it stands on its own."""
        if not above.span.shares_source(span):
            return None
        between = "".join(self._words).strip()
        last, first = _edge(above.tokens[: -_EDGE - 1 : -1]), _edge(tokens[:_EDGE])
        if not last or not first:
            return None
        one_line = above.span.end_line == span.line and not (display or above.display)
        if one_line and between in ("=", "+", "<", ">", "≤", "≥") and self._words_span:
            return respell([Token(between, self._words_span)])  # as in `$a$ = $b$`
        if between:
            return None
        hangs = last in _BINARY - {"*"} or (last in RELATIONS and first not in RELATIONS)
        goes_on = first in _BINARY - {"-"} or (first == "-" and above.has_relation and not has_relation)
        return [Token("\\\\", span)] if hangs or goes_on else None

    def _flush(self) -> None:
        if formula := self._formula:
            if clauses := parse_formula(formula.tokens):
                self._items.append(Formula(clauses, formula.display, formula.span))
                if any(isinstance(side, Unparsed) for clause in clauses for side in clause.chain.sides):
                    self._unbalanced[self._items[-1]] = open_brackets(
                        [token.text for token in formula.tokens]
                    )
            self._formula = None
        if self._words_span:
            text = "\n\n".join(
                re.sub(r"\s+", " ", part) for part in _PARAGRAPH_BREAK.split("".join(self._words))
            )
            cites = (*self._cites, *_NUMBER_CITED.findall(text), *_NAMED_NUMBER.findall(text))
            if text.strip(" "):
                self._items.append(Prose(text, self._words_span, cites))
        self._words, self._cites, self._words_span = [], [], None


class GivensOnly(Items):
    """For a source that is read for its macros: nothing is parsed, and only the givens are kept."""

    def add(self, item: Item) -> None:
        if isinstance(item, GivenComment):
            super().add(item)

    def add_words(self, text: str, span: Span) -> None:
        pass

    def add_formula(self, tokens: list[Token], display: bool, span: Span) -> None:
        pass


def _written(tokens: list[Token]) -> list[str]:
    return [token.text for token in tokens if _edge([token]) and token.text not in ("{", "}")]


def _edge(tokens: list[Token]) -> str:
    """The first of `tokens` that is more than layout."""
    for text, _ in tokens:
        if not (text.isspace() or text in _LAYOUT or environment_name(text) in DISPLAY_ENVIRONMENTS):
            return text
    return ""
