"""The densities that a problem has, and the names that their variates stand for."""

from __future__ import annotations

from stepcheck import terms as t
from stepcheck.reading.steps.conditioning import claim_and_definitions
from stepcheck.reading.steps.instantiation import Problem


def values_in(node: t.Node) -> list[t.Apply]:
    return [part for part in dict.fromkeys(t.walk(node)) if isinstance(part, t.Apply) and t.density_of(part)]


def undefined(problem: Problem) -> list[t.Apply]:
    """The densities that the claim rests on and that have no formula."""
    defined = t.definitions(problem.givens)
    return [value for value in values_in(claim_and_definitions(problem)) if value.function not in defined]


def is_positive(condition: t.Statement, problem: Problem) -> bool:
    """Whether it only says that a product or a ratio of densities without a formula is positive."""
    defined = t.definitions(problem.givens)

    def is_product(term: t.Node) -> bool:
        if isinstance(term, t.Mul | t.Div | t.Add | t.Integral | t.Sum):
            return all(map(is_product, term.children[: 1 if term.binds else None]))
        return t.density_of(term) is not None and term.children[0] not in defined

    core = t.unquantified(condition)
    return isinstance(core, t.Relation) and core.right is t.as_term(0) and is_product(core.left)


def law_of(value: t.Apply) -> str:
    assert isinstance(value.function, t.Density)
    return value.function.law


def general(value: t.Apply) -> t.Apply:
    """The density at arguments that can be the parameters of a definition."""
    subjects, conditions = t.outcomes(value)
    count = sum(len(each.indices) for each in (*subjects, *conditions))
    arguments: list[t.Term] = []
    for place, argument in enumerate(value.arguments):
        if not isinstance(argument, t.Var | t.Index) or argument in arguments:
            blank = t.Index("k") if place < count else t.Var("u", argument.shape)
            argument = t.fresh(blank, value, *arguments)
        arguments.append(argument)
    return value.function(*arguments)


def labels_of(problem: Problem) -> dict[t.Node, tuple[str, str]]:
    """For each name, the labels that it has as a variate: its own, and that of its small letter."""
    found = {}
    for key, symbol in problem.symbols.items():
        small = key.replace(symbol.letter, symbol.letter.lower(), 1) if len(symbol.letter) == 1 else key
        found[problem.setting.name(symbol)] = key, small
    return found


def capturing(definition: t.Define, value: t.Apply) -> t.Term:
    """The formula itself, so that its free names can become parameters."""
    return t.substitute(definition.value, dict(zip(definition.parameters, value.arguments, strict=True)))
