"""A route: those of a student's lines that lead from a question's start, each with how it fared."""

from dataclasses import dataclass, field, replace
from typing import Literal

from stepcheck.grading.doubts import Doubt
from stepcheck.reading import WrittenLine
from stepcheck.results.judgement import Judgement, Verdict
from stepcheck.terms import Node, Statement

State = Literal["sound", "slip", "echo", "inherited", "carried", "assumed", "unknown", "gap"]
"""How a hop fared.

An `echo` puts right the slip just before it. An `inherited` slip was charged in another question, and a
`carried` one repeats the shape error of the line above. A `gap` is a true link that is not written.
"""
Track = Literal["right", "after a slip", "off"]
"""Whether an expression or statement follows from the start, from a line with a slip, or from neither."""


@dataclass(frozen=True, eq=False)
class Hop:
    """One step of a route. For a gap, `line` is the one at which the student takes up again."""

    line: WrittenLine
    to: Node | None
    claim: Statement | None
    judgement: Judgement
    state: State
    track: Track = "off"

    @property
    def is_wrong(self) -> bool:
        return self.state in ("slip", "echo", "inherited", "carried")


@dataclass(frozen=True)
class Aside:
    """A line of the route as a calculation on the side would rewrite it."""

    form: Node
    after: int
    """How many hops lead to the line."""
    line: WrittenLine


@dataclass
class Route:
    first: Node
    hops: list[Hop] = field(default_factory=list)
    asides: list[Aside] = field(default_factory=list)
    faults: list[Hop] = field(default_factory=list)
    """What is wrong beside the route: false reasons, wrong final values and assumed steps."""
    restated: list[WrittenLine] = field(default_factory=list)
    """The lines that only repeat the question."""
    doubt: Doubt | None = None
    """Why it may earn nothing, whatever its lines are."""
    flaw: str = ""
    """Why it earns nothing."""

    @property
    def nodes(self) -> list[Node | None]:
        """The start, and where each hop arrives if that is on a track."""
        return [self.first, *(None if hop.track == "off" else hop.to for hop in self.hops)]

    @property
    def known_nodes(self) -> list[Node]:
        return [node for node in self.nodes if node is not None]

    @property
    def last_node(self) -> Node:
        return self.known_nodes[-1]

    @property
    def tracked_lines(self) -> set[WrittenLine]:
        """The lines of the hops that arrive on a track."""
        return {hop.line for hop in self.hops if hop.track != "off"}

    @property
    def lines(self) -> list[WrittenLine]:
        return [*self.restated, *(each.line for each in self.hops), *(each.line for each in self.asides)]


def after_misfit(hop: Hop, above: Node | None) -> Hop:
    """Reclassify a slip below an ill-formed line: it repeats that fault, or cannot be judged."""
    if hop.state != "slip" or above is None or hop.judgement.misfit is None or above.misfit is None:
        return hop
    if hop.to is not None and hop.to.misfit is not None and hop.to.misfit.parts == above.misfit.parts:
        return replace(hop, state="carried")
    return unjudged(hop, "it follows a line whose shapes do not fit")


def unjudged(hop: Hop, why: str) -> Hop:
    return replace(hop, judgement=Judgement(Verdict.UNCHECKED, why), state="unknown")
