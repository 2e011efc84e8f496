"""What the notation of calculus leaves unsaid. A problem goes in, and is restated in place."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from stepcheck import terms as t
from stepcheck.reading.elaborate.names import factors_of
from stepcheck.reading.elaborate.symbols import Sort
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.steps.domains import domain_conditions
from stepcheck.reading.steps.environment import Environment
from stepcheck.reading.steps.implied import undeclared_domain
from stepcheck.reading.steps.instantiation import Problem
from stepcheck.reading.steps.sides import symbols_of

_CONSTANTS = ("c", "C", "K", "c_1", "C_1")
_MOST_PARTS = 400
_POSITIVE = frozenset([*"abcknrs", r"\alpha", r"\beta", r"\lambda", r"\nu", r"\sigma", r"\tau", r"\theta"])


def complete(problem: Problem) -> None:
    kinds = t.kinds_in(problem.claim)
    if t.Integral in kinds:
        problem.claim = _over_supports(problem.claim)
        _differentiate_antiderivatives(problem)
    if t.Gradient in kinds:
        _put_in_functions_of_lists(problem)


def _over_supports(node: Any) -> Any:
    """Integrals with no limits run over the support of a named density of their variable."""
    regions = {
        part.variable: region
        for part in t.walk(node)
        if isinstance(part, t.Integral) and part.region is None
        for inner in t.walk(part.body)
        if (region := _support(inner, part.variable)) is not None
    }

    def restricted(part: Any) -> Any:
        part = part.map(restricted)
        is_open = isinstance(part, t.Integral) and part.region is None and part.variable in regions
        return t.Integral(part.body, part.variable, regions[part.variable]) if is_open else part

    return restricted(node) if regions else node


def _support(node: t.Node, x: t.Var) -> t.Term | None:
    if not (isinstance(node, t.NamedDensity) and node.point is x and isinstance(node.law, t.ScalarLaw)):
        return None
    lower, upper = node.law.ends
    if node.law.is_discrete or lower is None or x in t.free_names(node.law):
        return None
    return t.Indicator(x > lower) if upper is None else t.Between(x, lower, upper)


def _differentiate_antiderivatives(problem: Problem) -> None:
    """∫ f dx = F(x) + C says that f = F'. The x outside the integral shows that it has no limits."""
    claim, defined = problem.claim, t.definitions(problem.givens)
    variables = {part.variable for part in t.walk(claim) if isinstance(part, t.Integral)}
    if not (isinstance(claim, t.Relation) and claim.operator == "=" and len(variables) == 1):
        return
    (x,) = variables
    is_open = x.is_scalar and claim.left.is_scalar and x in t.free_names(claim) and x not in defined
    is_of_chance = t.Density in t.kinds_in(claim) or t.Trait.AVERAGES in t.traits_in(claim)
    is_bare = t.Apply not in t.kinds_in(claim) or any(str(name) in _CONSTANTS for name in t.free_names(claim))
    names = set(t.free_names(claim))
    if is_open and is_bare and not is_of_chance and names.isdisjoint(defined):
        left, right = _slope(claim.left, x), _slope(claim.right, x)
        if left is not None and right is not None:
            problem.claim = t.equal(left, right)
            problem.givens.update(dict.fromkeys(domain_conditions(problem)))
            problem.constraints.notes.append("antiderivatives are compared by their derivatives")


def changes_its_constant(problem: Problem, head: tree.Expr | None) -> bool:
    """Whether a constant of integration stands on one side alone, in a chain that opens with ∫ f dx."""
    is_open = head is not None and any(getattr(each, "name", "") == "int" for each in factors_of(head))
    if not is_open or head in problem.constraints.written or len(problem.claim.children) != 2:
        return False
    left, right = (set(t.free_names(side)) for side in problem.claim.children)
    return t.Gradient not in t.kinds_in(problem.claim) and any(
        str(name) in _CONSTANTS for name in left ^ right
    )


