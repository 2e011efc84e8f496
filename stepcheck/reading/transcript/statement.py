"""From LaTeX givens and lines to terms, with their `Notation`. Each name has one shape in all of them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from stepcheck.errors import InputError
from stepcheck.reading.elaborate.constraints import Constraints, NotRead, PreTerm, combined
from stepcheck.reading.elaborate.elaboration import elaborate
from stepcheck.reading.elaborate.relations import relation
from stepcheck.reading.elaborate.shape_inference import UNIT
from stepcheck.reading.elaborate.symbols import Sort, SymbolTable
from stepcheck.reading.elaborate.usage import Usage
from stepcheck.reading.latex.source.document import GivenComment
from stepcheck.reading.latex.source.loading import read_document
from stepcheck.reading.latex.source.macros import Macros
from stepcheck.reading.latex.source.statements import parse_latex
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.steps import randomness
from stepcheck.reading.steps.environment import Assumption, Environment, Role
from stepcheck.reading.steps.explicit import ExplicitGivens
from stepcheck.reading.steps.instantiation import Problem, instantiate
from stepcheck.reading.steps.up_to_constants import proportional_readings
from stepcheck.reading.transcript.notation import Notation, named_parts
from stepcheck.reading.transcript.respelling import objective
from stepcheck.terms import And, Node


class Statements(NamedTuple):
    notation: Notation
    nodes: tuple[Node, ...]
    """The lines as terms or statements. An arg max is replaced by what it maximises."""
    optimised: tuple[str, ...]
    """The letter under the first line's arg max, if it has one."""


def read_statement(
    givens: Sequence[str], lines: Mapping[str, str], place: str, preambles: Sequence[Path] = ()
) -> Statements:
    """`lines` are by their role, such as "the start". Of a whole chain, the ends are what is meant."""
    macros = read_document(preambles[-1], preambles[:-1]).macros if preambles else None
    stated = {f"the given {latex}": _parsed(latex, macros, f"{place}: a given") for latex in givens}
    written = {role: _one(latex, macros, f"{place}: {role}") for role, latex in lines.items()}
    extremes = (objective(side) for clause in list(written.values())[:1] for side in clause.chain.sides)
    optimised = tuple(found[1] for found in extremes if found)[:1]
    written = {role: _peeled(clause) for role, clause in written.items()}
    clauses = (*(clause for each in stated.values() for clause in each), *written.values())
    environment = Environment(SymbolTable(Usage(clauses)))
    comments = [GivenComment(each, role, each[0].span) for role, each in stated.items()]
    for given, error in ExplicitGivens(environment, ()).add_comments(comments):
        raise InputError(f"{place}: {given.text} cannot be used: {error.reason}")
    assumptions = _assumptions(environment)
    # Each alone first, so that a message can say which line is at fault.
    for some in (*({role: clause} for role, clause in written.items()), written):
        role = next(iter(some)) if len(some) == 1 else "the question"
        try:
            problem = _instantiated(environment, list(some.values()), assumptions)
        except NotRead as error:
            raise InputError(f"{place}: {role} is not understood: {error.reason}") from None
        if problem.claim.misfit:
            raise InputError(f"{place}: {role} is ill-formed: {_misfit(problem.claim)}")
    nodes = [
        next(proportional_readings(replace(problem, claim=node), clause.chain.sides[0]))[0]
        for node, clause in zip(problem.claim.parts, written.values(), strict=True)
    ]
    symbols = (each for key, each in problem.symbols.items() if key not in problem.setting.entries)
    declared = [problem.setting.name(each) for each in symbols if each.sort is not Sort.INDEX]
    names = named_parts([*declared, *problem.givens, *nodes])
    return Statements(
        Notation(tuple(problem.givens), names, environment.lexicon.usage), tuple(nodes), optimised
    )


def _peeled(clause: tree.Clause) -> tree.Clause:
    sides = tuple(found[0] if (found := objective(side)) else side for side in clause.chain.sides)
    return replace(clause, chain=replace(clause.chain, sides=sides))


def _parsed(latex: str, macros: Macros | None, place: str) -> tuple[tree.Clause, ...]:
    if not (clauses := parse_latex(latex, macros)):
        raise InputError(f"{place} holds no mathematics: {latex}")
    return clauses


def _one(latex: str, macros: Macros | None, place: str) -> tree.Clause:
    first, *others = _parsed(latex, macros, place)
    if others:
        raise InputError(f"{place} must be one expression or one statement: {latex}")
    if first.chain.continues and len(first.chain.sides) == 2:
        return replace(first, chain=replace(first.chain, sides=first.chain.sides[1:], relations=()))
    return first


def _assumptions(environment: Environment) -> list[Assumption]:
    """All the givens, since another route may use one that the model answer does not."""
    assumptions = (
        assumption
        for key in environment.lexicon.declared
        for assumption in (
            *(environment.get(key, role) for role in (Role.SHAPE, Role.DEFINITION, Role.LAW)),
            *environment.explicit_about(key),
        )
    )
    return [assumption for assumption in dict.fromkeys(assumptions) if assumption is not None]


def _instantiated(
    environment: Environment, clauses: Sequence[tree.Clause], assumptions: Sequence[Assumption]
) -> Problem:
    def write(constraints: Constraints) -> PreTerm:
        preterms = [_preterm(constraints, clause.chain) for clause in clauses]
        terms = [
            preterm for preterm, clause in zip(preterms, clauses, strict=True) if not clause.chain.relations
        ]
        for preterm in terms[1:]:
            if not environment.lexicon.declared.keys() >= constraints.symbols.keys():
                constraints.alike(terms[0].pair, preterm.pair)
        return combined(UNIT, lambda *nodes: And(nodes), *preterms)

    problem = instantiate(environment, elaborate(environment.lexicon, write), assumptions)
    if problem.claim.children and all(isinstance(part, And) for part in problem.claim.children):
        raise NotRead("an index in it stands for several labels. Write one of them")
    randomness.complete(environment, problem)
    return problem


def _preterm(constraints: Constraints, chain: tree.Chain) -> PreTerm:
    if not chain.relations:
        return constraints.read(chain.sides[0])
    signs = [each.sign for each in chain.relations]
    sign = next((each for each in signs if each != "="), "=")
    return relation(constraints, chain.sides[0], sign, chain.sides[-1])


def _misfit(node: Node) -> str:
    assert node.misfit is not None
    shapes = " and ".join(f"{part} is {part.shape}" for part in node.misfit.parts)
    return f"{node.misfit.problem}, but {shapes}"
