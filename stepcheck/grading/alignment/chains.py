"""The route through an answer whose question leads from one expression to another.

Every expression that the student writes is placed by its value, wherever it stands. It is on the right track
if it equals the start. A false link from a track begins a new one, so that a slip is followed through and
charged once. The links in between need not be written, nor readable.
"""

from dataclasses import dataclass, replace

from stepcheck.grading.alignment.restatements import WrittenChain, chains_of, restatements
from stepcheck.grading.alignment.route import Hop, Route, Track, after_misfit, unjudged
from stepcheck.grading.alignment.working import Working
from stepcheck.grading.doubts import Decision, Doubt
from stepcheck.grading.links import implies, is_zero, linked, repaired
from stepcheck.grading.marks import at_line
from stepcheck.grading.similarity.matcher import AKIN, BUT_FOR_A_SLIP, NEAR, START
from stepcheck.reading import WrittenLine
from stepcheck.terms import Number, Term, equal

_MOST_SLIPS_FOLLOWED = 6


@dataclass(frozen=True, eq=False)
class _TrackedValue:
    term: Term
    track: Track


def chain_route(working: Working) -> Route:
    walk = _ChainAligner(working)
    for chain in chains_of(working):
        if (found := walk.placed(chain)) is not None:
            walk.take(found)
        else:
            walk.take_if_miscopied(chain)
    return walk.finished()


