"""Whether a claim follows from what is known in one case."""

from __future__ import annotations

from collections.abc import Sequence

from stepcheck import terms as t
from stepcheck.proof.core import forms, normal, scalars, signs, to_term
from stepcheck.proof.core.context import Atom, Context, Form
from stepcheck.proof.core.rational_functions import Ratio
from stepcheck.proof.rules import binders, blocks, distributions, matrix_powers, sums
from stepcheck.proof.search import definiteness, inequalities, squares

_MOST_WORDS_SQUARED = 8
_OPPOSITE: dict[str, t.Operator] = {
    "=": "!=", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<", "succ": "<=", "succeq": "<",
}  # fmt: skip


def negation(relation: t.Relation) -> t.Relation:
    """Of any relation but definiteness of matrices."""
    return t.Relation(relation.left, _OPPOSITE[relation.operator], relation.right)


def holds(ctx: Context, claim: t.Statement) -> bool:
    match claim:
        case t.And(parts):
            return all(holds(ctx, part) for part in parts)
        case t.Relation(left, "=", right):
            return _is_zero(ctx, normal.difference(ctx, left, right), left.shape, 2 if ctx.is_thorough else 0)
        case t.Relation(left, operator, right):
            form, allowed = normal.difference(ctx, left, right), signs.MEANING[operator]
            if left.is_scalar:
                return inequalities.shows(ctx, form.get("", ctx.zero), allowed)
            if operator == "!=":
                return definiteness.is_nonzero(ctx, form)
            return not definiteness.of_form(ctx, form, left.shape.rows) & ~allowed
        case t.ForAll(body, index, first, last) if not t.side_conditions(body):
            dummy = sums.with_dummy(ctx, t.Sum(t.Indicator(body), index, first, last)).index
            return holds(ctx, t.substitute(body, {index: dummy}))
        case t.Proportional():
            return _is_proportional(ctx, claim)
        case t.Distributed():
            remaining = distributions.equations(ctx, claim)
            return remaining is not None and all(holds(ctx, equation) for equation in remaining)
    return False


def is_hopeless(ctx: Context, claim: t.Statement, known: Sequence[t.Statement]) -> bool:
    """Whether an equation leaves over a name that nothing else can cancel. It only spares a long search."""
    if not isinstance(claim, t.Relation) or claim.operator != "=":
        return False
    form = normal.difference(ctx, claim.left, claim.right)
    present = ctx.atoms_in(form)
    binding = [fact for fact in known if not _leaves_room(t.unquantified(fact))]
    for atom in present:
        if atom.kind in ("name", "member", "value") and not ctx.unoriented:
            name = atom.term if atom.kind == "name" else atom.term.children[0]
            is_alone = not any(name in other.names for other in present if other is not atom)
            is_free = is_alone and not any(name in t.free_names(fact) for fact in binding)
            if is_free and _stands_bare(ctx, atom, form):
                return True
    return False


def _leaves_room(fact: t.Statement) -> bool:
    if isinstance(fact, t.Relation):
        return fact.operator in ("!=", "<", ">", "succ", "succeq")
    return isinstance(fact, t.Distributed | t.Random | t.Independent)


def _stands_bare(ctx: Context, atom: Atom, form: Form) -> bool:
    """Whether it occurs once, with a coefficient that is not zero."""
    (word,) = atom.form
    if word:
        words = [other for other in form if any(ctx.letters[letter] is atom for letter in other)]
        return len(words) == 1 and len(words[0]) == 1 and signs.is_nonzero(ctx, form[words[0]])
    slopes = (Ratio(value.num.derivative(atom.form[""].generators[0])) for value in form.values())
    return list(form) == [""] and all(signs.is_nonzero(ctx, slope) for slope in slopes)


def _is_zero(ctx: Context, form: Form, shape: t.Shape, effort: int) -> bool:
    form = forms.reduced(ctx, form)
    if not form:
        return True
    if ctx.partitions.keys() & set(shape):
        heights, widths = (blocks.parts_of(ctx, size) for size in shape)
        rows = zip(blocks.split(ctx, form, shape), heights, strict=True)
        if all(
            _is_zero(ctx, b, t.Shape(h, w), effort)
            for row, h in rows
            for b, w in zip(row, widths, strict=True)
        ):
            return True
    if not effort:
        return False
    if any(forms.multiple(ctx, form, forms.reduced(ctx, zero)) for zero in list(ctx.unoriented)):
        return True
    if any(not inside and not outside for _, inside, outside in binders.pointwise(ctx, form, shape)):
        return True
    if not any(form):
        return signs.sign(ctx, form[""], 1) == signs.ZERO
    # A matrix is 0 if its squares add up to 0, or if an invertible matrix times it is 0.
    if len(form) <= _MOST_WORDS_SQUARED:
        for weight in _definite_matrices(ctx, shape.rows):
            if scalars.is_zero(ctx, forms.trace(ctx, squares.congruent(ctx, weight, form), shape.cols)):
                return True
    for side, size in ((form, shape), (forms.transpose(ctx, form), shape.transposed)):
        inverses = (word[0] for word in side if word and ctx.letters[word[0]].kind == "inverse")
        for first in dict.fromkeys(inverses):
            undone = matrix_powers.inverse(ctx, {first: ctx.one}, size.rows)
            if _is_zero(ctx, forms.multiply(ctx, undone, side), size, effort - 1):
                return True
    return False


def _definite_matrices(ctx: Context, size: t.Dim) -> list[Form]:
    found: list[Form] = [{"": ctx.one}]
    for known, known_size in list(ctx.semidefinite):
        if known_size == size and (inverse := matrix_powers.known_inverse(ctx, known, size)) is not None:
            found += [known, inverse]
    return found


def _is_proportional(ctx: Context, claim: t.Proportional) -> bool:
    """`varying` has been widened to every name that a given ties to one of them."""
    left, right = normal.matrix(ctx, claim.left), normal.matrix(ctx, claim.right)
    if not left and not right:
        return True
    multiple = forms.multiple(ctx, left, right)
    if multiple is None or not signs.is_nonzero(ctx, multiple, signs.DEEP):
        return False
    names = set(t.free_names(to_term.of_scalar(ctx, multiple)))
    if claim.left.is_scalar and not claim.varying:
        # Any two scalars are multiples of one another, so with nothing said to vary, everything does.
        return not names
    return names.isdisjoint(claim.varying) and (not claim.varying or names.isdisjoint(ctx.dummies.values()))
