"""Calculations beside the route.

A part that is worked out apart counts as if it were worked out in place. So does an equation that leads from
a definition to the result.
"""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import islice, product
from typing import Any, NamedTuple, TypeVar, cast

from stepcheck import terms as t
from stepcheck.grading.alignment.restatements import chains_of
from stepcheck.grading.alignment.route import Aside, Route
from stepcheck.grading.alignment.working import Working
from stepcheck.grading.links import sign_of
from stepcheck.grading.similarity.forms import Form
from stepcheck.grading.similarity.padding import trimmed
from stepcheck.grading.similarity.simplicity import regrouped
from stepcheck.reading import WrittenLine
from stepcheck.terms.operands import factors_of

N = TypeVar("N", bound=t.Node)
_MOST_STAGES = 8
_MOST_INSTANCES = 200


class _Rewrite(NamedTuple):
    line: WrittenLine
    value: t.Term
    scale: Fraction
    """The multiple of the part that the line is about."""


_Rewrites = dict[Form, list[_Rewrite]]


def asides(route: Route, working: Working) -> list[Aside]:
    taken = {*route.restated, *route.tracked_lines}
    chains = [
        chain.lines for chain in chains_of(working) if chain.signs and taken.isdisjoint(chain.lines[:1])
    ]
    lines = [line for chain in chains for line in chain]
    found = [*_rewritten(route, chains, working), *_from_definitions(lines, working)]
    used = {aside.line for aside in found}
    return [*found, *_about_products([c for c in chains if used.isdisjoint(c)], route, working)]


def _about_products(
    chains: Sequence[Sequence[WrittenLine]], route: Route, working: Working
) -> Iterator[Aside]:
    """A true chain about a product that the start has once it is multiplied out, such as Bv in (A + cB)v."""
    key = working.matcher.key
    products = {key(each) for part in t.walk(regrouped(route.first)) if (each := _unscaled(part)) is not None}
    for chain in chains:
        head = _unscaled(chain[0].left)
        for line in chain if head is not None and key(head) in products else ():
            if line.readings and not working.is_trivial(line) and working.as_written(line).state == "sound":
                yield Aside(line.readings[0], 0, line)


def _unscaled(node: t.Node | None) -> t.Term | None:
    """The vectors and matrices of a product, if it has several."""
    factors = node.factors if isinstance(node, t.Mul) else ()
    kept = tuple(each for factor in factors for each in factors_of(factor) if not each.is_scalar)
    return t.Mul(kept) if kept[1:] else None


def _rewritten(route: Route, chains: Sequence[Sequence[WrittenLine]], working: Working) -> Iterator[Aside]:
    """Each line of the route with its parts rewritten, step by step, as the sound chains rewrite them."""
    matcher = working.matcher
    rewrites: _Rewrites = {}
    for chain in chains:
        if (generic := chain[0].left) is None or generic.misfit is not None:
            continue
        changes = [line for line in chain if not working.is_trivial(line) and not _is_circular(line)]
        for letters in _instances(generic, route, working):
            head = _put(generic, letters)
            unscaled, scale = matcher.unscaled(head)
            values = ((line, _put(line.right, letters)) for line in changes if line.right is not None)
            rewrites.setdefault(unscaled, []).extend(
                _Rewrite(line, value, scale)
                for line, value in values
                if matcher.key(value) != matcher.key(head)
            )
    stages = min(max(map(len, rewrites.values()), default=0), _MOST_STAGES)
    for after, node in enumerate(route.nodes):
        if node is None or node.misfit is not None:
            continue
        # A slip on the side is charged where the route takes it up.
        may_slip = any(hop.state == "slip" for hop in route.hops[after : after + 1])
        for stage in range(stages):
            rewriter = _Rewriter(working, rewrites, stage, may_slip)
            form = rewriter.inside(matcher.written_out(node))
            if not rewriter.used:
                form = rewriter.inside(matcher.unfolded(node))
            if not rewriter.used:
                break
            yield from (Aside(form, after, line) for line in rewriter.used)


