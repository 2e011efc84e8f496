"""From a document's formulas to `WrittenLine`s: its steps as terms in a given notation.

Of all that the document supposes, only its definitions of new names are put in force.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from stepcheck.reading.elaborate.usage import Usage
from stepcheck.reading.latex.source.document import Document, Formula, GivenComment, Item
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.prose.context import Cue, ProseContext
from stepcheck.reading.steps.extract import events_of
from stepcheck.reading.steps.links import EQUALS, STEP_SIGNS, STIPULATING, Arrow, Link, Thread
from stepcheck.reading.transcript.line import ARROWS, Position, Stance, WrittenLine
from stepcheck.reading.transcript.link_reader import LinkReader
from stepcheck.reading.transcript.notation import Notation
from stepcheck.reading.transcript.respelling import mended, objective, undecorated, untransposed, written_out
from stepcheck.reading.transcript.vocabulary import Vocabulary
from stepcheck.reading.transcript.words import Surroundings, shorthands, surroundings
from stepcheck.terms import Define, Term, equal

_Place = tuple[int, int, int]
_NAMES_OF_A_LINE = 3
_UNCLEAR_LEFT = "it opens with a relation, and may not go on from the line above"
_FAINT_SIGNS = (r"\approx", r"\to")


class LineReader:
    """The links of a piece of writing, which can be read under one guess at its letters after another."""

    def __init__(
        self, document: Document, items: Sequence[Item], contexts: Mapping[Formula, ProseContext]
    ) -> None:
        self._document = document
        self._threads: dict[Thread, dict[Link, Position]] = {}
        commented = {item: _as_definitions(item) for item in items if isinstance(item, GivenComment)}
        contexts = {
            **contexts,
            **dict.fromkeys(commented.values(), ProseContext(frozenset({Cue.DEFINITION}))),
        }
        kept = [commented[item] if isinstance(item, GivenComment) else item for item in items]
        self._around = surroundings(kept)
        self._shorthands = dict(shorthands(self._around))
        formulas = [formula for formula, around in self._around.items() if not around.is_disowned]
        self._order = {formula: number for number, formula in enumerate(formulas)}
        self._usage = Usage([clause for formula in formulas for clause in formula.clauses])
        for event in events_of(kept, contexts):
            if isinstance(event, Link):
                self._add(event, "opens")
            elif isinstance(event, Arrow):
                for link in event.conclusion:
                    self._add(link, next((a for a in ARROWS if a == event.connective.kind), "implies"))
        firsts = {thread: next(iter(links)) for thread, links in self._threads.items()}
        places = {thread: self._place(link.formula, link.clause) for thread, link in firsts.items()}
        self._threads = dict(sorted(self._threads.items(), key=lambda each: places[each[0]]))
        taken = {id(side) for thread in self._threads for side in (thread.head, *self._shorthands.values())}
        self._alone = [
            (formula, clause)
            for formula in formulas
            for clause in formula.clauses
            if _is_expression(clause, self._around[formula]) and id(clause.chain.sides[0]) not in taken
        ]

    def _add(self, link: Link, position: Position) -> None:
        is_step = link.sign in (*STEP_SIGNS, *_FAINT_SIGNS) and Cue.DENIED not in link.cues
        if link.previous is not None:
            position = "implies" if _is_arrow(link.previous) else "continues"
        if is_step and link.formula in self._order and not _is_arrow(link):
            self._threads.setdefault(link.thread, {})[link] = position

    def _place(self, formula: Formula, clause: tree.Clause) -> _Place:
        return self._order[formula], clause.row, clause.part

    def lines(self, notation: Notation, aliases: Mapping[str, str]) -> list[WrittenLine]:
        """The lines in source order, with each chain in one piece whatever stands between its rows."""
        reader = LinkReader(Vocabulary(notation, self._usage, aliases))
        links = [(link, position) for each in self._threads.values() for link, position in each.items()]
        meant = {link: self._meant(link, notation) for link, _ in links}
        # A name may be used before it is defined, and has the same shape there.
        defining = {link: reader.define(meant[link]) for link, _ in links}
        runs: list[tuple[_Place, list[list[WrittenLine]]]] = []
        above: tree.Expr | None = None
        for link, position in links:
            blank = self._blank(link, position)
            if definitions := defining[link] or reader.define_again(meant[link]):
                lines = [_defining(blank, *each) for each in definitions]
            elif link.left is None and above is not None:
                lines = reader.read(replace(meant[link], left=above), replace(blank, doubt=_UNCLEAR_LEFT))
            else:
                lines = reader.read(meant[link], blank)
            above = meant[link].right if link.formula.display else above
            if position == "continues" and runs and len(runs[-1][1][-1]) == len(lines):
                runs[-1][1].append(lines)
            else:
                runs.append((self._place(link.formula, link.clause), [lines]))
        runs += [(self._place(*each), [[self._loose(*each, reader, notation)]]) for each in self._alone]
        runs.sort(key=lambda each: each[0])
        # A chain about μ_i is one chain about μ_1 and then one about μ_2.
        return [line for _, run in runs for chain in zip(*run, strict=True) for line in chain]

    def _meant(self, link: Link, notation: Notation) -> Link:
        left = link.left and self._side(link.left, notation)
        right = self._side(link.right, notation)
        if link.previous is None and link.sign in EQUALS and len(link.thread.links) == 1:
            left, right = untransposed(left, right, notation.letters)
        return replace(link, left=left, right=right)

    def _side(self, side: tree.Expr, notation: Notation) -> tree.Expr:
        side = undecorated(
            written_out(mended(side), self._shorthands), notation.plain_letters, notation.letters
        )
        return found[0] if (found := objective(side)) else side

    def _blank(self, link: Link, position: Position) -> WrittenLine:
        sign, around = link.relation.span, self._around[link.formula]
        start = link.left.span if link.left is not None and link.previous is None else sign
        extent = (start if start.shares_source(sign) else sign).to(link.right.span)
        doubts = (_doubt(side) for side in (link.left, link.right) if side is not None)
        return WrittenLine(
            sign,
            extent,
            self._document.source(extent).excerpt(extent),
            position,
            _stance(link, around),
            link.sign,
            doubt=max(doubts),
            is_stacked=link.thread.is_stacked,
            remarks=around.remarks(link.clause.after),
            is_optimised=any(objective(side) for side in (link.left, link.right) if side is not None),
        )

    def _loose(
        self, formula: Formula, clause: tree.Clause, reader: LinkReader, notation: Notation
    ) -> WrittenLine:
        side, around = clause.chain.sides[0], self._around[formula]
        return WrittenLine(
            side.span,
            side.span,
            self._document.source(side.span).excerpt(side.span),
            "alone",
            "result" if around.is_result else "claimed",
            left=reader.side(self._side(side, notation)),
            doubt=_doubt(side),
            is_stacked=formula.display and not clause.part and (clause.row > 0 or not around.before.strip()),
            remarks=around.remarks(clause.after),
        )


def _is_arrow(link: Link) -> bool:
    """Whether it is a → between two equations."""
    is_after_equation = link.previous is not None and link.previous.sign == "="
    return link.sign == r"\to" and is_after_equation and link is not link.thread.links[-1]


def _doubt(side: tree.Expr) -> str:
    return "" if mended(side) is side else "it has a typo, and may not have been mended as it was meant"


def _stance(link: Link, around: Surroundings) -> Stance:
    if link.is_goal or Cue.GOAL in link.cues:
        return "announced"
    if around.is_assumed and link.clause.chain.span == link.formula.clauses[0].chain.span:
        return "assumed"
    if around.is_reason or Cue.CITED in link.cues:
        return "reason"
    if Cue.WHERE in link.cues:
        return "explained"
    return "supposed" if link.cues & STIPULATING else "claimed"


def _as_definitions(comment: GivenComment) -> Formula:
    """A `given:` comment may define a name, and nothing else that it says is used."""
    signs = ([relation.sign for relation in clause.chain.relations] for clause in comment.clauses)
    clauses = (clause for clause, each in zip(comment.clauses, signs, strict=True) if each == [":="])
    return Formula(tuple(clauses), False, comment.span)


def _is_expression(clause: tree.Clause, around: Surroundings) -> bool:
    """Whether it has no relation sign, and is a result or long enough to be a line of working."""
    names = (node for node in tree.walk(clause.chain) if isinstance(node, tree.Name | tree.Unparsed))
    return not clause.chain.relations and (around.is_result or len(list(names)) >= _NAMES_OF_A_LINE)


def _defining(blank: WrittenLine, definition: Define, is_reversed: bool) -> WrittenLine:
    left, right = definition.children[::-1] if is_reversed else definition.children
    assert isinstance(left, Term) and isinstance(right, Term)
    return replace(blank, left=left, right=right, readings=(equal(left, right),), definition=definition)