class _ChainAligner:
    def __init__(self, working: Working) -> None:
        question = working.question
        assert isinstance(question.start, Term)
        self._working, self._matcher = working, working.matcher
        self._route = Route(question.start)
        # The stages of an inequality do not all have the value of its start.
        stages = [s.form for s in question.stages if isinstance(s.form, Term) and question.sign[0] in "<>"]
        self._values = [_TrackedValue(term, "right") for term in (question.start, *stages)]
        self._current = self._values[0]
        self._bare_results: list[tuple[int, WrittenChain]] = []
        """The chains that have nothing but the start and the goal, each with the hops before it."""
        self._last: WrittenLine | None = None
        """The last line of the chain before, if that chain was taken."""
        self._has_start = False

    def placed(self, chain: WrittenChain) -> WrittenChain | None:
        """The chain, restated if need be so that it has an expression on a track."""
        if self._working.question.needs_start and self._working.question.sign == "=":
            known = {self._matcher.key(node) for node in self._route.nodes if node and not is_zero(node)}
            return chain if any(self._matcher.key(n) in known for n in chain.nodes if n is not None) else None
        ways = restatements(chain, self._working)
        return next((way for way in ways if any(self._value(n) for n in way.nodes if not is_zero(n))), None)

    def _value(self, node: Term | None) -> _TrackedValue | None:
        if node is None:
            return None
        values = dict.fromkeys((self._current, *self._values))
        return next((value for value in values if self._working.agree(value.term, node)), None)

    def take(self, chain: WrittenChain) -> None:
        matcher, line = self._matcher, chain.lines[0]
        is_start, is_goal = ([test(n) for n in chain.nodes] for test in (matcher.is_start, matcher.is_goal))
        others = [n for n, *ends in zip(chain.nodes, is_start, is_goal, strict=True) if not any(ends)]
        is_idle = len(chain.links) == 1 and (
            line.left == line.right
            or (line.stance == "assumed" and not self._working.as_written(line).is_wrong)
        )
        self._last = chain.lines[-1]
        is_asked = all(implies(sign, self._working.question.sign) for sign in chain.signs) or any(is_start)
        if any(is_goal) and is_asked and not any(map(self._is_own_line, others)):
            self._bare_results.append((len(self._route.hops), chain))
        elif not is_idle and not self._is_condition(chain):
            self._has_start |= any(is_start)
            from_goal = is_goal[0] and not is_goal[-1]
            to_start = is_start[-1] and self._value(chain.nodes[0]) is not None
            self._follow(chain.reversed if (from_goal or to_start) and not is_start[0] else chain)

    def _is_condition(self, chain: WrittenChain) -> bool:
        """Whether it is one relation between the result and something that is no line of the route."""
        matcher = self._matcher
        if len(chain.links) != 1 or not any(map(matcher.is_goal, chain.nodes)):
            return False
        strays = [node for node in chain.nodes if node is not None and self._value(node) is None]
        if len(strays) != 1:
            return False
        if not implies(chain.signs[0], self._working.question.sign):
            return True
        is_miscopied = matcher.best(strays[0]) >= BUT_FOR_A_SLIP
        return not is_miscopied and self._working.as_written(chain.lines[0]).is_wrong

    def _is_own_line(self, node: Term | None) -> bool:
        """Whether it may be work, and is not just a name for the start, such as LHS."""
        return node is None or not self._working.undefined_names(node) or self._value(node) is not None

    def take_if_miscopied(self, chain: WrittenChain) -> None:
        """A row under the route's last, or a chain that opens with a stage but for a slip."""
        head, line, last = chain.nodes[0], chain.lines[0], self._route.last_node
        is_under, self._last = line.is_stacked and self._last is not None and not chain.links, None
        if head is None or not isinstance(last, Term) or self._working.question.needs_start:
            return
        if is_under:
            is_meant = self._matcher.between(head, last) >= AKIN or self._matcher.best(head) >= AKIN
        else:
            is_first = not self._route.hops and len(chain.links) > 1 and len(self._matcher.names(head)) > 1
            is_meant = is_first and self._matcher.likeness(head, START) >= BUT_FOR_A_SLIP
            # A multiple of the start is worked out on the side.
            is_meant &= self._matcher.unscaled(head).form != self._matcher.unscaled(last).form
        if is_meant and (hop := self._working.hop(line, head, [equal(last, head)])).state == "slip":
            self._begin_track(hop, head)
            self._follow(chain)
            self._last = chain.lines[-1]
            if not is_under:
                detail = f"The chain {at_line(line.span)} opens with something other than the start."
                self._route.doubt = Doubt(Decision.EASIER, detail)

    def _follow(self, chain: WrittenChain) -> None:
        head = chain.nodes[0]
        before = self._value(head)
        if before is None and head is not None and self._matcher.best(head) >= NEAR:
            # The chain is charged where it arrives on a track, and is followed through up to there.
            before = None if self._working.undefined_names(head) else _TrackedValue(head, "after a slip")
        if head is not None and before is not None:
            self._take_up(chain.lines[0], head, before)
        for origin, (line, sign), to in zip(chain.nodes, chain.links, chain.nodes[1:], strict=False):
            is_equal = line.sign == "=" and self._working.as_written(line).state == "sound"
            value = before if is_equal and before is not None else self._value(to)
            is_condition = is_zero(to) or not implies(sign, self._working.question.sign)
            if is_condition and value is None and before is not None and self._is_sequel(origin, to):
                self._route.restated += [line]
                return
            before = self._link(line, sign, origin, to, before, value)

    def _is_sequel(self, origin: Term | None, to: Term | None) -> bool:
        """Whether the chain only goes on to set its result to 0, or to compare it with something."""
        return is_zero(to) or self._matcher.is_goal(origin) or self._working.question.sign == "="

    def _take_up(self, line: WrittenLine, head: Term, value: _TrackedValue) -> None:
        """A chain's first expression is a line of the route, unless the route has had it."""
        key = self._matcher.exact
        if any(key(node) == key(head) for node in self._route.known_nodes):
            if line.position == "alone":
                self._route.restated.append(line)
            return
        self._arrive(replace(self._working.agreement(line, value.term, head), state="gap"), value)

    def _link(
        self,
        line: WrittenLine,
        sign: str,
        origin: Term | None,
        to: Term | None,
        before: _TrackedValue | None,
        value: _TrackedValue | None,
    ) -> _TrackedValue | None:
        """Adds the hop, and gives the value of `to`."""
        working, hops = self._working, self._route.hops
        hop = working.hop(line, to, line.readings)
        is_repeated = before is not None and before is not self._current and self._current.track != "right"
        if (
            is_repeated
            and before in self._values
            and hop.is_wrong
            and to is not None
            and isinstance(last := self._route.last_node, Term)
        ):
            # A row that repeats its left side goes on from the row above, and is judged from that one.
            hop, before = working.hop(line, to, [linked(last, sign, to, line.readings[0])]), self._current
        if self._is_left_open(sign) and before is not None and origin is not None and to is not None:
            if value is before and (hop.state != "sound" or sign != "=") and not self._is_miscopied(hop):
                hop = working.agreement(line, origin, to)
            elif hop.state == "sound" and sign != "=":
                hop = unjudged(hop, "it is not proportional in the names that the question varies")
        if hop.state == "sound" and before is not None and to is not None and value is None:
            # An inequality, or a line that is equal only in a reading other than its usual one.
            self._values.append(value := _TrackedValue(to, before.track))
        if hop.state == "slip" and hops and hops[-1].is_wrong:
            is_echo = (
                value is not None
                and (value is not before or self._is_left_open(sign))
                and hops[-1].state == "slip"
            )
            hop = replace(hop, state="echo") if is_echo else after_misfit(hop, origin)
        if value is not None:
            self._check_sign(line, sign, value is before)
            self._arrive(hop, value)
        elif hop.is_wrong and to is not None and before is not None:
            value = self._begin_track(hop, to)
        else:
            hops.append(unjudged(hop, "it is not tied to the start") if hop.is_wrong else hop)
        return value

    def _is_miscopied(self, hop: Hop) -> bool:
        """Whether the link gives a constant the wrong sign or size. It may only drop one."""
        if hop.state != "slip" or hop.claim is None or hop.line.is_optimised or hop.line.sign != "=":
            return False
        mended = repaired(hop.claim, self._working.givens, small_only=True)
        return mended is not None and mended.kind in ("sign", "factor", "power")

    def _is_left_open(self, sign: str) -> bool:
        question = self._working.question
        return question.up_to is not None and sign in ("=", "propto")

    def _check_sign(self, line: WrittenLine, sign: str, is_equal: bool) -> None:
        is_weaker = not implies(sign, self._working.question.sign) and not self._is_left_open(sign)
        if is_equal and (is_weaker or (line.sign == r"\approx" and not isinstance(line.right, Number))):
            detail = f"The step {at_line(line.span)} claims less than is asked for."
            self._route.doubt = Doubt(Decision.SIGNS, detail)

    def _arrive(self, hop: Hop, value: _TrackedValue) -> None:
        self._route.hops.append(replace(hop, track=value.track))
        self._current = value

    def _begin_track(self, hop: Hop, term: Term) -> _TrackedValue:
        value = _TrackedValue(term, "after a slip")
        if sum(each.track != "right" for each in self._values) < _MOST_SLIPS_FOLLOWED:
            self._values.append(value)
        self._arrive(hop, value)
        return value

    def finished(self) -> Route:
        """The result counts if it is stated after the working. Before that it repeats the question."""
        route, count = self._route, len(self._route.hops)
        for at, chain in self._bare_results:
            is_start = any(map(self._matcher.is_start, chain.nodes))
            line = chain.lines[0]
            # Two orders agree whichever is supposed.
            is_supposed_order = chain.is_comparison and count > 0
            if is_supposed_order or (at == count and line.stance not in ("announced", "assumed")):
                self._has_start |= is_start
                self._follow(chain.reversed if self._matcher.is_goal(chain.nodes[0]) else chain)
            else:
                route.restated += chain.lines
                if line.stance == "assumed" and count and not self._has_start:
                    detail = f"The result is assumed {at_line(line.span)}."
                    route.doubt = Doubt(Decision.CIRCULAR, detail)
        is_tied = self._has_start or not self._working.question.needs_start
        return route if is_tied else Route(route.first)
