"""From the links of a document to terms, keeping the definitions of new names that they make."""

from dataclasses import replace
from functools import partial

from stepcheck.reading.elaborate.constraints import NotRead, Strength
from stepcheck.reading.elaborate.elaboration import elaborate
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.prose.context import Cue
from stepcheck.reading.steps.claims import stated
from stepcheck.reading.steps.environment import Role
from stepcheck.reading.steps.links import EQUALS, STIPULATING, Link
from stepcheck.reading.steps.statements import Recorder, names_in
from stepcheck.reading.steps.up_to_constants import proportional_readings
from stepcheck.reading.transcript.line import WrittenLine
from stepcheck.reading.transcript.notation import Named
from stepcheck.reading.transcript.vocabulary import Vocabulary
from stepcheck.terms import And, Define, Statement, Term, Var, conjuncts, fresh

MAX_DEFINITIONS = 40
"""The limit for one answer. A step with a name that is defined later still is left to a person."""
_MOST_READINGS = 4


class LinkReader:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._own: dict[str, Named] = {}
        """The names that the student has defined."""

    def define(self, link: Link) -> list[tuple[Define, bool]]:
        """The definitions of new names that the link makes, each with whether the name is on the right."""
        if link.sign not in EQUALS or link.left is None or len(self._own) >= MAX_DEFINITIONS:
            return []
        found = [] if link.previous else self._definitions(link, link.left, link.right)
        is_named = link.sign in (":=", "=:") or link.previous is not None or bool(link.cues & STIPULATING)
        if found or not is_named or link.is_goal:
            return [(each, False) for each in found]
        return [(each, True) for each in self._definitions(link, link.right, link.left)]

    def define_again(self, link: Link) -> list[tuple[Define, bool]]:
        """After "let", a name that the student has defined takes a new meaning."""
        if link.left is None or link.previous or not (link.sign == ":=" or Cue.DEFINITION in link.cues):
            return []
        keys = [subject.symbol.key for subject, _ in self._recorder(link).subjects(link.left)]
        old = self._own.get(keys[0]) if len(keys) == 1 else None
        if not isinstance(old, Var) or keys[0] in names_in(self._vocabulary.environment, link.right):
            return []
        self._vocabulary.release(keys[0], fresh(old, old, *self._vocabulary.bound.values()).name)
        return self.define(link)

    def _recorder(self, link: Link) -> Recorder:
        return Recorder(self._vocabulary.environment, "explicit", link.relation.span, link.ranges)

    def _definitions(self, link: Link, name: tree.Expr, value: tree.Expr) -> list[Define]:
        vocabulary, recorder = self._vocabulary, self._recorder(link)
        try:
            symbols = [subject.symbol for subject, _ in recorder.subjects(name)]
            if not symbols or any(each.key in vocabulary.bound or each.letter == "I" for each in symbols):
                return []
            used = names_in(vocabulary.environment, value, link.ranges)
            if any(each.key in used for each in symbols):
                return []
            assumptions = recorder.definitions(name, value)
            found = [
                vocabulary.definition(assumption.constraints)
                for assumption in assumptions
                if assumption.role is Role.DEFINITION
            ]
        except (NotRead, RecursionError):
            return []
        if len(found) != len(symbols) or not all(isinstance(each, Define) for each in found):
            return []
        if any(each.misfit or each.name in vocabulary.names for each in found):
            return []
        for symbol, definition in zip(symbols, found, strict=True):
            self._own[symbol.key] = definition.name
            vocabulary.bind_defined(symbol.key, definition)
        return found

    def read(self, link: Link, blank: WrittenLine) -> list[WrittenLine]:
        """One line, or one for each label that an index in it stands for."""
        try:
            readings, doubt = self._readings(link)
        except (NotRead, RecursionError) as error:
            why = error.reason if isinstance(error, NotRead) else "it is nested too deeply"
            return [replace(blank, left=self.side(link.left), right=self.side(link.right), why=why)]
        parts = [conjuncts([each]) if isinstance(each, And) else [each] for each in readings]
        lines = []
        for each in zip(*(some for some in parts if len(some) == len(parts[0])), strict=True):
            left, right = (side if isinstance(side, Term) else None for side in each[0].children[:2])
            lines.append(replace(blank, left=left, right=right, readings=each, doubt=blank.doubt or doubt))
        return lines

    def _readings(self, link: Link) -> tuple[list[Statement], str]:
        """The readings whose shapes fit, or else the usual one; and any doubt about them."""
        read = partial(
            elaborate, self._vocabulary, lambda constraints: stated(constraints, link), link.ranges
        )
        usual = read()
        others = [each.key for each in usual.alternatives.values() if each.strength is not Strength.LOOSE]
        readings: list[Statement] = []
        failure = None
        for chosen in [(), *((key,) for key in others[:_MOST_READINGS]), *[others] * (len(others) > 1)]:
            try:
                problem = self._vocabulary.instantiated(read(chosen=chosen) if chosen else usual)
            except NotRead as error:
                failure = failure or error
            else:
                readings += [claim for claim, _ in proportional_readings(problem, link.thread.head)]
        fitting = [each for each in dict.fromkeys(readings) if each.misfit is None]
        if failure and not fitting:
            raise failure
        return fitting or readings[:1], next(iter(usual.doubts), "")

    def side(self, side: tree.Expr | None) -> Term | None:
        if side is None:
            return None
        try:
            elaborated = elaborate(self._vocabulary, lambda constraints: constraints.read(side))
            term = self._vocabulary.instantiated(elaborated).claim
        except (NotRead, RecursionError):
            return None
        return term if isinstance(term, Term) else None
