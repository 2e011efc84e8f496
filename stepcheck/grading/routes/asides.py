"""Calculations on the side. A part that is worked out apart counts as if it were worked out in place."""

from collections.abc import Sequence

from stepcheck.grading.likeness.forms import Form
from stepcheck.grading.notation.lines import Line
from stepcheck.grading.routes.working import Aside, Route, Working
from stepcheck.terms import Node, Term

_MOST_STAGES = 8


def asides(route: Route, chains: Sequence[Sequence[Line]], working: Working) -> list[Aside]:
    """Each line of the route with its parts rewritten, step by step, as the sound chains rewrite them."""
    rewrites: dict[Form, list[Line]] = {}
    for chain in chains:
        if (head := chain[0].left) is not None and head.misfit is None:
            rewrites.setdefault(working.gauge.unscaled(head).form, []).extend(chain)
    stages = min(max(map(len, rewrites.values()), default=0), _MOST_STAGES)
    found = []
    for after, node in enumerate(route.nodes):
        if node is None or node.misfit is not None:
            continue
        for stage in range(stages):
            rewriter = _Rewriter(working, rewrites, stage)
            form = working.gauge.written_out(node).map(rewriter)
            if not rewriter.used:
                form = working.gauge.unfolded(node).map(rewriter)
            if not rewriter.used:
                break
            found += [Aside(form, after, line) for line in rewriter.used]
    return found


class _Rewriter:
    def __init__(self, working: Working, rewrites: dict[Form, list[Line]], stage: int) -> None:
        self._working, self._rewrites, self._stage = working, rewrites, stage
        self.used: list[Line] = []

    def __call__(self, node: Node) -> Node:
        if not isinstance(node, Term):
            return node
        form, scale = self._working.gauge.unscaled(node)
        lines = self._rewrites.get(form, [])[: self._stage + 1]
        if not lines or any(self._working.as_written(line).state != "sound" for line in lines):
            return node.map(self)
        head, value = lines[0].left, lines[-1].right
        if head is None or value is None or value.shape != node.shape:
            return node
        if self._working.gauge.key(head) == self._working.gauge.key(value):
            return node.map(self)
        self.used.append(lines[-1])
        factor = scale / self._working.gauge.unscaled(head).coefficient
        return value if factor == 1 else factor * value
