"""Routes from a term to a term: the student's chains, joined end to end and read in either direction."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from stepcheck.grading.alignment.asides import asides
from stepcheck.grading.alignment.reductions import with_reductions
from stepcheck.grading.alignment.working import Hop, Route, Working, after_misfit
from stepcheck.grading.links import implies, is_zero, linked, mirrored, sign_of
from stepcheck.grading.similarity.forms import Form
from stepcheck.grading.similarity.matcher import NEAR, START
from stepcheck.reading import Line
from stepcheck.terms import Node, Statement, Term

MAX_ROUTES = 12
_MOST_GAPS_TRIED = 12
_LEFT_SIDE = re.compile(r"^\\\w+\{l\W*h\W*s\W*$", re.IGNORECASE)


@dataclass(frozen=True)
class _Link:
    number: int
    line: Line
    origin: Term | None
    sign: str
    to: Term | None

    @property
    def reversed(self) -> _Link:
        return _Link(self.number, self.line, self.to, mirrored(self.sign), self.origin)


_Chain = tuple[_Link, ...]


def chain_routes(working: Working) -> list[Route]:
    """One for each attempt. A chain that only equals the start, without saying so, opens one with a gap."""
    chains = _chains(with_reductions(working))
    free, routes = list(chains), list[Route]()
    passes = (False,) if working.question.needs_start else (False, True)
    for with_gap in passes:
        for chain in chains:
            if len(routes) == MAX_ROUTES or not any(chain is other for other in free):
                continue
            walk = _Walk(working, free)
            if walk.open_across_gap(chain) if with_gap else walk.open(chain):
                walk.go_on(chain)
                routes.append(walk.route)
    for route in routes:
        taken = {hop.line.span for hop in route.hops}
        others = [[link.line for link in chain] for chain in chains if chain[0].line.span not in taken]
        route.asides = asides(route, others, working)
    return routes


def _chains(lines: Sequence[Line]) -> list[_Chain]:
    chains: list[list[_Link]] = [[]]
    for number, line in enumerate(lines):
        sign = sign_of(line.readings[0]) if line.readings else "="
        if line.position != "continues" or sign is None:
            chains.append([])
        if sign is not None:
            chains[-1].append(_Link(number, line, line.left, sign, line.right))
    return [tuple(chain) for chain in chains if chain]


def _reversed(links: _Chain) -> _Chain:
    return tuple(link.reversed for link in reversed(links))


class _Walk:
    """Builds one route, and takes the chains that it uses out of `free`."""

    def __init__(self, working: Working, free: list[_Chain]) -> None:
        assert isinstance(working.question.start, Term)
        self._start = working.question.start
        self._working, self._gauge, self._free = working, working.gauge, free
        self._signs: list[str] = []
        self.route = Route(self._start)

    def open(self, chain: _Chain) -> bool:
        if (entry := self._entry(chain)) is None:
            return False
        self.route.first = self._start if entry[1][0].origin is None else entry[1][0].origin
        self._take(chain, *entry)
        return True

    def open_across_gap(self, chain: _Chain) -> bool:
        if not self._bridge_gap(chain):
            return False
        gap, gauge = self.route.hops[0], self._gauge
        assert gap.to is not None
        if gauge.place(gap.to) == START and gauge.likeness(gap.to, START) >= NEAR:
            self.route = Route(gap.to, self.route.hops[1:])
            del self._signs[0]
        elif _LEFT_SIDE.search(str(gap.to)) or any(gauge.is_start(line.left) for line in self._working.loose):
            self.route.hops[0] = replace(gap, state="sound")
        return True

    def go_on(self, last: _Chain) -> None:
        """Join whatever takes up from a line of the route, what was written next before what was earlier."""
        while not self._gauge.is_last_word(self.route.tip):
            later = [chain for chain in self._free if chain[0].number > last[0].number]
            earlier = [chain for chain in self._free if chain[0].number < last[0].number]
            for chain in (*later, *earlier):
                entry = self._entry(chain)
                if entry and self._may_join(*entry, is_later=chain[0].number > last[0].number):
                    self._take(chain, *entry)
                    break
            else:
                bridged = next(filter(self._bridge_gap, later[:_MOST_GAPS_TRIED]), None)
                if bridged is None:
                    break
                chain = bridged
            last = chain
        self._without_sequel()
        if not all(implies(sign, self._working.question.sign) for sign in self._signs):
            self.route.doubt = "The relation signs of the chain do not add up to the one that is asked for."

    def _without_sequel(self) -> None:
        """A chain that has reached the goal may go on to set it to 0, or to compare it with something."""
        hops = self.route.hops
        for at, hop in enumerate(hops[1:], 1):
            is_condition = self._signs[at] != "=" or is_zero(hop.to)
            if is_condition and self._gauge.is_goal(hops[at - 1].to):
                del hops[at:], self._signs[at:]
                return

    def _entry(self, chain: _Chain) -> tuple[int, _Chain] | None:
        """The latest line of the route that the chain has, and the chain's links from there."""
        keys = [self._key(node) for node in self.route.nodes]
        origins = [self._key(link.origin) for link in chain]
        latest = [(at, key) for at, key in reversed(list(enumerate(keys))) if key is not None]
        forwards = ((at, self._onward(chain, origins.index(key))) for at, key in latest if key in origins)
        backwards = ((at, _reversed(chain)) for at, key in latest if key == self._key(chain[-1].to))
        return next(forwards, None) or next(backwards, None)

    def _key(self, node: Node | None) -> Form | None:
        return None if node is None else self._gauge.key(node)

    def _onward(self, chain: _Chain, cut: int) -> _Chain:
        """From inside a chain the way is forwards, unless only the way back leads to the goal."""
        forwards, backwards = chain[cut:], _reversed(chain[:cut])
        back, on = (any(self._gauge.is_goal(link.to) for link in way) for way in (backwards, forwards))
        return backwards if back and not on else forwards

    def _may_join(self, at: int, links: _Chain, is_later: bool) -> bool:
        tip, ahead = self.route.tip, links[0].to
        if all(link.to is not None and link.to in self.route.nodes for link in links):
            return False
        if at == len(self.route.hops):
            return True
        if not is_later:
            return False
        if tip is None or ahead is None or not any(hop.is_wrong for hop in self.route.hops[at:]):
            return True
        # After a slip, going back to an earlier stage is a fresh attempt.
        if len(self.route.hops) == 1 and len(links) > 1:
            return False
        reached = self._gauge.place(tip)
        has_finished = reached == self._gauge.goal > 0
        return self._gauge.place(ahead) >= reached or not (len(links) > 1 or has_finished)

    def _take(self, chain: _Chain, at: int, links: _Chain) -> None:
        self._free[:] = [other for other in self._free if other is not chain]
        for number, link in enumerate(links):
            readings = link.line.readings
            if number == 0 and at < len(self.route.hops):
                readings = self._from_tip(link, at)
            self._add(self._working.hop(link.line, link.to, readings), link.sign)

    def _from_tip(self, link: _Link, at: int) -> tuple[Statement, ...]:
        """A row that repeats its left side goes on from the row above, and is judged from that one."""
        tip, readings = self.route.tip, link.line.readings
        is_sound = all(hop.state in ("sound", "gap") for hop in self.route.hops[at:])
        if not isinstance(tip, Term) or link.to is None or not readings or set(self._signs[at:]) != {"="}:
            return readings
        from_tip = linked(tip, link.sign, link.to, readings[0])
        return (from_tip, *readings) if is_sound else (from_tip,)

    def _bridge_gap(self, chain: _Chain) -> bool:
        # The chain may open with the student's own words for what it is about, such as log f(x | π).
        known = (
            at
            for at, link in enumerate(chain[:2])
            if link.origin is not None and not self._working.strange_names(link.origin)
        )
        links = chain[next(known, len(chain)) :]
        tip, head = self.route.tip, links[0].origin if links else None
        if not isinstance(tip, Term) or head is None:
            return False
        # A definition or a rubric's own identity may equal the route without being a part of it.
        if len(chain) == 1 and self._key(head) == self._key(chain[0].to):
            return False
        if not self._working.holds(claim := linked(tip, "=", head)):
            return False
        self._add(replace(self._working.hop(links[0].line, head, [claim]), state="gap"), "=")
        self._take(chain, len(self.route.hops), links)
        return True

    def _add(self, hop: Hop, sign: str) -> None:
        hops = self.route.hops
        if hop.state == "slip" and hops and hops[-1].is_wrong:
            hop = self._after_slip(hop, sign)
        hops.append(hop)
        self._signs.append(sign)

    def _after_slip(self, hop: Hop, sign: str) -> Hop:
        hops = self.route.hops
        slip = max(at for at, each in enumerate(hops) if each.state != "carried")
        before, wrong = self.route.nodes[slip], self.route.tip
        if isinstance(before, Term) and isinstance(hop.to, Term) and hops[slip].state == "slip":
            across = sign if sign != "=" else self._signs[-1]
            if self._working.holds(linked(before, across, hop.to, hop.claim)):
                return replace(hop, state="echo")
        return after_misfit(hop, wrong)
