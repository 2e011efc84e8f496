"""The slips that students make in each kind of step, planted in the steps of a model answer.

A slip is listed only for a step that does the operation in which it arises, and only if it is refuted there.
"""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from stepcheck import terms as t
from stepcheck.grading.links import judgement_of, linked, mirrored
from stepcheck.grading.rubrics.question import Question
from stepcheck.results.derivation import LinkResult
from stepcheck.terms.operands import factors_of, is_inverse, product_of

_MOST_SLIPS = 3
_MOST_TRIES = 3
_TWO = t.as_term(2)


Edit = Callable[[t.Node, t.Node], t.Node | None]
"""What a slip makes of a part of the line after, given the part of the line before that is worked out."""


class _UsualSlip(NamedTuple):
    description: str
    operation: Callable[[t.Node], bool]
    """Holds for the part that is worked out: the line before has it, and the line after has not."""
    edit: Edit


def usual_slips(question: Question) -> list[LinkResult]:
    """Wrong versions of the model answer's steps, the commonest first."""
    links = question.claims
    found = [next(_planted(slip, links, question), None) for slip in _SLIPS]
    return [each for each in (*found, *_turned_round(links, question)) if each is not None][:_MOST_SLIPS]


def _planted(slip: _UsualSlip, links: list[t.Statement], question: Question) -> Iterator[LinkResult]:
    for link in links:
        before, after, *rest = link.children
        old, new = set(t.walk(before)), set(t.walk(after))
        parts = (part for part in t.walk(before) if part not in new and slip.operation(part))
        for wrong in islice(
            (each for part in parts for each in _edited(after, slip.edit, part, old)), _MOST_TRIES
        ):
            claim = (t.Implies(before, after) if isinstance(link, t.Iff) else link).func(before, wrong, *rest)
            yield from _if_refuted(claim, slip.description, question)


def _if_refuted(claim: t.Statement, description: str, question: Question) -> Iterator[LinkResult]:
    if (judgement := judgement_of(claim, question.givens)).verdict.is_wrong:
        yield LinkResult(claim, description, judgement)


def _edited(node: t.Node, edit: Edit, part: t.Node, old: set[t.Node]) -> Iterator[t.Node]:
    """Each way to apply the edit to a part that the step has newly written."""
    if node in old or (isinstance(part, t.Gradient) and isinstance(node, t.Gradient)):
        return
    if (wrong := edit(node, part)) is not None:
        yield wrong
    for at, child in enumerate(node.children):
        for wrong in _edited(child, edit, part, old):
            yield node.func(*node.children[:at], wrong, *node.children[at + 1 :])


def _turned_round(links: list[t.Statement], question: Question) -> list[LinkResult]:
    """The last inequality that is derived."""
    for link in reversed(links):
        bound = link.children[1] if isinstance(link, t.Implies | t.Iff) else link
        if isinstance(bound, t.Relation) and bound.operator[0] in "<>":
            wrong = linked(bound.left, mirrored(bound.operator), bound.right)
            claim = wrong if bound is link else t.Implies(link.children[0], wrong)
            return list(_if_refuted(claim, "an inequality is the wrong way round", question))
    return []


def _is_a(*kinds: type[t.Node]) -> Callable[[t.Node], bool]:
    return lambda node: isinstance(node, kinds)


def _is_sum(node: t.Node) -> bool:
    return isinstance(node.children[0] if isinstance(node, t.Transpose) else node, t.Add)


def _is_square_of_sum(node: t.Node) -> bool:
    if _TWO in (each.factors[0] for each in t.walk(node) if isinstance(each, t.Mul)):
        return False  # A 2 in the result need not be that of the cross term.
    if isinstance(node, t.Pow):
        return node.exponent == _TWO and (_is_sum(node.base) or isinstance(node.base, t.Norm))
    return isinstance(node, t.Mul) and sum(map(_is_sum, node.factors)) > 1


def _is_subtracted_bracket(node: t.Node) -> bool:
    inner = node.children[0] if isinstance(node, t.Neg) else None
    return inner is not None and any(map(_is_sum, factors_of(inner)))


def _negated(node: t.Add, at: int) -> t.Term:
    term = node.terms[at]
    return t.Add(
        (*node.terms[:at], term.term if isinstance(term, t.Neg) else t.Neg(term), *node.terms[at + 1 :])
    )


def _without_two(node: t.Node, part: t.Node) -> t.Node | None:
    is_doubled = isinstance(node, t.Mul) and node.factors[0] == _TWO
    return product_of(list(node.children[1:])) if is_doubled else None


