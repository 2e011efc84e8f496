"""Putting a link into force: as a definition, a law, a condition, or something that may be relied on."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from stepcheck.reading.elaborate.constraints import NotRead
from stepcheck.reading.elaborate.elaboration import Subject
from stepcheck.reading.elaborate.names import bare, is_symbol, lone, split
from stepcheck.reading.elaborate.symbols import Sort, Symbol
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.prose.context import Cue, Quality
from stepcheck.reading.steps.claims import stated
from stepcheck.reading.steps.environment import Assumption, Environment, Origin, Role, quantities
from stepcheck.reading.steps.links import EQUALS, Link, Saying
from stepcheck.reading.steps.statements import Recorder, names_in
from stepcheck.reading.steps.wording import facts_in


@dataclass
class Taker:
    environment: Environment
    taken: list[Assumption] = field(default_factory=list)

    def recorder(self, link: Link, origin: Origin = "text") -> Recorder:
        return Recorder(self.environment, origin, link.relation.span, link.ranges)

    def subject(self, link: Link, side: tree.Expr | None) -> Subject | None:
        """The name or function that `side` is, unless it is one that is built in."""
        found = next((each for each, _ in self.recorder(link).subjects(side)), None) if side else None
        if found and found.symbol.letter in ("I", r"\pi") and not found.symbol.name.name.accents:
            is_integral = any(part == tree.Operator("int", span=part.span) for part in tree.walk(link.right))
            is_own = found.symbol.sort is Sort.FUNCTION or (
                found.symbol.letter == r"\pi" and found.symbol.name.slots
            )
            return found if is_integral or is_own or link.sign == ":=" else None
        return found

    def definable(self, link: Link, side: tree.Expr | None, value: tree.Expr | None) -> Subject | None:
        """A lone name that does not occur in `value`. It may have a value already."""
        subject = self.subject(link, side) if link.sign in EQUALS and value is not None else None
        if subject is None or value is None:
            return None
        names = names_in(self.environment, value, link.ranges)
        old = self.environment.get(subject.symbol.key, Role.DEFINITION)
        return (
            None
            if subject.symbol.key in self.environment.underlying(names, [old] if old else [])
            else subject
        )

    def has_value(self, symbol: Symbol) -> bool:
        environment = self.environment
        old = environment.get(symbol.key, Role.DEFINITION)
        if old is not None:
            return not old.is_provisional
        if symbol.key not in environment.lexicon.declared:
            return False
        tying = [*environment.explicit_about(symbol.key), *environment.explicit_laws_on(symbol.key)]
        return any(len(quantities(fact.sheet.symbols.values())) > 1 for fact in tying)

    def define(
        self, link: Link, name: tree.Expr, value: tree.Expr, origin: Origin = "text"
    ) -> list[Assumption]:
        recorder = self.recorder(link, origin)
        subject = self.subject(link, name)
        key = subject.symbol.key if subject else ""
        old = self.environment.get(key, Role.DEFINITION)
        if old is not None and old.is_explicit:
            return self.condition(link)
        self.environment.withdraw(old)
        if (law := self.environment.get(key, Role.LAW)) and law.is_provisional:
            self.environment.withdraw(law)
        try:
            facts = recorder.definitions(name, value)
        except NotRead:
            facts = self._written_out(recorder, name, value) or [recorder.unread(name, subject=key)]
        return self.put(link, facts)

    def _written_out(self, recorder: Recorder, name: tree.Expr, value: tree.Expr) -> list[Assumption]:
        """x = (x_1, …, x_p)' says only that x is a vector of size p."""
        base, whole = bare(value), lone(name)
        if isinstance(base, tree.Matrix):
            items = (
                [cell for row in base.rows for cell in row]
                if 1 in (len(base.rows), len(base.rows[0]))
                else []
            )
        else:
            items = list(base.items) if isinstance(base, tree.Group) else []
        last = lone(items[-1]) if any(is_symbol(item, r"\dots") for item in items) else None
        if not (
            whole and last and len(last.slots) == 1 and last.name.text.lower() == whole.name.text.lower()
        ):
            return []
        is_set = isinstance(base, tree.Group) and base.bracket == r"\{"
        if (
            is_set
            or last.outline in self.environment.lexicon.usage.arrays
            or self.environment.lexicon.is_declared(whole)
        ):
            return [recorder.fact(Role.DERIVED, lambda sheet: sheet.draft)]
        space = tree.Scripted(tree.Name("R", "bb", span=name.span), None, last.slots[0], span=name.span)
        try:
            return recorder.membership(name, space)
        except NotRead:
            return []

    def condition(self, link: Link, role: Role = Role.CONDITION, origin: Origin = "text") -> list[Assumption]:
        recorder = self.recorder(link, origin)
        try:
            fact = recorder.fact(role, lambda sheet: stated(sheet, link))
        except NotRead:
            if role in (Role.DERIVED, Role.DOUBTFUL) and link.sign in EQUALS:
                return []
            fact = recorder.unread(*filter(None, (link.left, link.right)))
        fact.is_inequality = link.sign in ("<", ">", r"\le", r"\ge", r"\ne")
        if fact.is_inequality and role is Role.CONDITION and link.sign != r"\ne":
            fact.topic = frozenset((link.left, link.right))
        if link.clause.prefix is not None and fact.role is not Role.UNREAD:
            # "H: a = b" names a statement, and does not put it in force.
            role = fact.role = Role.DOUBTFUL
        if role is Role.PROPERTY and link.sign in EQUALS:
            fact.topic = link.left
        if role is Role.CONDITION:
            for key in self.environment.underlying(fact.sheet.symbols):
                if (old := self.environment.get(key, Role.DEFINITION)) and old.is_provisional:
                    self.environment.withdraw(old)
        return self.put(link, [fact])

    def laws(self, link: Link) -> list[Assumption]:
        assert link.left is not None
        try:
            return self.recorder(link).laws(link.left, link.relation, link.right)
        except NotRead:
            return [self.recorder(link).unread(link.left)]

    def declaration(self, link: Link) -> None:
        """A relation that is no step, such as x ∈ ℝᵖ or Σ ≻ 0."""
        if link.left is None or Cue.DENIED in link.cues:
            return
        if link.sign == r"\in":
            try:
                self.put(link, self.recorder(link).membership(link.left, link.right))
            except NotRead:
                self.put(link, [self.recorder(link).unread(link.left)] * bool(split(link.left)))
        elif link.sign in (r"\ne", r"\succ", r"\succeq", r"\prec", r"\preceq"):
            is_property = split(link.left) is not None and not link.is_goal
            is_supposed = Cue.CONDITION in link.cues or Cue.WHERE in link.cues
            self.condition(
                link, Role.PROPERTY if is_property else Role.CONDITION if is_supposed else Role.DOUBTFUL
            )
        elif link.sign == r"\perp":
            self.put(link, [self.recorder(link).unread(link.left, link.right)])

    def saying(self, saying: Saying) -> None:
        recorder = Recorder(self.environment, "text", saying.said.span)
        subjects = (each for node in saying.said.subjects for each in recorder.subjects(node))
        if saying.said.is_denied:
            for subject, _ in subjects:
                self.environment.deny(subject.symbol.key, saying.said.quality)
            return
        if saying.said.quality is Quality.RANDOM:
            for subject, _ in subjects:
                self.environment.introduce(subject.symbol)
        try:
            facts = list(facts_in(recorder, saying.said))
        except NotRead:
            facts = [recorder.unread(*saying.said.subjects)]
        for fact in facts:
            is_about_chance = fact.role is Role.PROPERTY and fact.subject
            if saying.is_goal and fact.role in (Role.PROPERTY, Role.CONDITION) and not is_about_chance:
                fact.role = Role.DOUBTFUL
            if fact.role in (Role.PROPERTY, Role.CONDITION):
                fact.quality = saying.said.quality
                fact.last_paragraph, fact.run = saying.paragraph if saying.is_case else None, saying.said.span
            self._add(fact)

    def put(self, link: Link, facts: Sequence[Assumption]) -> list[Assumption]:
        for fact in facts:
            fact.run = link.thread.run
            if link.is_trailing and fact.role is not Role.SHAPE:
                fact.last_statement = link.statement
            is_for_some_indices = (
                bool(fact.sheet.free_indices) and self.environment.restricted == link.paragraph
            )
            if (is_for_some_indices or Cue.MENTIONED in link.cues) and fact.role is not Role.SHAPE:
                fact.role = Role.UNREAD if is_for_some_indices else Role.DOUBTFUL
            if link.is_case and fact.role is not Role.SHAPE and not fact.parameters:
                fact.last_paragraph = link.paragraph + link.formula.display
            self._add(fact)
        self.cite(link, facts)
        return list(facts)

    def cite(self, link: Link, facts: Sequence[Assumption] = ()) -> None:
        for label in link.clause.labels or link.formula.labels:
            self.environment.labelled[label] += facts

    def _add(self, fact: Assumption) -> None:
        environment = self.environment
        if fact.subject in fact.sheet.symbols and fact.role is not Role.UNREAD:
            environment.introduce(fact.sheet.symbols[fact.subject])
        if fact.role is Role.SHAPE:
            if fact.subject in environment.lexicon.declared and environment.get(fact.subject, Role.SHAPE):
                return
            environment.lexicon.stated.add(fact.subject)
            environment.lexicon.kinds.pop(fact.subject, None)
        if fact.role in (Role.PROPERTY, Role.CONDITION) and fact.last_paragraph is not None:
            environment.close_cases(fact)
        self.taken.append(environment.add(fact))
