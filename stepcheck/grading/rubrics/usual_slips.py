"""The slips that students usually make, planted in the model answer. Only one that is refuted is listed."""

from collections.abc import Callable, Iterator
from itertools import islice

from stepcheck import terms as t
from stepcheck.grading.links import judged, linked, mirrored
from stepcheck.grading.rubrics.question import Question
from stepcheck.grading.similarity.forms import exponent_of
from stepcheck.results.derivation import LinkResult

_MOST_SLIPS = 3
_MOST_TRIES = 3


def usual_slips(question: Question) -> list[LinkResult]:
    """Each in a part of a milestone that the line before does not have, which is where the work is done."""
    marked = sorted((link for link in question.model if link.marks), key=lambda link: -link.marks)
    slips: list[LinkResult] = []
    for description, slip in _SLIPS.items():
        # Spread them over the milestones.
        turn = len(slips) % max(len(marked), 1)
        for link in (*marked[turn:], *marked[:turn]):
            if (found := _refuted(link, slip, description, question)) is not None:
                slips.append(found)
                break
        if len(slips) == _MOST_SLIPS:
            break
    return slips or list(islice(_turned_round(question), 1))


def _turned_round(question: Question) -> Iterator[LinkResult]:
    for link in question.model:
        if isinstance(stated := link.statement, t.Relation) and stated.operator[0] in "<>":
            claim = linked(stated.left, mirrored(stated.operator), stated.right)
            if (judgement := judged([claim], question.givens)[1]).verdict.is_wrong:
                yield LinkResult(claim, "an inequality is turned round", judgement)


def _refuted(
    link: LinkResult, slip: Callable[[t.Node], t.Node | None], description: str, question: Question
) -> LinkResult | None:
    assert link.statement is not None
    before, after, *rest = link.statement.children
    old = set(t.walk(before))
    for _, wrong in zip(range(_MOST_TRIES), _planted(after, slip, old), strict=False):
        is_inference = isinstance(before, t.Statement) and isinstance(link.statement, t.Iff | t.Implies)
        claim = (t.Implies if is_inference else link.statement.func)(before, wrong, *rest)
        judgement = judged([claim], question.givens)[1]
        if judgement.verdict.is_wrong:
            return LinkResult(claim, description, judgement)
    return None


def _planted(node: t.Node, slip: Callable[[t.Node], t.Node | None], old: set[t.Node]) -> Iterator[t.Node]:
    if (wrong := slip(node)) is not None:
        yield wrong
    for at, child in enumerate(node.children):
        if child not in old or (node not in old and len(child.children) <= 1):
            for wrong in _planted(child, slip, old):
                yield node.func(*node.children[:at], wrong, *node.children[at + 1 :])


def _sign(node: t.Node) -> t.Node | None:
    if not isinstance(node, t.Add):
        return None
    *first, last = node.terms
    return t.Add((*first, last.term if isinstance(last, t.Neg) else t.Neg(last)))


def _factor(node: t.Node) -> t.Node | None:
    match node:
        case t.Mul((t.Number(), only)) | t.Div(only, t.Number()):
            return only
        case t.Mul((t.Number(), *rest)):
            return t.Mul(tuple(rest))
        case t.Pow(base, t.Number(value)) if value == 2:
            return base
    return None


def _inverse(node: t.Node) -> t.Node | None:
    match node:
        case t.Pow(base) if exponent_of(node) == -1:
            return base
        case t.Div(numerator, denominator) if numerator.is_scalar and not isinstance(denominator, t.Number):
            return t.Div(denominator, numerator)
    return None


def _transpose(node: t.Node) -> t.Node | None:
    match node:
        case t.Mul((*scalars, column, t.Transpose(same))) if same == column:
            factors: tuple[t.Term, ...] = (*scalars, column.T, column)
            return t.Mul(factors)
    return None


_SLIPS = {
    "a sign is changed": _sign,
    "a factor or a square is lost": _factor,
    "an inverse is lost, or a ratio is upside down": _inverse,
    "row times column is written for column times row": _transpose,
}
