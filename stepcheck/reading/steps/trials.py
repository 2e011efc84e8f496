"""A claim, and what came of putting it to the judge."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, field, replace

from stepcheck.reading.elaborate.constraints import NotRead
from stepcheck.reading.elaborate.elaboration import Write
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.steps.environment import Assumption
from stepcheck.reading.steps.instantiation import NoUsualShapes, Problem
from stepcheck.reading.steps.relevant_assumptions import Bearing
from stepcheck.results.judgement import Judgement, Verdict
from stepcheck.span import Span

UNSTATED = "it holds only under a given that is not stated"


@dataclass(frozen=True)
class Claim:
    write: Write
    sides: Sequence[tree.Expr]
    ranges: Sequence[tree.Range] = ()
    cites: Sequence[str] = ()
    head: tree.Expr | None = None  # of its chain: the f(x) that says what varies
    uses_provisional: bool = False
    uses_conditions: bool = True
    without_run: object = None
    supposed: Sequence[Assumption] = ()  # in force for this claim alone
    is_equation: bool = False
    is_in_a_case: bool = False  # as after "under the null hypothesis"
    is_supposed: bool = False  # it is proved or else assumed, so a short search will do
    is_local: bool = False  # its letters are its own


@dataclass
class Trial:
    judgement: Judgement
    claim: Claim | None = None
    problem: Problem | None = None
    bearing: Bearing | None = None
    chosen: Collection[Hashable] = ()
    notes: list[str] = field(default_factory=list)
    missing: tuple[str, ...] = ()
    guilty: Span | None = None
    is_unfit: bool = False  # it was read, but no usual shapes fit
    other_reading: str = ""  # one under which it may hold
    needs_a_sign_of_a_slip: bool = False
    echoes: Span | None = None

    @staticmethod
    def assumed(why: str) -> Trial:
        return Trial(Judgement(Verdict.ASSUMED, why))

    @property
    def verdict(self) -> Verdict:
        return self.judgement.verdict

    @property
    def holds(self) -> bool:
        return self.verdict in (Verdict.PROVED, Verdict.SUPPORTED)

    def as_unchecked(self, why: str) -> Trial:
        """The counterexample stays, to be shown."""
        return replace(
            self, judgement=replace(self.judgement, verdict=Verdict.UNCHECKED, why=why, misfit=None)
        )

    def as_assumed(self, why: str) -> Trial:
        return Trial(Judgement(Verdict.ASSUMED, why), self.claim, self.problem)


def not_read(error: NotRead, claim: Claim | None = None) -> Trial:
    judgement = Judgement(Verdict.UNCHECKED, error.reason)
    return Trial(judgement, claim, guilty=error.span, is_unfit=isinstance(error, NoUsualShapes))