def _sign_kept_in_bracket(node: t.Node, part: t.Node) -> t.Node | None:
    """The last term that comes out of the bracket, where that is gone."""
    bracket = next(each for each in t.walk(part) if isinstance(each, t.Add))
    if not isinstance(node, t.Add) or bracket in t.walk(node):
        return None
    last, whole = set(t.free_names(bracket.terms[-1])), set(t.free_names(part))
    places = [at for at, term in enumerate(node.terms) if last <= set(t.free_names(term)) <= whole]
    return _negated(node, places[-1]) if places else None


def _sign_kept_across(node: t.Node, part: t.Node) -> t.Node | None:
    """Undo the change of sign of a term that moved from the left to the right."""
    left = part.children[0].children if isinstance(part.children[0], t.Add) else ()
    if not (isinstance(node, t.Relation) and isinstance(right := node.right, t.Add)):
        return None
    moved = (
        at
        for at, each in enumerate(right.terms)
        if t.Neg(each) in left or (isinstance(each, t.Neg) and each.term in left)
    )
    return next((node.func(node.left, _negated(right, at)) for at in moved), None)


def _constant_unsquared(node: t.Node, part: t.Node) -> t.Node | None:
    is_square = isinstance(node, t.Pow) and node.exponent == _TWO
    factors = (f for each in t.walk(part) if isinstance(each, t.Mul) for f in each.factors[:-1])
    return node.children[0] if is_square and node.children[0] in factors else None


def _square_lost(node: t.Node, part: t.Node) -> t.Node | None:
    is_mean_square = isinstance(node, t.Expectation) and isinstance(body := node.children[0], t.Pow)
    return t.replace(node, body, body.base) if is_mean_square and isinstance(body, t.Pow) else None


def _without_count(node: t.Node, part: t.Node) -> t.Node | None:
    factors = node.factors if isinstance(node, t.Mul) and isinstance(part, t.Sum) else ()
    kept = [each for each in factors if isinstance(part, t.Sum) and each != part.last]
    return product_of(kept) if 0 < len(kept) < len(factors) else None


def _without_identity(node: t.Node, part: t.Node) -> t.Node | None:
    match node:
        case t.Mul((number, t.Identity())) if number.is_scalar:
            return number
    return None


def _uninverted(node: t.Node, part: t.Node) -> t.Node | None:
    """The inverse of what was a factor in the statement before."""
    if not (isinstance(node, t.Pow) and is_inverse(node)):
        return None
    return node.base if set(t.free_names(node.base)) <= set(t.free_names(part)) else None


def _upside_down(node: t.Node, part: t.Node) -> t.Node | None:
    match node:
        case t.Log(t.Div(numerator, denominator)) if not isinstance(numerator, t.Number):
            return t.Log(t.Div(denominator, numerator))
    return None


def _inner_for_outer(node: t.Node, part: t.Node) -> t.Node | None:
    match node:
        case t.Mul((*scalars, column, t.Transpose(same))) if same == column:
            return product_of([*scalars, column.T, column])
    return None


def _size_lost(node: t.Node, part: t.Node) -> t.Node | None:
    is_size = isinstance(node, t.Pow) and node.base.is_scalar and isinstance(node.exponent, t.Count)
    return node.children[0] if is_size else None


_SLIPS = (
    _UsualSlip("the cross term of a square is not doubled", _is_square_of_sum, _without_two),
    _UsualSlip(
        "a minus sign is not carried through a bracket", _is_subtracted_bracket, _sign_kept_in_bracket
    ),
    _UsualSlip("the derivative of a square loses its 2", _is_a(t.Gradient), _without_two),
    _UsualSlip("a constant leaves a variance without being squared", _is_a(t.Variance), _constant_unsquared),
    _UsualSlip("the square in the definition of a variance is lost", _is_a(t.Variance), _square_lost),
    _UsualSlip("a term without the index is counted only once in a sum", _is_a(t.Sum), _without_count),
    _UsualSlip(
        "row times column is written for column times row", _is_a(t.Expectation, t.Sum), _inner_for_outer
    ),
    _UsualSlip("a number leaves a determinant without its power", _is_a(t.Det), _size_lost),
    _UsualSlip("a number is added to a matrix, without the identity", _is_a(t.Relation), _without_identity),
    _UsualSlip("a matrix changes sides without being inverted", _is_a(t.Relation), _uninverted),
    _UsualSlip("a term changes sides and keeps its sign", _is_a(t.Relation), _sign_kept_across),
    _UsualSlip("a ratio inside a logarithm is upside down", _is_a(t.Log, t.Div), _upside_down),
)
