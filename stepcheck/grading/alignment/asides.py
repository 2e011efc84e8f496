"""Calculations on the side. A part that is worked out apart counts as if it were worked out in place."""

from collections.abc import Sequence
from fractions import Fraction

from stepcheck.grading.alignment.working import Aside, Route, Working
from stepcheck.grading.similarity.forms import Form
from stepcheck.reading import Line
from stepcheck.terms import Node, Term, as_term

_MOST_STAGES = 8
_Rewrites = dict[Form, list[tuple[Line, Fraction]]]
"""For each part, the lines that rewrite it, and the multiple of it that each is about."""


def asides(route: Route, chains: Sequence[Sequence[Line]], working: Working) -> list[Aside]:
    """Each line of the route with its parts rewritten, step by step, as the sound chains rewrite them."""
    gauge = working.gauge
    rewrites: _Rewrites = {}
    for chain in chains:
        if (head := chain[0].left) is not None and head.misfit is None:
            form, scale = gauge.unscaled(head)
            changes = (
                line for line in chain if line.right is None or gauge.key(line.right) != gauge.key(head)
            )
            rewrites.setdefault(form, []).extend((line, scale) for line in changes)
    stages = min(max(map(len, rewrites.values()), default=0), _MOST_STAGES)
    found = []
    for after, node in enumerate(route.nodes):
        if node is None or node.misfit is not None:
            continue
        # A slip on the side is charged where the route takes it up.
        may_slip = any(hop.state == "slip" for hop in route.hops[after : after + 1])
        for stage in range(stages):
            rewriter = _Rewriter(working, rewrites, stage, may_slip)
            form = rewriter.inside(gauge.written_out(node))
            if not rewriter.used:
                form = rewriter.inside(gauge.unfolded(node))
            if not rewriter.used:
                break
            found += [Aside(form, after, line) for line in rewriter.used]
    return found


class _Rewriter:
    def __init__(self, working: Working, rewrites: _Rewrites, stage: int, may_slip: bool) -> None:
        self._states = ("sound", "slip") if may_slip else ("sound",)
        self._working, self._rewrites, self._stage = working, rewrites, stage
        self.used: list[Line] = []

    def inside(self, line: Node) -> Node:
        """A chain about the line itself is a route of its own, unless it is about a multiple of the line."""
        if isinstance(line, Term):
            form, scale = self._working.gauge.unscaled(line)
            if any(own != scale for _, own in self._rewrites.get(form, [])[:1]):
                return self(line)
        return line.map(self)

    def __call__(self, node: Node) -> Node:
        if not isinstance(node, Term):
            return node
        form, scale = self._working.gauge.unscaled(node)
        lines = self._rewrites.get(form, [])[: self._stage + 1]
        if not lines or any(self._working.as_written(line).state not in self._states for line, _ in lines):
            return node.map(self)
        last, own_scale = lines[-1]
        value = last.right
        if value is None or value.shape != node.shape:
            return node
        self.used.append(last)
        factor = scale / own_scale
        return value if factor == 1 else as_term(factor) * value
