"""A step that fails goes in; out come the changes to its row that should make it hold."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from stepcheck import terms as t
from stepcheck.reading.elaborate.constraints import PreTerm, Setting
from stepcheck.reading.fixing.places import Places, TextRange
from stepcheck.reading.fixing.splicing import Splice, checked, splices
from stepcheck.reading.latex.source.document import Document
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.steps.instantiation import Problem
from stepcheck.reading.steps.walking import Decided
from stepcheck.repair import Left, correction
from stepcheck.results.document import Fix
from stepcheck.results.judgement import Verdict
from stepcheck.span import Source, Span


class RowFix(NamedTuple):
    splices: list[Splice]
    record: Fix


def fix_for(document: Document, step: Decided, below: Decided | None, follows_a_slip: bool) -> RowFix | None:
    """`below` is the next link of its chain. A row that `follows_a_slip` may be the one that undoes it."""
    source = document.source(step.span)
    left = Left.DOUBTFUL if follows_a_slip else _left_side(step, below)
    try:
        found = _moved_into_its_sum(source, step) or _corrected(source, step, below, left)
    except Exception:  # it cannot be written, or stepcheck has a fault, which must cost only this fix
        return None
    if found is None:
        return None
    changes, description = found
    place = source.span(changes[0].start, changes[-1].end)
    is_ignored = any(document.ignores(each) for each in (step.span, place))
    return None if is_ignored else RowFix(changes, Fix(place, description))


def _corrected(
    source: Source, step: Decided, below: Decided | None, left: Left
) -> tuple[list[Splice], str] | None:
    if (problem := _as_read_above(step)) is None or not isinstance(problem.claim, t.Statement):
        return None
    following = below.attempt.problem.claim if below and below.attempt.problem else None
    if (found := correction(problem.claim, tuple(problem.givens_for_mending), left, following)) is None:
        return None
    places, sign = Places(source, _occurrences(problem)), TextRange(*source.offsets(step.span))
    return splices(places, problem.claim, found.statement, sign), found.description


def _as_read_above(step: Decided) -> Problem | None:
    """Where the row above has two readings, the one under which its own link was decided."""
    above = step.above and step.above.attempt.problem
    readings = [each.problem for each in (step.attempt, *step.attempt.elsewhere) if each.problem]
    agreeing = (each for each in readings if above and each.claim.children[:1] == above.claim.children[1:2])
    return next(agreeing, step.attempt.problem)


def _left_side(step: Decided, below: Decided | None) -> Left:
    if step.above is None:
        start = step.link.left if step.link else None
        return Left.START if start and start.span.line == step.span.line else Left.SETTLED
    is_a_lone_slip = (
        below is not None and below.attempt.echoes == step.span and step.attempt.verdict is Verdict.REFUTED
    )
    is_unknown = step.above.attempt.verdict is Verdict.UNCHECKED
    return Left.DOUBTFUL if is_unknown and not is_a_lone_slip else Left.SETTLED


@dataclass
class _Recording(Setting):
    occurrences: list[tuple[t.Node, Span]] = field(default_factory=list)

    def build(self, preterm: PreTerm) -> Any:
        node = preterm.make(self)
        if preterm.span is not None and isinstance(node, t.Node):
            self.occurrences.append((node, preterm.span))
        return node


def _occurrences(problem: Problem) -> list[tuple[t.Node, Span]]:
    recording = _Recording(**vars(problem.setting))
    recording.build(problem.constraints.preterm)
    return recording.occurrences


def _moved_into_its_sum(source: Source, step: Decided) -> tuple[list[Splice], str] | None:
    r"""N_i \sum_i x_i has no meaning. It is mended as syntax, since its term is one claim for each i."""
    if step.link is None:
        return None
    is_left_open = step.above is None or not step.above.attempt.holds
    sides = [step.link.right, *([step.link.left] if step.link.left and is_left_open else [])]
    for side in (each for each in sides if each.span.shares_source(step.span)):
        for escaped, head in _escaped_factors(side):
            start, end = source.offsets(escaped)
            head_start, head_end = source.offsets(head)
            factor = source.text[start:end]
            changes = [
                checked(source.text, start, head_start, ""),
                checked(source.text, head_end, head_end, f" {factor}"),
            ]
            return changes, f"move ${factor}$ inside the sum that gives its index"
    return None


def _escaped_factors(side: tree.Expr) -> Iterator[tuple[Span, Span]]:
    """The factors just before a sum that have its index, and the sum's sign with its limits."""
    for product in (node for node in tree.walk(side) if isinstance(node, tree.Product)):
        for place, head in enumerate(product.factors):
            match head:
                case tree.Scripted(tree.Operator("sum"), tree.Chain((tree.Name() as index, *_))):
                    before = product.factors[:place]
                    escaped = [each for each in before if index in tree.walk(each)]
                    if escaped and not any(
                        isinstance(n, tree.Operator) for e in before for n in tree.walk(e)
                    ):
                        yield escaped[0].span.to(before[-1].span), head.span
