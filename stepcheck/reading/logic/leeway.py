"""What ∝, "+ const" and a printed decimal leave open."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from stepcheck import terms
from stepcheck.judge import judge
from stepcheck.reading.logic.posing import Problem
from stepcheck.reading.meaning.lexicon import Sort
from stepcheck.reading.meaning.names import letters_in
from stepcheck.reading.syntax import tree
from stepcheck.terms import Statement

_USUAL_VARIABLES = (r"\theta", r"\beta", "w", "x", r"\mu", "z")
MAX_DECIMALS = 6


def varying(problem: Problem, head: tree.Expr | None) -> list[tuple[terms.Var | terms.Family, ...]]:
    """The likely sets of variables: the arguments of the chain's head, or else a letter usual for one."""
    defined = terms.definitions(problem.givens)
    sides = [terms.underlying_names(side, defined) for side in problem.claim.children[:2]]
    letters = {each.latex: each.letter for each in problem.symbols.values() if not each.name.name.accents}
    shared = [
        name
        for name in sides[1]
        if name in sides[0] and isinstance(name, terms.Var | terms.Family) and name not in defined
    ]
    written = [name for name in shared if name in terms.free_names(problem.claim.children[1])]
    groups = (part for part in tree.walk(head) if isinstance(part, tree.Group)) if head else iter(())
    if (call := next(groups, None)) and any(each.sort is Sort.FUNCTION for each in problem.symbols.values()):
        cut = next((k + 1 for k, sign in enumerate(call.separators) if sign in "|;"), len(call.items))
        first = set().union(*map(letters_in, call.items[:cut]))
        arguments = [
            name for name in shared if name.name in letters and _is_plain(name, letters, letters_in(call))
        ]
        options = [tuple(name for name in arguments if letters[name.name] in first)]
        options += [(name,) for name in arguments if name in written]
        if any(options):
            return [option for option in dict.fromkeys(options) if option]
    usual = [(name,) for letter in _USUAL_VARIABLES for name in written if _is_plain(name, letters, {letter})]
    return usual[:2] or [tuple(shared)] * bool(shared)


def _is_plain(name: terms.Var | terms.Family, letters: dict[str, str], wanted: set[str]) -> bool:
    return letters.get(name.name) in wanted and (isinstance(name, terms.Family) or "_" not in name.name)


def proportional_readings(problem: Problem, head: tree.Expr | None) -> Iterator[tuple[Statement, str]]:
    """The claim itself, or for scalars that are proportional, one claim for each likely variable."""
    claim = problem.claim
    if not (isinstance(claim, terms.Proportional) and claim.left.is_scalar):
        yield claim, ""
        return
    options = varying(problem, head)
    for names in options or [()]:
        listing = ", ".join(f"${name}$" for name in names)
        yield (
            terms.Proportional(claim.left, claim.right, names),
            listing and f"read as a function of {listing}",
        )


def has_constant(problem: Problem) -> list[terms.Term]:
    words = (each for each in problem.sheet.symbols.values() if each.sort is Sort.VARIABLE)
    return [problem.setting.name(each) for each in words if each.letter.lower().startswith(("const", "cst"))]


def up_to_a_constant(problem: Problem, head: tree.Expr | None) -> tuple[Statement, str] | None:
    """With "+ const", the claim is that the difference of the sides does not move with the variable."""
    claim = problem.claim
    if not (isinstance(claim, terms.Relation) and claim.operator == "=" and has_constant(problem)):
        return None
    names = [name for name in next(iter(varying(problem, head)), ()) if isinstance(name, terms.Var)]
    names = [name for name in names if name not in has_constant(problem)]
    if not names or not claim.left.is_scalar:
        return None
    flat = tuple(terms.equal(terms.Gradient(claim.left - claim.right, name), 0) for name in names)
    return terms.And(flat), "the constant is read as one in " + ", ".join(f"${name}$" for name in names)


def is_within_rounding(claim: terms.Node) -> bool:
    """Whether an equation of numbers could hold if the decimals on both of its sides are rounded."""
    if not (isinstance(claim, terms.Relation) and claim.operator == "=" and claim.left.is_scalar):
        return False
    gap = claim.left - claim.right
    decimals = _decimals(gap)
    if terms.free_names(gap) or not 0 < len(decimals) <= MAX_DECIMALS:
        return False
    slack = terms.Add(tuple(abs(_nudged(gap, number) - gap) for number in decimals))
    return not judge(abs(gap) <= Fraction(11, 10) * slack).verdict.is_wrong


def _decimals(term: terms.Term) -> list[terms.Number]:
    return list({part: None for part in terms.walk(term) if isinstance(part, terms.Number) and part.places})


def _nudged(term: terms.Term, number: terms.Number) -> terms.Term:
    if term == number:
        return terms.Number(number.value + Fraction(1, 2 * 10 ** (number.places or 0)))
    return term.map(lambda child: _nudged(child, number))
