"""What a problem leaves unsaid about chance: which names are random, and that a covariance is definite."""

from __future__ import annotations

from stepcheck import terms
from stepcheck.reading.logic.facts import Ledger, Role
from stepcheck.reading.logic.posing import Problem
from stepcheck.reading.meaning.lexicon import Sort, Symbol
from stepcheck.reading.meaning.sheet import NotRead
from stepcheck.terms import Statement

_USUALLY_RANDOM = frozenset([*"UVWXYZeuxyz", r"\varepsilon", r"\epsilon", r"\xi"])
_USUALLY_FIXED = frozenset([*"ABCabck", r"\mu", r"\sigma", r"\Sigma", r"\alpha", r"\beta", r"\lambda"])


def complete(ledger: Ledger, problem: Problem) -> None:
    """Add the inferred givens to `problem`, and take out those that speak of another measure."""
    sheets = [problem.sheet, *(fact.sheet for fact in problem.facts)]
    if any(sheet.measures for sheet in sheets):
        _keep_one_measure(problem)
        explicit = [given for given, fact in problem.givens.items() if fact and fact.is_explicit]
        for given in terms.with_independence(explicit)[len(explicit) :]:
            problem.givens[given] = None
        problem.givens.update(dict.fromkeys(map(terms.Random, _unsaid_random_names(ledger, problem))))
    for sheet in sheets:
        for key, is_definite in sheet.covariances.items():
            if key not in problem.setting.entries and problem.symbols[key].sort is Sort.VARIABLE:
                _add_covariance(problem, problem.setting.name(problem.symbols[key]), is_definite)
    _sharpen_semidefinite(problem)


def _keep_one_measure(problem: Problem) -> None:
    """E_1 and E_2, or E[X] and E[X | Y], are different expectations, of which a problem can hold one."""
    defining = [fact.sheet for fact in problem.facts if fact.role is Role.DEFINITION]
    measures = problem.sheet.measures.union(*(sheet.measures for sheet in defining))
    subscripts, conditions = {each[0] for each in measures} - {""}, {each[1] for each in measures}
    if len(subscripts) > 1 or len(conditions) > 1:
        raise NotRead("it compares expectations under different laws or conditions, which is not understood")
    for given, fact in list(problem.givens.items()):
        for subscript, condition in fact.sheet.measures if fact and measures else ():
            if condition not in conditions or (subscript and subscript not in subscripts):
                problem.givens.pop(given, None)


def _unsaid_random_names(ledger: Ledger, problem: Problem) -> list[terms.Var | terms.Family]:
    """To take a name as random never helps a proof, so that is done wherever its use or its letter suggests it."""
    sheets = [problem.sheet, *(fact.sheet for fact in problem.facts)]
    averaged = {key: problem.symbols[key] for sheet in sheets for key in sheet.averaged}
    defined = {fact.subject for fact in problem.facts if fact.role is Role.DEFINITION}
    fixed = {fact.subject for fact in problem.facts if fact.role is Role.CONSTANT} | problem.sheet.held
    with_law = {fact.subject for fact in problem.facts if fact.role is Role.LAW} - fixed
    candidates = [
        symbol
        for key, symbol in ledger.underlying(averaged).items()
        if key in problem.symbols
        and symbol.sort in (Sort.VARIABLE, Sort.FAMILY)
        and key not in defined | fixed
    ]
    declared = ledger.lexicon.declared
    chosen = [
        each for each in candidates if each.key in with_law or _looks_random(ledger, each, bool(with_law))
    ]
    if not chosen and not with_law:
        chosen = [each for each in candidates if each.key not in declared]
    known = terms.random_names(problem.givens)
    names = (problem.setting.name(problem.setting.entries.get(each.key, each)) for each in chosen)
    return [name for name in dict.fromkeys(names) if name not in known]


def _looks_random(ledger: Ledger, symbol: Symbol, has_laws: bool) -> bool:
    usage, name = ledger.lexicon.usage, symbol.name
    is_averaged, is_usual = name.outline in usage.averaged, symbol.letter in _USUALLY_RANDOM
    if symbol.key in ledger.lexicon.declared:
        return is_usual and (is_averaged or not has_laws)
    if name.name.accents:
        return True
    if is_averaged:
        return symbol.letter not in _USUALLY_FIXED
    return is_usual and name.outline not in usage.designs


def _add_covariance(problem: Problem, matrix: terms.Var, is_definite: bool) -> None:
    if matrix in terms.definitions(problem.givens) and not is_definite:
        return
    strict = matrix > 0 if matrix.is_scalar else terms.definite(matrix)
    weak = matrix >= 0 if matrix.is_scalar else terms.semidefinite(matrix)
    if strict not in problem.givens:
        problem.givens.setdefault(strict if is_definite else weak, None)


def _sharpen_semidefinite(problem: Problem) -> None:
    """A semidefinite matrix whose inverse is written is definite."""
    weak = [
        given
        for given in problem.givens
        if isinstance(given, terms.Relation)
        and given.operator == "succeq"
        and isinstance(given.right, terms.Zero)
    ]
    if not weak:
        return
    defined = terms.definitions(problem.givens)
    reached = terms.underlying_names(problem.claim, defined)
    written: list[Statement] = [problem.claim, *(defined[name] for name in reached if name in defined)]
    powers = (part for each in written for part in terms.walk(each) if isinstance(part, terms.Pow))
    inverted = {power.base for power in powers if _is_negative(power.exponent)}
    for given in weak:
        if given.left in inverted:
            problem.givens.setdefault(terms.definite(given.left), problem.givens.pop(given))


def _is_negative(exponent: terms.Term) -> bool:
    match exponent:
        case terms.Neg(terms.Number(value) | terms.Div(terms.Number(value), terms.Number())):
            return value > 0
    return False
