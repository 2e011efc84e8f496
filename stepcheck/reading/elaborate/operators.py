"""Known operators and functions: tr, det, log, E, Var, a normal density and the like."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial, reduce

from stepcheck import terms
from stepcheck.reading.elaborate import atoms, conventions, functions, variates
from stepcheck.reading.elaborate.appearance import matrices_in
from stepcheck.reading.elaborate.arithmetic import operation, raised, transposed
from stepcheck.reading.elaborate.constraints import (
    Alternative,
    Constraints,
    NotRead,
    PreTerm,
    Strength,
    combined,
)
from stepcheck.reading.elaborate.names import (
    bare,
    integer,
    is_bracket,
    letters_in,
    lone,
    split,
    without_sup,
)
from stepcheck.reading.elaborate.rules import arrays, densities, laws, moments, optima, usual_functions
from stepcheck.reading.elaborate.shape_inference import UNIT
from stepcheck.reading.elaborate.usage import Usage
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.latex.syntax.printing import to_latex
from stepcheck.terms import Exp, Special, Term

_SCALAR: dict[str, Callable[[Term], Term]] = {
    "log": terms.Log,
    "exp": Exp,
    "Phi": terms.Phi,
    "gamma": partial(Special, "gamma"),
    "sin": partial(Special, "sin"),
    "cos": partial(Special, "cos"),
    "tan": lambda x: Special("sin", x) / Special("cos", x),
    "cot": lambda x: Special("cos", x) / Special("sin", x),
    "sec": lambda x: Special("cos", x).inv,
    "csc": lambda x: Special("sin", x).inv,
    "sign": lambda x: terms.Indicator(x > 0) - terms.Indicator(x < 0),
    "sigmoid": lambda x: (Exp(-x) + 1).inv,
    "expit": lambda x: (Exp(-x) + 1).inv,
    "invlogit": lambda x: (Exp(-x) + 1).inv,
    "logit": lambda x: terms.Log(x / (1 - x)),
    "softplus": lambda x: terms.Log(1 + Exp(x)),
    "relu": lambda x: terms.Max(x, terms.as_term(0)),
    "sinh": lambda x: (Exp(x) - Exp(-x)) / 2,
    "cosh": lambda x: (Exp(x) + Exp(-x)) / 2,
    "tanh": lambda x: (Exp(x) - Exp(-x)) / (Exp(x) + Exp(-x)),
}
_OF_MATRICES: dict[str, type[Term]] = {
    "tr": terms.Trace,
    "det": terms.Det,
    "rank": terms.Rank,
    "vec": terms.Vec,
}
_ENTRYWISE = Alternative("entrywise", "", "a function of a vector is read entry by entry")
_VARIANCE = Alternative("variance", "$V$ is read as a factor", "$V$ is read as the variance")
_LETTERS = {"E": "E", "V": "Var", "N": "Normal", "P": "P", r"\Phi": "Phi", r"\Gamma": "gamma"}


def spelled_by(constraints: Constraints, head: tree.Expr, rest: Sequence[tree.Expr]) -> str:
    """The operator that a plain letter such as `E` stands for here, or ""."""
    found = split(head)
    if found is None:
        return ""
    name, letter, bracket = found[0], found[0].name.text, bare(rest[0])
    has_bracket = is_bracket(bracket) and isinstance(bracket, tree.Group)
    is_a_word = name.name.font == "rm" and letter.lower() in _SCALAR and not name.slots and has_bracket
    if (
        is_a_word
        and letter + functions.CALL not in constraints.lexicon.defined | constraints.lexicon.declared.keys()
    ):
        return letter.lower()
    operator = _LETTERS.get(letter, "") if name.name.font in ("", "bold", "rm", "cal") else ""
    lexicon = constraints.lexicon
    if (
        not operator
        or name.name.accents
        or lexicon.key(name, constraints.literals) + "()" in lexicon.declared
    ):
        return ""
    if operator == "Normal":
        is_density = isinstance(bracket, tree.Group) and len(bracket.items) == 3
        return operator if is_density and has_bracket else ""
    if operator == "P":
        is_event = isinstance(bracket, tree.Group) and isinstance(bracket.items[0], tree.Chain)
        return operator if is_event and has_bracket else ""
    if operator == "E" and any(densities.is_a_weight(constraints, slot) for slot in name.slots):
        return operator
    if moments.is_an_error(name):
        return ""
    if operator == "E" and name.slots and _is_a_mean(bare(rest[0])):
        return operator
    is_labelled_mean = operator == "E" and name.slots and has_bracket and not lexicon.is_declared(name)
    if not (is_labelled_mean or atoms.is_built_in(constraints, name)) or (name.slots and operator in _SCALAR):
        return ""
    if operator == "Var" and any(integer(slot) is None for slot in name.slots):
        return ""
    if operator == "Var" and is_no_variance(lexicon.usage, bracket):
        return ""
    if operator == "E":
        is_matrix = name.outline in lexicon.usage.arrays and not name.name.is_bold
        return operator if has_bracket or (not is_matrix and _never_alone(constraints, rest)) else ""
    if has_bracket and name.outline in lexicon.usage.variables:
        is_near_a_mean = operator == "Var" and any(map(_is_a_mean, _parts(constraints)))
        return operator if is_near_a_mean and constraints.prefers(_VARIANCE) else ""
    return operator if has_bracket else ""


def is_a_known_function(constraints: Constraints, head: tree.Expr, group: tree.Group) -> bool:
    """Whether it is a word such as logit or softmax, or the logistic σ, with no definition in the text."""
    try:
        return bool(
            spelled_by(constraints, head, [group]) in _SCALAR
            or usual_functions.call(constraints, head, group)
        )
    except (NotRead, atoms.LabelsFound):
        return False


def is_no_variance(usage: Usage, bracket: tree.Expr) -> bool:
    """V(μ) is the variance function of a model, V(s) the value of a state, and V(x; z) some function."""
    letters = letters_in(bracket) - conventions.INDICES
    has_accents = any(getattr(part, "accents", ()) for part in tree.walk(bracket))
    is_fixed = letters == {r"\mu"} and r"\mu" not in usage.random and not has_accents
    has_two = getattr(bracket, "separators", ())[:1] in ((",",), (";",))
    is_a_state = bool(letters) and letters <= conventions.STATES
    return (
        is_fixed
        or has_two
        or is_a_state
        or ("V" in usage.described_functions and all(map(str.islower, letters)))
    )


def _parts(constraints: Constraints) -> Iterator[tree.Node]:
    return (part for side in constraints.written for part in tree.walk(side))


def _is_a_mean(node: tree.Node) -> bool:
    return getattr(node, "text", "") == "E" or getattr(node, "name", "") == "E"


def _never_alone(constraints: Constraints, rest: Sequence[tree.Expr]) -> bool:
    """Whether the E of `EX` is an expectation: what follows has a law, or is averaged elsewhere."""
    usage = constraints.lexicon.usage
    found = split(bare(rest[0]) if isinstance(rest[0], tree.Transpose) else rest[0])
    has_a_law = bool(letters_in(rest[0]) & usage.random) and "E" not in usage.random
    return has_a_law or (found is not None and found[0].outline in usage.averaged)


def applied(constraints: Constraints, operator: str, head: tree.Expr, operand: tree.Expr) -> PreTerm:
    """`operator` of `operand`, with any power on either of them."""
    if isinstance(head, tree.Scripted) and head.sup is not None:
        inner = without_sup(head)
        if integer(head.sup) == -1 and operator == "logit":
            return applied(constraints, "expit", inner, operand)
        if integer(head.sup) == -1:
            return atoms.opaque(constraints, to_latex(head), [constraints.scalar(operand)])
        return raised(constraints, applied(constraints, operator, inner, operand), head.sup)
    if (
        isinstance(head, tree.Transpose)
        and head.mark == "'"
        and isinstance(head.base, tree.Operator)
        and operator in _SCALAR
    ):
        slope = usual_functions.by_entries(_SCALAR[operator], 1)
        return combined(UNIT, slope, constraints.scalar(operand))
    if isinstance(head, tree.Transpose):
        raise NotRead(f"${to_latex(head)}$ is not understood", head.span)
    if is_bracket(operand) and isinstance(operand, tree.Transpose):
        return transposed(applied(constraints, operator, head, operand.base))
    match operand:
        case tree.Scripted(base, None, power) if power and is_bracket(operand):
            if not _takes_the_power(constraints, operator, operand):
                return raised(constraints, applied(constraints, operator, head, base), power)
    sub = head.sub if isinstance(head, tree.Scripted) else None
    if isinstance(operand, tree.Group) and is_bracket(operand):
        return _operation(constraints, operator, head, sub, operand)
    return _operation(constraints, operator, head, sub, tree.Group("(", (operand,), span=operand.span))


def _takes_the_power(constraints: Constraints, operator: str, operand: tree.Scripted) -> bool:
    """Whether E[Y]² is read as E[Y²]."""
    group = operand.base
    if operator not in ("E", "Var", "tr", "log") or not isinstance(group, tree.Group) or group.separators:
        return False
    is_name = lone(group.items[0]) is not None
    if is_name and replace(operand, base=group.items[0]) in _parts(constraints):
        return False
    inside, outside = (f"the power on {operator}(…) is read as {place} it" for place in ("inside", "outside"))
    is_centred = isinstance(group.items[0], tree.Sum) or any(map(_is_a_mean, tree.walk(group)))
    is_plain = is_name or (group.bracket == "[" and not is_centred)
    strength = Strength.UNUSUAL if is_plain or operator in ("log", "Var") else Strength.COMMON
    # A sum in round brackets needs them whichever is meant, and E(X - μ)² is seldom the square of a mean.
    is_inside = operator in ("E", "tr") and group.bracket == "(" and isinstance(group.items[0], tree.Sum)
    is_inside |= operator == "tr" and integer(operand.sup) == -1 and not is_name
    other = Alternative(
        ("power", operand), *((inside, outside) if is_inside else (outside, inside)), strength
    )
    return is_inside != constraints.prefers(other)


def _operation(
    constraints: Constraints, operator: str, head: tree.Expr, sub: tree.Expr | None, group: tree.Group
) -> PreTerm:
    items = group.items
    if operator in ("E", "Var", "Cov", "Corr"):
        averaged, given = variates.sides_of(group) if "|" in group.separators else (items, ())
        return moments.moment(constraints, operator, sub, averaged, given)
    if operator == "Normal" and len(items) == 3:
        return laws.density(constraints, laws.Named(terms.Normal, items[1:], items[0]))
    if operator == "P":
        return moments.probability(constraints, sub, group) or functions.unknown(constraints, head, group)
    if operator in ("max", "min") and len(items) > 1:
        pick = terms.Max if operator == "max" else terms.Min
        return combined(UNIT, lambda *values: reduce(pick, values), *map(constraints.scalar, items))
    if operator in ("d", "partial", "Normal"):
        raise NotRead(f"${to_latex(head)}$ is not understood here", head.span)
    if operator in optima.BINDERS and not lone(items[0]):
        raise NotRead(f"it is not said over what ${to_latex(head)}$ is taken", head.span)
    if operator == "diag":
        return arrays.diag(constraints, group)
    if len(items) == 1 and operator in _OF_MATRICES:
        constraints.arrays |= matrices_in(items[0])
        return operation(constraints, _OF_MATRICES[operator], constraints.read(items[0]))
    if len(items) == 1 and operator in _SCALAR:
        is_open = letters_in(items[0]).isdisjoint(constraints.lexicon.declared)
        if sub is None and is_open and constraints.prefers(_ENTRYWISE):
            return arrays.entrywise(constraints, _SCALAR[operator], constraints.read(items[0]))
        value = combined(UNIT, _SCALAR[operator], constraints.scalar(items[0]))
        if sub is None or to_latex(sub) == "e":
            return value
        return combined(UNIT, lambda x, base: x / terms.Log(base), value, constraints.scalar(sub))
    arguments = [constraints.read(item) for item in items]
    pair = UNIT
    if operator == "adj":
        pair = constraints.square(arguments[0]).pair
    return atoms.opaque(constraints, to_latex(head), arguments, pair)
