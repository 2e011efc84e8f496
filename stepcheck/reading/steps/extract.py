"""Finding the steps of a document: its chains, continued rows, stacked equations and implications."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from stepcheck.reading.elaborate.names import lone
from stepcheck.reading.latex.source.document import Boundary, Formula, GivenComment, Item, Prose, Unread
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.prose.context import Context, Cue
from stepcheck.reading.steps.links import (
    STIPULATING,
    Arrow,
    Event,
    GeneralItem,
    Link,
    Saying,
    Thread,
)

_WORDS = re.compile(r"[^\W\d_]{2}")
_NEW_PARAGRAPH = re.compile(r"\n\s*\n\W*[A-Z]")
_CASE = re.compile(r"\b(if|when|whenever|provided|for|at|case|unless|otherwise)\b[^.;]*$", re.IGNORECASE)
_BEFORE = {
    Cue.WHERE: re.compile(r"\b(where|with|here)\b"),
    Cue.CONDITION: re.compile(
        r"\b(if|when|whenever|subject|such|s\.?t|given|let|provided|assuming|for|at)\b"
    ),
    Cue.CITED: re.compile(r"\b(since|because|as|using|by|recall)\b"),
}
_THEN = re.compile(r"\bThen\b[^.]*$")
_EXAMPLE = re.compile(r"\b(for example|for instance|e\.g\.)[^.]*$", re.IGNORECASE)
_END_OF_A_CASE = re.compile(r"\b([Oo]therwise|In general|Conversely|More generally|For (every|all|any))\b")
_BOUNDS = ("<", ">", r"\le", r"\ge", r"\ne")
_LEADS_ON = re.compile(r"\b(is|are|equals?|gives|get|becomes|which|so|then|and|or|this)\W*$")
_TRAILING_WORDS = 8  # the most between a statement and a condition that is for it alone
_GENERAL = re.compile(r"[^.]*\b(general|generally|arbitrary|any|without|drop|no longer)\b", re.IGNORECASE)
_NEXT_ITEM = " next item"
_SAY = re.compile(r"\bsay\b|\bdef(inition)?\b")


def events_of(items: Iterable[Item], contexts: Mapping[Formula, Context]) -> list[Event]:
    """In source order, but that what a "where" explains comes before its use."""
    finder = _Finder()
    for item in items:
        if isinstance(item, Formula):
            finder.formula(item, contexts[item])
        elif isinstance(item, Prose):
            finder.prose(item)
        else:
            finder.other(item)
    return finder.events


class _Finder:
    def __init__(self) -> None:
        self.events: list[Event] = []
        self._thread: Thread | None = None
        self._displayed: Thread | None = None
        self._columns: dict[int, Thread] = {}
        self._arrow: tree.Connective | None = None
        self._row: list[Link] = []  # the statements of this row since its last arrow
        self._concluding: Arrow | None = None  # that arrow
        self._words = ""  # since `_thread` last grew
        self._paragraph = 0
        self._in_theorem = False
        self._may_trail = False  # whether a condition some words on could still be for the last statement
        self._count = 0  # of the statements so far
        self._start = 0  # where the events of the last statement begin
        self._host = 0  # where the events of the formula that a "where" would explain begin

    def prose(self, prose: Prose) -> None:
        if self._words.endswith(_NEXT_ITEM) and _GENERAL.match(prose.text):
            self.events.append(GeneralItem())
        self._words = (self._words + " " + prose.text)[-400:]
        self._paragraph += len(_NEW_PARAGRAPH.findall(prose.text)) + 2 * bool(
            _END_OF_A_CASE.search(prose.text)
        )

    def other(self, item: Boundary | GivenComment | Unread) -> None:
        self.events.append(item)
        self._host = self._start = len(self.events)
        if isinstance(item, Unread) or (isinstance(item, Boundary) and item.name != "item"):
            self._thread = self._displayed = self._arrow = None
        if isinstance(item, Boundary):
            self._words += _NEXT_ITEM
            self._in_theorem = item.kind == "theorem" or (self._in_theorem and item.name == "item")

    def formula(self, formula: Formula, context: Context) -> None:
        is_where = Cue.WHERE in context.cues
        if self._in_theorem and Cue.GIVEN_BY in context.cues and not is_where and _THEN.search(self._words):
            context = replace(context, cues=context.cues - {Cue.CONDITION})
        is_goal = Cue.GOAL in context.cues or (self._in_theorem and not context.cues & STIPULATING)
        if not is_where and any(clause.chain.relations for clause in formula.clauses):
            self._host = len(self.events)
        is_case = Cue.CASE in context.cues and not self._in_theorem
        for said in context.said:
            self._add(Saying(said, is_goal, is_where, self._paragraph, is_case), hoisted=is_where)
        self._columns = {}
        for clause in formula.clauses:
            if not clause.part:
                self._row, self._concluding = [], None
            self._arrow = clause.lead or self._arrow
            if clause.chain.relations:
                self._statement(clause, formula, context, is_goal)
            elif not isinstance(side := clause.chain.sides[0], tree.Blank):
                self._expression(side, clause, formula, context)

    def _add(self, event: Event, *, hoisted: bool) -> None:
        self._insert(event, self._host if hoisted else len(self.events))
        self._host += hoisted

    def _insert(self, event: Event, place: int) -> None:
        self._start += place <= self._start and place < len(self.events)
        self.events.insert(place, event)

    def _expression(self, side: tree.Expr, clause: tree.Clause, formula: Formula, context: Context) -> None:
        if isinstance(side, tree.Unparsed) and formula.display:
            self.events.append(Unread(side.reason, side.culprit))
        if clause.bracketed or context.is_size or (clause.part and not clause.lead):
            return
        if formula.display or not (lone(side) or isinstance(side, tree.Number)):
            self._follow(Thread(side, side, formula), formula)

    def _follow(self, thread: Thread, formula: Formula) -> None:
        self._thread, self._words = thread, ""
        if formula.display:
            self._displayed = thread

    def _statement(self, clause: tree.Clause, formula: Formula, context: Context, is_goal: bool) -> None:
        arrow, self._arrow = self._arrow, None
        own = {cue for cue, words in _BEFORE.items() if words.search(clause.before)}
        is_a_bound = clause.bracketed and all(each.sign in _BOUNDS for each in clause.chain.relations)
        is_beside = clause.part > 0 and (is_a_bound or bool(_CASE.search(clause.before)))
        is_next = len(self._words.split()) <= (_TRAILING_WORDS if self._may_trail else 1)
        is_trailing = is_beside or (is_next and {Cue.WHERE, Cue.CASE} <= context.cues)
        self._may_trail = is_trailing or Cue.WHERE not in context.cues
        if not (is_trailing or clause.part or clause.chain.continues or Cue.WHERE in context.cues):
            self._count, self._start = self._count + 1, len(self.events)
        if is_beside:
            own |= {Cue.WHERE, Cue.CONDITION}
        if clause.bracketed or (arrow and arrow.kind == "because"):
            own, arrow = own or {Cue.CITED}, None
        if clause.prefix is not None:
            own.add(Cue.CONDITION)
        is_aside = (
            clause.prefix is None and bool(own) and (clause.part > 0 or Cue.CITED in own or clause.row > 0)
        )
        is_case = clause.prefix is not None or bool(_CASE.search(clause.before)) or Cue.CASE in context.cues
        is_case |= Cue.CONDITION in context.cues and bool(_EXAMPLE.search(self._words))
        is_case &= Cue.WHERE not in own | context.cues and not self._in_theorem
        cues = frozenset(own if is_aside else own | context.cues)
        earlier = self._continued(formula) if arrow else self._thread
        thread = self._thread_for(clause, formula, context, is_aside)
        sides, start = clause.chain.sides, len(thread.links)
        for relation, right in zip(clause.chain.relations, sides[1:], strict=True):
            is_last = right is sides[-1]
            named = relation.sign in (":=", "=:") or (is_last and _SAY.search(clause.after))
            extra = {Cue.DEFINITION} if named else {Cue.CONDITION} if relation.note == "!" else set()
            inherited = cues - {Cue.DEFINITION} if thread.links and "say" in clause.after else cues
            thread.links.append(
                Link(
                    relation,
                    thread.last,
                    right,
                    clause,
                    formula,
                    thread,
                    thread.links[-1] if thread.links else None,
                    inherited | extra,
                    (*relation.cites, *clause.cites, *context.cites, *(arrow.cites if arrow else ())),
                    self._paragraph,
                    is_goal and not (own & STIPULATING),
                    is_case,
                    self._count,
                    is_trailing,
                )
            )
            thread.last = None if isinstance(right, tree.Blank) else right
        links = thread.links[start:]
        if arrow and earlier and earlier.links and not start and thread.head is not None:
            self._implication(arrow, earlier, links)
        elif is_beside:
            for link in links:
                self._insert(link, self._start)
        elif self._concluding and clause.before in ("and", "or") and not start:
            self._concluding.conclusion += links
            self._row += links
            for link in links:
                link.in_arrow = True
        else:
            self._row += [link for link in links if link.sign != r"\in" and Cue.WHERE not in own]
            for link in links:
                self._add(link, hoisted=Cue.WHERE in link.cues and (link.previous is None or is_trailing))
        if not is_aside:
            self._columns[clause.part] = thread
            self._follow(thread, formula)

    def _continued(self, formula: Formula) -> Thread | None:
        """A display goes on from the last display, unless an inline formula stands right before it."""
        if (
            self._thread
            and not self._thread.formula.display
            and formula.display
            and _WORDS.search(self._words)
        ):
            return self._thread if self._thread.links and not self._displayed else self._displayed
        return self._thread

    def _thread_for(self, clause: tree.Clause, formula: Formula, context: Context, is_aside: bool) -> Thread:
        has_words = bool(_WORDS.search(self._words))
        if clause.chain.continues:
            row = (
                [each for each in formula.clauses if each.chain.continues and each.row == clause.row]
                if len(self._columns) > 1
                else []
            )
            thread = self._columns.get(clause.part) if len(row) > 1 else self._continued(formula)
            # In a sentence, as in "aged $> 65$", the left side is mostly in the words.
            is_worded = not formula.display and (
                clause.chain.relations[0].sign != "=" or not _LEADS_ON.search(self._words)
            )
            if thread is None or (has_words and (Cue.NEW_SUBJECT in context.cues or is_worded)):
                return Thread(None, None, formula)
            return thread
        head = clause.chain.sides[0]
        thread, above = Thread(head, head, formula), self._continued(formula)
        if is_aside or above is None or not above.links or not formula.display or clause.part:
            return thread
        if Cue.MENTIONED in above.links[-1].cues:
            return thread
        is_listed = "and" in clause.before.split() or clause.prefix is not None or Cue.WHERE in context.cues
        thread.is_stacked = not has_words and above.formula.display and not is_listed
        is_drawn = Cue.CONSEQUENCE in context.cues or bool(set(context.cites) & set(above.formula.labels))
        if thread.is_stacked or (is_drawn and not is_listed):
            thread.above, above.below, thread.run = above, thread, above.run
        return thread

    def _implication(self, connective: tree.Connective, earlier: Thread, conclusion: list[Link]) -> None:
        thread = conclusion[0].thread
        thread.above, earlier.below, thread.run, thread.is_stacked = earlier, thread, earlier.run, True
        is_inner = earlier.formula is thread.formula and not earlier.is_stacked
        is_same_row = earlier.links[0].clause.row == conclusion[0].clause.row
        premise = list(dict.fromkeys([*self._row, *earlier.links]))
        if is_inner and (is_same_row or len(earlier.links) == 1):
            for link in premise:
                link.in_arrow = True
        for link in conclusion:
            link.in_arrow = True
        self._row, self._concluding = list(conclusion), Arrow(connective, premise, list(conclusion))
        self.events.append(self._concluding)
