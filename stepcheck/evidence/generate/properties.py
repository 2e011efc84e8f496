"""What the givens say of a name by itself, such as that it is definite or lies between 0 and 1.

Properties only guide the drawing of values. Every given is still checked on the values drawn.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from fractions import Fraction
from functools import lru_cache

from stepcheck import terms as t
from stepcheck.terms import Node, Statement, Term


class Structure(Enum):
    DEFINITE = auto()
    SEMIDEFINITE = auto()
    SYMMETRIC = auto()
    SKEW = auto()
    ORTHONORMAL = auto()
    IDEMPOTENT = auto()
    INVOLUTION = auto()
    NILPOTENT = auto()
    WHOLE = auto()


@dataclass
class Properties:
    forms: set[Structure] = field(default_factory=set)
    lower: Fraction | None = None
    upper: Fraction | None = None
    ends: list[Fraction] = field(default_factory=list)
    """The bounds that may be reached."""
    choices: list[Fraction] = field(default_factory=list)
    """The only values, as of a label."""

    @property
    def is_symmetric(self) -> bool:
        return not self.forms.isdisjoint((Structure.DEFINITE, Structure.SEMIDEFINITE, Structure.SYMMETRIC))

    @property
    def is_cone(self) -> bool:
        """Whether scaling a value is much safer than shifting it."""
        return self.lower is not None or not self.forms.isdisjoint(
            (Structure.DEFINITE, Structure.SEMIDEFINITE)
        )


def name_of(term: Node) -> Node | None:
    """The name of a lone variable, member or function value."""
    if isinstance(term, t.Var):
        return term
    return term.children[0] if isinstance(term, t.Member | t.Apply) else None


@lru_cache(maxsize=1024)
def factor_of(law: str, variate: t.Variate) -> t.Function:
    """The hidden function from which the densities of one variate are made. Its values lie in (0, 1)."""
    return t.Function(f"hidden {law} {variate}")


def properties_in(givens: Iterable[Statement]) -> defaultdict[Node, Properties]:
    found: defaultdict[Node, Properties] = defaultdict(Properties)
    for given in map(t.unquantified, givens):
        if isinstance(given, t.Relation):
            _note(found, given.left, given.operator, given.right)
            if given.operator in t.MIRRORED:
                _note(found, given.right, t.MIRRORED[given.operator], given.left)
    return found


def _note(found: defaultdict[Node, Properties], left: Term, operator: str, right: Term) -> None:
    bound = _constant(right)
    if operator == "=":
        for label, choices in _choices_in(left, bound).items():
            found[label].choices = choices
        if (shaped := _form_in(left, right)) and (name := name_of(shaped[0])) is not None:
            found[name].forms.add(shaped[1])
    elif operator in ("succ", "succeq"):
        parts = _definite_parts(left) if bound == 0 else (left, right)
        for part in parts:
            if (name := name_of(part)) is not None:
                found[name].forms.add(Structure.DEFINITE if operator == "succ" else Structure.SEMIDEFINITE)
    elif operator != "!=" and bound is not None and (name := name_of(left)) is not None:
        properties = found[name]
        if operator.startswith(">"):
            properties.lower = bound if properties.lower is None else max(bound, properties.lower)
        else:
            properties.upper = bound if properties.upper is None else min(bound, properties.upper)
        if operator.endswith("="):
            properties.ends.append(bound)


def _choices_in(left: Term, right: Fraction | None) -> dict[Node, list[Fraction]]:
    """Those of y in y(y - 1) = 0, or in 1[y = 1] + 1[y = 2] = 1."""
    pairs: list[tuple[Node | None, Fraction | None]] = []
    match left:
        case t.Sum(t.Indicator(t.Relation(label, "=", index)), bound, t.Number(first)) if index is bound:
            pairs = [(name_of(label), first + k) for k in (0, 0, 1, 1, 2) if right == 1]
        case t.Add(parts) | t.Mul(parts):
            for part in parts:
                match part, right:
                    case (t.Indicator(t.Relation(label, "=", value)), 1) | (t.Add((label, t.Neg(value))), 0):
                        pairs.append((name_of(label), _constant(value)))
                    case _:
                        return {}
    (name, *others), values = {name for name, _ in pairs} or {None}, [value for _, value in pairs]
    return {} if others or name is None else {name: [value for value in values if value is not None]}


def _definite_parts(term: Term) -> list[Term]:
    """Parts that, if they are definite, tend to make the whole so."""
    match term:
        case t.Pow(base, exponent):
            return [] if base.is_scalar and _constant(exponent) == 2 else _definite_parts(base)
        case t.Div(numerator, denominator):
            return _definite_parts(numerator) + _definite_parts(denominator)
        case t.Neg(part):
            return _definite_parts(part)
        case t.Add(parts) | t.Mul(parts):
            is_sandwich = isinstance(term, t.Mul) and sum(not part.is_scalar for part in parts) > 1
            outer = {part.matrix for part in parts if is_sandwich and isinstance(part, t.Transpose)}
            return [inner for part in parts if part not in outer for inner in _definite_parts(part)]
        case t.Block(rows):
            return [inner for k, row in enumerate(rows) if k < len(row) for inner in _definite_parts(row[k])]
    return [term] if term.shape.is_square else []


def _form_in(left: Term, right: Term) -> tuple[Term, Structure] | None:
    is_unit = isinstance(right, t.Identity) or _constant(right) == 1
    match left:
        case t.Transpose(a) if right == a:
            return a, Structure.SYMMETRIC
        case t.Transpose(a) if right in (t.Neg(a), t.Neg(a).meaning):
            return a, Structure.SKEW
        case t.Neg(t.Transpose(a)) if right == a:
            return a, Structure.SKEW
        case t.Add((t.Transpose(a), b) | (b, t.Transpose(a))) if a == b and _constant(right) == 0:
            return a, Structure.SKEW
        case t.Transpose(a) if isinstance(right, t.Pow) and right.base == a:
            return a, Structure.ORTHONORMAL
        case t.Mul((t.Transpose(a), b) | (b, t.Transpose(a))) if a == b and (is_unit or right == a):
            return a, Structure.ORTHONORMAL if is_unit else Structure.IDEMPOTENT
        case t.Norm(a) | t.Pow(t.Norm(a)) if is_unit:
            return a, Structure.ORTHONORMAL
        case t.Mul((a, b)) if a == b and (is_unit or right == a):
            return a, Structure.INVOLUTION if is_unit else Structure.IDEMPOTENT
        case t.Mul((a, b)) if a == b and _constant(right) == 0:
            return a, Structure.NILPOTENT
        case t.Pow(a, t.Number(exponent)) if exponent > 1 and _constant(right) == 0:
            return a, Structure.NILPOTENT
        case t.Pow(a, t.Number(2)) if is_unit or right == a:
            return a, Structure.INVOLUTION if is_unit else Structure.IDEMPOTENT
    return None


def _constant(term: Term) -> Fraction | None:
    return Fraction(0) if isinstance(term, t.Zero) else t.literal(term)