def _slope(term: t.Term, x: t.Var) -> t.Term | None:
    """None unless each integral in it has no limits, and stands in a sum with constant weights."""
    if t.Integral not in t.kinds_in(term):
        return t.Gradient(term, x)
    if isinstance(term, t.Integral):
        return term.body if term.region is None and t.Integral not in t.kinds_in(term.body) else None
    moving = [part for part in term.operands if x in t.walk(part)]
    if isinstance(term, t.Add):
        moving = term.operands
    elif len(moving) != 1 or not (isinstance(term, t.Mul | t.Neg | t.Div) and moving[0].is_scalar):
        return None
    slopes = {part: _slope(part, x) for part in moving}
    if None in slopes.values() or (isinstance(term, t.Div) and term.denominator in slopes):
        return None
    return term.map(lambda part: slopes.get(part) or part)


def _put_in_functions_of_lists(problem: Problem) -> None:
    """J(w_1, …, w_k, ν) = … defines J, though a list with dots cannot be the parameters of a definition."""
    for given in list(problem.givens):
        match given:
            case t.Relation(t.Apply(function) as call, "=", value) if t.Stack in t.kinds_in(call):
                restated = t.replace(problem.claim, call, value)
                is_general = t.kinds_in(call).isdisjoint((t.Add, t.Mul, t.Pow))
                if (
                    is_general
                    and function in t.free_names(problem.claim)
                    and function not in t.free_names(restated)
                ):
                    problem.claim = restated
                    del problem.givens[given]


def usual_signs(environment: Environment, problem: Problem) -> list[t.Statement]:
    """That the bases of real powers are positive, and the usual parameters of Γ and of an integrand."""
    declared = environment.lexicon.declared
    claim = t.Unfolding(t.definitions(problem.givens).values(), _MOST_PARTS)(problem.claim)
    found, free = [*undeclared_domain(environment, problem), *_feasible(claim)], t.free_names(claim)
    parts = (part for part in t.walk(claim) if isinstance(part, t.Integral) or _is_gamma(part))
    inside = (name for part in parts for name in t.free_names(part) if name in free)
    for symbol in symbols_of(problem, inside):
        if symbol.letter in _POSITIVE and symbol.key not in declared:
            name = problem.setting.name(symbol) if symbol.sort is Sort.VARIABLE else None
            found += [name > 0] if isinstance(name, t.Var) and name.is_scalar else []
    found += _chances(claim, {each.latex for each in symbols_of(problem, free) if each.key not in declared})
    return [each for each in dict.fromkeys(found) if each not in problem.givens]


def _feasible(claim: t.Statement, may_bind: bool = False) -> list[t.Statement]:
    """That a claimed best point keeps to its bounds.

    A variance estimate is taken to be positive. But where the objective has a value on both sides of a
    bound, that may bind, and to overlook it is the slip.
    """
    match claim:
        case t.Relation(t.Optimiser(_, body, (x,), constraints), "=", point):
            is_total = all(x not in t.free_names(need.statement) for need in t.side_conditions(body))
            natural = () if is_total else (x > 0, t.as_term(0) < x, x < 1, t.as_term(1) > x)
            bounds = (each for each in constraints if getattr(each, "operator", "") in ("<", ">", "<=", ">="))
            return [t.substitute(each, {x: point}) for each in bounds if (each not in natural) == may_bind]
    return []


def overlooked_bound(problem: Problem) -> t.Statement | None:
    """The trials pass over the values at which it binds, so they support nothing."""
    claim = t.Unfolding(t.definitions(problem.givens).values(), _MOST_PARTS)(problem.claim)
    return next(iter(_feasible(claim, may_bind=True)), None)


def _chances(claim: t.Statement, undeclared: set[str]) -> Iterator[t.Statement]:
    """The p of a power of 1 - p lies between 0 and 1."""
    for part in t.walk(claim):
        match part:
            case t.Pow(t.Add((t.Number(1), t.Neg(t.Var(name) as p))), power) if t.literal(power) is None:
                yield from (p > 0, p < 1) if name in undeclared and p.is_scalar else ()


def _is_gamma(node: t.Node) -> bool:
    return isinstance(node, t.Special) and node.name == "gamma"
