"""Questions that leave a constant open: "up to a constant", "up to a positive factor", "which k is largest".

`without_constants` gives the part of a term whose form matters, and `agree` compares values.
"""

from collections.abc import Callable, Sequence

from stepcheck import terms as t
from stepcheck.grading.links import is_true
from stepcheck.grading.rubrics.question import UpTo
from stepcheck.terms.operands import product_of, sum_of

Varies = Callable[[t.Term], bool]


def without_constants(term: t.Term, up_to: UpTo, varies: Varies) -> t.Term:
    """Drop the summands or factors that the question leaves open. A constant term is kept whole."""
    if not varies(term):
        return term
    if up_to.kind != "factor" and len(summands := _summands(term)) > 1:
        return sum_of([each for each in summands if varies(each)])
    if up_to.kind != "constant" and isinstance(term, t.Mul | t.Div):
        return product_of([each for each in _factors(term) if varies(each) or isinstance(each, t.Neg)])
    return term


def _summands(term: t.Term) -> list[t.Term]:
    return [each for part in term.terms for each in _summands(part)] if isinstance(term, t.Add) else [term]


def _factors(term: t.Term) -> list[t.Term]:
    if isinstance(term, t.Div):
        return [*_factors(term.numerator), term.denominator.inv]
    return [each for part in term.factors for each in _factors(part)] if isinstance(term, t.Mul) else [term]


def agree(first: t.Term, second: t.Term, up_to: UpTo, givens: tuple[t.Statement, ...]) -> bool:
    """Whether they differ only by what is left open. Their definitions must be written out already."""
    return any(is_true(*claim) for claim in agreements(first, second, up_to, givens))


def agreements(
    first: t.Term, second: t.Term, up_to: UpTo, givens: tuple[t.Statement, ...]
) -> list[tuple[t.Statement, tuple[t.Statement, ...]]]:
    """Claims with their givens, any one of which shows that the terms agree.

    What does not depend on the varying names has one value at two independent values of them.
    """
    other, givens = _copy(up_to.varying, givens, first, second)
    third, wider = _copy(up_to.varying, givens, first, second, *other.values())

    def differ_by_constant(a: t.Term, b: t.Term) -> t.Statement:
        return t.equal(a - b, t.substitute(a - b, other))

    def differ_by_factor(a: t.Term, b: t.Term) -> t.Statement:
        return t.And((t.equal(a * t.substitute(b, other), t.substitute(a, other) * b), a * b >= 0))

    def differ_by_both(a: t.Term, b: t.Term) -> t.Statement:
        (a2, b2), (a3, b3) = ([x - t.substitute(x, names) for x in (a, b)] for names in (other, third))
        return t.And((t.equal(a2 * b3, a3 * b2), a2 * b2 >= 0))

    if up_to.kind != "order":
        return [
            ((differ_by_constant if up_to.kind == "constant" else differ_by_factor)(first, second), givens)
        ]
    pairs = [(first, second), (t.Log(first), second), (first, t.Log(second))]
    return [
        *((differ_by_constant(*pair), givens) for pair in pairs),
        (differ_by_factor(first, second), givens),
        *((differ_by_both(*pair), wider) for pair in pairs),
    ]


def _copy(
    names: Sequence[t.Var | t.Index], givens: tuple[t.Statement, ...], *avoid: t.Node
) -> tuple[dict[t.Node, t.Term], tuple[t.Statement, ...]]:
    """New names for these, and the givens extended to them."""
    copies: dict[t.Node, t.Term] = {name: t.fresh(name, name, *avoid, *givens) for name in names}
    again = (t.substitute(given, copies) for given in givens if not isinstance(given, t.Define))
    return copies, tuple(dict.fromkeys((*givens, *again)))


def compared(statement: t.Node, varying: Sequence[t.Node] = ()) -> tuple[t.Term, t.Index] | None:
    """For f(k) ≥ f(j), the term f(k) and its index. That is the one in `varying`, if any is."""
    if not (isinstance(statement, t.Relation) and statement.operator[0] in "<>"):
        return None
    sides = (statement.left, statement.right)[:: 1 if statement.operator[0] == ">" else -1]
    larger, smaller = ({n for n in t.free_names(side) if isinstance(n, t.Index)} for side in sides)
    if len(larger - smaller) != 1 or len(smaller - larger) != 1:
        return None
    (high,), (low,) = larger - smaller, smaller - larger
    if t.substitute(sides[0], {high: low}) != sides[1]:
        return None
    index = next((name for name in varying if isinstance(name, t.Index)), high)
    return t.substitute(sides[0], {high: index}), index