def _from_definitions(lines: Sequence[WrittenLine], working: Working) -> Iterator[Aside]:
    """The true equations that would give the result even if the start's defined names meant nothing."""
    question, matcher = working.question, working.matcher
    if (
        not isinstance(question.start, t.Term)
        or not isinstance(question.goal, t.Term)
        or question.sign != "="
    ):
        return
    defined = t.definitions(question.givens)
    subjects = (part for part in t.walk(question.start) if isinstance(part, t.Var | t.Apply))
    unknowns = {
        part: t.Var(f"u_{{{number}}}", part.shape)
        for number, part in enumerate(subjects)
        if (part.children[0] if isinstance(part, t.Apply) else part) in defined
    }
    result = t.equal(question.start, question.goal)
    ends = {trimmed(matcher.key(each)) for each in (result, t.equal(question.start, question.start))}
    found = []
    for line in lines:
        if not line.readings or sign_of(line.readings[0]) != "=" or working.is_trivial(line):
            continue
        statement = matcher.written_out(line.readings[0])
        if (opened := _put(statement, unknowns)) == statement or trimmed(matcher.key(statement)) in ends:
            continue
        if working.holds(line.readings[0]) and working.holds(t.Implies(opened, _put(result, unknowns))):
            found.append(Aside(statement, 0, line))
    # One such equation may only be the result rearranged, unless the definition is there to start from.
    is_quoted = any(line.left in unknowns and working.is_trivial(line) for line in lines)
    yield from found if is_quoted or found[1:] else ()


def _is_circular(line: WrittenLine) -> bool:
    """Whether it gives a part in terms of that same part."""
    return line.right is not None and any(part == line.left for part in t.walk(line.right))


def _instances(head: t.Term, route: Route, working: Working) -> Iterator[dict[t.Term, t.Term]]:
    """The substitutions under which a rule in its own letters, such as μ_k, fits a part of the route."""
    undefined = working.undefined_names(head)
    if not undefined:
        yield {}
        return
    letters = [each for each in _leaves(head) if not set(undefined).isdisjoint(t.free_names(each))]
    nodes = route.known_nodes
    ours = list(dict.fromkeys(leaf for node in nodes for leaf in _leaves(working.matcher.unfolded(node))))
    choices = product(*([each for each in ours if each.shape == letter.shape] for letter in letters))
    for choice in islice(choices, _MOST_INSTANCES):
        instance = dict(zip(letters, choice, strict=True))
        if any(working.matcher.is_part(_put(head, instance), node) for node in nodes):
            yield instance


def _leaves(node: t.Node) -> list[t.Term]:
    if isinstance(node, t.Var | t.Member):
        return [node]
    return list(dict.fromkeys(leaf for child in node.children for leaf in _leaves(child)))


def _put(node: N, values: Mapping[Any, t.Node]) -> N:
    if not values:
        return node
    return cast(N, values[node]) if node in values else node.map(lambda child: _put(child, values))


class _Rewriter:
    def __init__(self, working: Working, rewrites: _Rewrites, stage: int, may_slip: bool) -> None:
        self._states = ("sound", "slip") if may_slip else ("sound",)
        self._working, self._rewrites, self._stage = working, rewrites, stage
        self.used: list[WrittenLine] = []

    def inside(self, line: t.Node) -> t.Node:
        """A chain about the line itself is a route of its own, unless it is about a multiple of the line."""
        if isinstance(line, t.Term):
            form, scale = self._working.matcher.unscaled(line)
            if any(each.scale != scale for each in self._rewrites.get(form, [])[:1]):
                return self(line)
        return line.map(self)

    def __call__(self, node: t.Node) -> t.Node:
        if not isinstance(node, t.Term):
            return node
        form, scale = self._working.matcher.unscaled(node)
        lines = self._rewrites.get(form, [])[: self._stage + 1]
        if not lines or any(self._working.as_written(line).state not in self._states for line, *_ in lines):
            return node.map(self)
        last, value, own_scale = lines[-1]
        if value.shape != node.shape:
            return node
        self.used.append(last)
        factor = scale / own_scale
        return value if factor == 1 else t.as_term(factor) * value
