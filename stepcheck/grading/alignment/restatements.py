"""A student's lines as chains of expressions, and other ways to state a chain that say as much.

One may work in logarithms or exponentials, term by term, or on an inequality as a whole.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from stepcheck import terms as t
from stepcheck.grading.alignment.working import Working
from stepcheck.grading.links import is_zero, mirrored, sign_of
from stepcheck.grading.similarity.padding import trimmed
from stepcheck.grading.similarity.up_to_constants import compared
from stepcheck.reading import WrittenLine


@dataclass(frozen=True)
class WrittenChain:
    lines: tuple[WrittenLine, ...]
    nodes: tuple[t.Term | None, ...]
    """None for what is not understood. An expression that stands alone is a chain of one."""
    signs: tuple[str, ...] = ()
    is_comparison: bool = False
    """Whether it is f(k) ≥ f(j), which is taken as the expression f(k)."""

    @property
    def links(self) -> list[tuple[WrittenLine, str]]:
        return list(zip(self.lines, self.signs, strict=False))

    @property
    def reversed(self) -> WrittenChain:
        return WrittenChain(self.lines[::-1], self.nodes[::-1], tuple(map(mirrored, self.signs[::-1])))

    def mapped(self, change: Callable[[t.Term], t.Term]) -> WrittenChain:
        return replace(self, nodes=tuple(None if node is None else change(node) for node in self.nodes))


def chains_of(working: Working) -> list[WrittenChain]:
    chains: list[WrittenChain] = []
    up_to, is_open = working.question.up_to, False
    for line in working.lines:
        sign = sign_of(line.readings[0]) if line.readings else "="
        is_order = up_to is not None and up_to.kind == "order" and line.readings
        if (
            up_to
            and is_order
            and (order := compared(working.matcher.unfolded(line.readings[0]), up_to.varying))
        ):
            chains.append(WrittenChain((line,), order[:1], is_comparison=True))
        elif line.position == "alone":
            chains.append(WrittenChain((line,), (line.left,)))
        elif sign is not None and line.position == "continues" and is_open:
            last = chains.pop()
            chains.append(WrittenChain((*last.lines, line), (*last.nodes, line.right), (*last.signs, sign)))
        elif sign is not None:
            chains.append(WrittenChain((line,), (line.left, line.right), (sign,)))
        is_open = bool(chains) and chains[-1].lines[-1] is line and bool(chains[-1].signs)
    return chains


def restatements(chain: WrittenChain, working: Working) -> Iterator[WrittenChain]:
    """Equivalent ways to state the chain, the likeliest first."""
    question = working.question
    nodes = [node for node in chain.nodes if node is not None and node.misfit is None]
    has_logarithm = isinstance(question.start, t.Log) and all(node.is_scalar for node in nodes)
    if has_logarithm and question.up_to:
        # Where only an order is asked, a term agrees with its logarithm, but has another form.
        yield chain.mapped(lambda term: _logarithm(term) if _is_exponential(term, working) else term)
    if is_zero(question.goal) and (excess := _excess(chain, question.sign)):
        yield excess
    yield chain
    if has_logarithm:
        yield chain.mapped(_logarithm)
    if isinstance(question.goal, t.Exp) and all(node.is_scalar for node in nodes):
        yield chain.mapped(lambda term: _exponential(term, working))
    yield from _summed(chain, working)
    yield from _as_exponent(chain, working)


def _is_exponential(term: t.Term, working: Working) -> bool:
    heads = {part.head for part in working.matcher.key(term).walk()}
    return "Exp" in heads and "Log" not in heads


def _logarithm(term: t.Term) -> t.Term:
    return term.children[0] if isinstance(term, t.Exp) else t.Log(term)


def _exponential(term: t.Term, working: Working) -> t.Term:
    start, key = working.question.start, working.matcher.key
    assert isinstance(start, t.Term)
    if trimmed(key(term)) == key(t.Log(start)):
        return start
    return term.children[0] if isinstance(term, t.Log) else t.Exp(term)


def _as_exponent(chain: WrittenChain, working: Working) -> Iterator[WrittenChain]:
    """A chain about the exponent that the goal has inside it, as the log odds are inside a posterior."""
    goal = working.matcher.unfolded(working.question.goal)
    powers = [part for part in t.walk(goal) if isinstance(part, t.Exp) and part != goal]
    nodes = [node for node in chain.nodes if node is not None]
    if len(powers) != 1 or not isinstance(goal, t.Term) or not chain.signs or working.question.up_to:
        return
    if all(node.is_scalar for node in nodes):
        yield chain.mapped(lambda term: t.replace(goal, powers[0], t.Exp(-term)))
        yield chain.mapped(lambda term: t.replace(goal, powers[0], t.Exp(term)))


def _excess(chain: WrittenChain, asked: str) -> WrittenChain | None:
    """B ≥ C as B - C ≥ 0."""
    if len(chain.signs) != 1 or chain.signs[0][0] not in "<>" or asked[0] not in "<>":
        return None
    chain = chain if chain.signs[0][0] == asked[0] else chain.reversed
    left, right = chain.nodes
    if left is None or right is None or is_zero(right) or not (left.is_scalar and right.is_scalar):
        return None
    return replace(chain, nodes=(left - right, t.as_term(0)))


def _summed(chain: WrittenChain, working: Working) -> Iterator[WrittenChain]:
    """A chain about the i-th term of one of the question's sums, as a chain about the sum."""
    matcher = working.matcher
    free = {name for node in chain.nodes if node is not None for name in matcher.names(node)}
    indices = [name for name in free - matcher.names(working.question.start) if isinstance(name, t.Index)]
    if len(indices) != 1:
        return
    stages = (matcher.unfolded(matcher.form_at(place)) for place in matcher.places)
    for stage in stages:
        for total in (part for part in t.walk(stage) if isinstance(part, t.Sum)):
            yield chain.mapped(partial(_in_place_of_term, total, stage, indices[0], free))


def _in_place_of_term(
    total: t.Sum, stage: t.Node, index: t.Index, named: set[t.Node], term: t.Term
) -> t.Term:
    """The sum over `term`, with the weights and the 1/n of `total` that the chain does not name."""
    if is_zero(term):
        return term
    body = t.substitute(total.body, {total.index: index})
    factors = body.factors if isinstance(body, t.Mul) else ()
    weights = [each for each in factors if each.is_scalar and _quantities(each).isdisjoint(named)]
    whole = t.Sum(t.Mul((*weights, term)) if weights else term, index, total.first, total.last)
    is_mean = isinstance(stage, t.Mul) and stage.factors[1:] == (total,) and stage.factors[0].is_scalar
    return stage.children[0] * whole if is_mean else whole


def _quantities(term: t.Term) -> set[t.Node]:
    return {name for name in t.free_names(term) if not isinstance(name, t.Index | t.Count)}
