"""Which of the facts in force bear on one statement."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Sequence

from stepcheck.reading.elaborate.constraints import Constraints
from stepcheck.reading.elaborate.symbols import Symbol
from stepcheck.reading.steps.environment import (
    MAX_DEFINITIONS,
    MAX_PER_NAME,
    STANDING,
    Assumption,
    Environment,
    Role,
    quantities,
)

MAX_CONDITIONS = 5
# How long a condition stays in use outside a proof, if it is on a step's own names, and if not.
_NEAR_PARAGRAPHS, _FAR_PARAGRAPHS = 40, 12


class Bearing:
    """`standing` facts are always used. The conditions are used when a step does not hold without them."""

    def __init__(
        self,
        environment: Environment,
        sheet: Constraints,
        *,
        provisional: bool = True,
        without_run: object = None,
        shallow: bool = False,
    ) -> None:
        """`shallow` follows fewer definitions, which is enough to find shapes."""
        self.names: dict[str, Symbol] = dict(sheet.symbols)
        self.standing: list[Assumption] = []
        self.near: list[Assumption] = []  # conditions on none but its own names
        self.far: list[Assumption] = []
        self.doubtful: list[Assumption] = []
        self.unread: list[Assumption] = []
        self.is_cut_short = False
        self._ledger, self._sheet = environment, sheet
        self._provisional, self._without_run = provisional, without_run
        self._most = 2 * (MAX_PER_NAME if shallow else MAX_DEFINITIONS)

    def gather(self, cites: Iterable[str]) -> None:
        environment = self._ledger
        self.standing, others = self._reach(self._sheet.symbols.values(), ())
        for fact in self.standing:
            if fact.role is not Role.SHAPE:
                self.names = fact.sheet.symbols | self.names
        cited = [
            fact
            for label in cites
            for fact in environment.labelled.get(label, ())
            if fact.role not in STANDING
        ]
        own = quantities(self.names.values())
        for fact in dict.fromkeys([*cited, *sorted(others, key=lambda each: each.span[1:3], reverse=True)]):
            if fact.role is Role.UNREAD:
                self.unread.append(fact)
            elif fact.role is Role.DOUBTFUL or not (environment.is_fresh(fact) or fact in cited):
                self.doubtful.append(fact)
            elif self._is_usable(fact) and (fact in cited or not self._pins_down_chance(fact)):
                is_own = fact.role is Role.CONDITION and environment.is_within(fact, own)
                age = 0 if environment.in_proof else environment.paragraph - fact.paragraph
                if fact in cited or (is_own and age <= _NEAR_PARAGRAPHS):
                    self.near.append(fact)
                else:
                    (self.far if age <= _FAR_PARAGRAPHS else self.doubtful).append(fact)

    def suppose(self, supposed: Sequence[Assumption]) -> None:
        """A law that is supposed for one statement stands in for what its subject is elsewhere."""
        subjects = {fact.subject for fact in supposed}
        standing = self.widened(self.standing, supposed) if self.standing else supposed

        def is_replaced(fact: Assumption) -> bool:
            return (
                fact not in supposed and fact.subject in subjects and fact.role in (Role.LAW, Role.DEFINITION)
            )

        self.standing = [fact for fact in standing if not is_replaced(fact)]

    def narrow(self, *, without_inequalities: bool) -> None:
        """Keep the latest few conditions of each kind."""
        for facts in (self.near, self.far, self.doubtful):
            facts[:] = [each for each in facts if not (without_inequalities and each.is_inequality)][
                :MAX_CONDITIONS
            ]

    def widened(self, facts: Sequence[Assumption], conditions: Sequence[Assumption]) -> list[Assumption]:
        """`facts` with these conditions, and with what stands for the names in them."""
        symbols = (symbol for condition in conditions for symbol in condition.sheet.symbols.values())
        return list(dict.fromkeys([*facts, *self._reach(symbols, facts)[0], *conditions]))

    def _reach(
        self, symbols: Iterable[Symbol], known: Iterable[Assumption]
    ) -> tuple[list[Assumption], list[Assumption]]:
        """The standing facts about these names and about the names in those, and the other facts met."""
        standing: list[Assumption] = []
        others: list[Assumption] = []
        seen, pending = set(known), deque(symbols)
        while pending:
            for fact in self._ledger.facts_about(pending.popleft()):
                if fact in seen or not self._is_usable(fact):
                    continue
                seen.add(fact)
                is_a_case = fact.last_paragraph is not None or fact.last_statement is not None
                is_closed = is_a_case and not self._ledger.is_fresh(fact)
                if fact.role not in STANDING or is_closed:
                    others.append(fact)
                elif len(standing) >= self._most and fact.role is not Role.SHAPE:
                    self.is_cut_short = True
                else:
                    standing.append(fact)
                    pending += fact.sheet.symbols.values()
        return standing, others

    def _pins_down_chance(self, fact: Assumption) -> bool:
        """An equation that was solved for one sample says nothing of means over all samples."""
        if not self._sheet.measures or fact.sheet.measures:
            return False
        return any(self._ledger.get(key, Role.LAW) for key in fact.sheet.symbols)

    def _is_usable(self, fact: Assumption) -> bool:
        varied = self._sheet.varied
        is_moved = (fact.subject in varied and fact.role is Role.DEFINITION) or (fact.is_model and varied)
        is_circular = self._without_run is not None and fact.run is self._without_run
        return not (
            fact.is_withdrawn or is_moved or is_circular or (fact.is_provisional and not self._provisional)
        )
