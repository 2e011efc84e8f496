"""Sorting out a list of givens: definitions, random names, and what bears on a claim."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from stepcheck.terms.distributions import Distributed, Independent, Random
from stepcheck.terms.node import Node, Statement
from stepcheck.terms.statements import And, Define, ForAll, ForEvery, Relation
from stepcheck.terms.substitution import free_names, walk
from stepcheck.terms.symbols import Count, Family, Member, Var


def conjuncts(statements: Iterable[Statement]) -> list[Statement]:
    """The same statements with each `And` taken apart, also under a quantifier."""
    parts: list[Statement] = []
    for statement in statements:
        match statement:
            case And():
                parts += conjuncts(statement.parts)
            case ForAll() | ForEvery():
                parts += [
                    type(statement)(part, *statement.fields[1:]) for part in conjuncts([statement.body])
                ]
            case _:
                parts.append(statement)
    return parts


def requantified(given: Statement, core: Statement) -> Statement:
    """`core` under the quantifiers of `given`."""
    if isinstance(given, ForAll | ForEvery):
        return type(given)(requantified(given.body, core), *given.fields[1:])
    return core


def unquantified(statement: Statement) -> Statement:
    while isinstance(statement, ForAll | ForEvery):
        statement = statement.body
    return statement


def definitions(givens: Iterable[Statement]) -> dict[Node, Define]:
    """Each defined name's definition. That of a family holds for every index."""
    return {given.name: given for given in givens if isinstance(given, Define)}


def random_names(givens: Iterable[Statement]) -> tuple[Var | Family, ...]:
    """The names that the givens make random. Whatever is defined from them is random too."""
    found: list[Var | Family] = []
    for given in conjuncts(givens):
        match unquantified(given):
            case Distributed(subject, _, conditions):
                found += [name for part in (subject, *conditions) for name in _names_of(part)]
            case Random() | Independent() as said:
                found += [name for subject in said.children for name in _names_of(subject)]
    return tuple(dict.fromkeys(found))


def _names_of(subject: Node) -> list[Var | Family]:
    if isinstance(subject, Member):
        return [subject.family]
    if isinstance(subject, Relation):
        return _names_of(subject.left)
    return [name for name in free_names(subject) if isinstance(name, Var | Family)]


def underlying_names(node: Node, defined: dict[Node, Define]) -> dict[Node, None]:
    """The free names of `node`, those of their definitions, and so on."""
    found = dict.fromkeys(free_names(node))
    pending = list(found)
    while pending:
        if (definition := defined.get(pending.pop())) is not None:
            new = [name for name in free_names(definition) if name not in found]
            found.update(dict.fromkeys(new))
            pending += new
    return found


def relevant(claim: Statement, givens: Sequence[Statement]) -> list[Statement]:
    """The givens that are tied to the claim by a chain of shared names, in their own order.

    A size letter ties only statements about sizes, or else every p-vector would bear on every other.
    """
    defined = definitions(givens)
    reached = underlying_names(claim, defined)
    waiting = {
        given: underlying_names(given, defined)
        for given in givens
        if not isinstance(given, Define | Independent)
    }
    while tied := [given for given, names in waiting.items() if _is_tied(names, reached, defined)]:
        for given in tied:
            reached.update(waiting.pop(given))
    kept: list[Statement] = []
    for given in dict.fromkeys(givens):
        if isinstance(given, Independent):
            if subjects := tuple(name for name in given.subjects if name in reached):
                kept.append(Independent(subjects, given.given))
        elif given.name in reached if isinstance(given, Define) else given not in waiting:
            kept.append(given)
    return kept


def _is_tied(names: dict[Node, None], reached: dict[Node, None], defined: dict[Node, Define]) -> bool:
    ties = [name for name in names if not isinstance(name, Count) and name not in defined] or list(names)
    return not ties or any(name in reached for name in ties)


def with_independence(givens: Sequence[Statement]) -> list[Statement]:
    """Explicit givens, with the convention that names given a law separately are independent.

    It leaves out a name whose law mentions another random name, and names that a hypothesis ties together,
    as Cov(X, Y) = C does.
    """
    defined, random = definitions(givens), random_names(givens)
    lawful: list[Var | Family] = []
    tied: set[Node] = set()
    for given in conjuncts(givens):
        statement = unquantified(given)
        if isinstance(statement, Define | Independent | Random):
            continue
        mentioned = [name for name in underlying_names(statement, defined) if name in random]
        if len(mentioned) > 1 or _relates_members(statement):
            tied.update(mentioned)
        elif isinstance(statement, Distributed) and isinstance(statement.subject, Var | Member):
            lawful += random_names([statement])
    names = tuple(name for name in dict.fromkeys(lawful) if name not in tied and name not in defined)
    return [*givens, Independent(names)] if names else list(givens)


def _relates_members(statement: Statement) -> bool:
    if isinstance(statement, Distributed):
        return False
    members = {part for part in walk(statement) if isinstance(part, Member)}
    return len({member.family for member in members}) < len(members)
