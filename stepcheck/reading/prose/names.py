"""The quantities that a sentence speaks of: lists of formulas, and the names in each."""

from collections.abc import Sequence

from stepcheck.reading.prose.cues import has_relation
from stepcheck.reading.prose.descriptions import text_at
from stepcheck.reading.prose.sentences import FORMULA, Word
from stepcheck.reading.syntax.tree import Blank, Expr, Group, Symbol, Unparsed

_LONGEST_LIST = 12
_JOINERS = ((",", "and"), ("and",), (",",), (",", ".", ".", ".", ","), (",", "…", ","))
_NEXT_STATEMENT = ("is", "has", "denotes", "a", "an", "the")


def subjects_of(word: Word) -> tuple[Expr, ...]:
    """A formula itself, or the left side of its first relation. A list is split into its members."""
    if not word.formula:
        return ()
    clauses = word.formula.clauses[:1] if word.formula.display else word.formula.clauses
    sides = [clause.chain.sides[0] for clause in clauses if not clause.before]
    return tuple(
        name for side in sides for name in _members(side) if not isinstance(name, Blank | Unparsed | Symbol)
    )


def _members(side: Expr) -> tuple[Expr, ...]:
    is_list = isinstance(side, Group) and side.bracket in ("", r"\{") and set(side.separators) <= {","}
    return side.items if isinstance(side, Group) and is_list else (side,)


def list_up_to(words: Sequence[Word], last: int) -> tuple[int, list[Word]]:
    """The list of formulas that ends at `last`, and where it begins."""
    members, first = [words[last]], last
    while len(members) < _LONGEST_LIST and (joiner := _joiner(words, first, -1)):
        earlier = first - len(joiner) - 1
        opens_clause = joiner == (",",) and text_at(words, earlier - 1) in (
            "for",
            "all",
            "any",
            "if",
            "since",
            "given",
        )
        if _is_equation(words[earlier]) != _is_equation(words[last]) and text_at(words, earlier - 1) != "let":
            break
        if opens_clause and (len(members) > 1 or _is_equation(words[earlier])):
            break
        members.insert(0, words[earlier])
        first = earlier
    return first, members


def list_from(words: Sequence[Word], first: int) -> tuple[int, list[Word]]:
    """The list of formulas that begins at `first`, and where its last member is."""
    members, last = [words[first]], first
    closed = first, 1  # a list is sure only up to its "and": a comma may open the next clause
    while len(members) < _LONGEST_LIST and (joiner := _joiner(words, last, 1)):
        last += len(joiner) + 1
        if text_at(words, last + 1) in _NEXT_STATEMENT or (
            _is_equation(words[last]) and not _is_equation(words[first])
        ):
            break
        members.append(words[last])
        if "and" in joiner or not _is_equation(words[last]):
            closed = last, len(members)
        if "and" in joiner:
            break
    return closed[0], members[: closed[1]]


def _is_equation(word: Word) -> bool:
    formula = word.formula
    if formula is None or not has_relation(formula):
        return False
    return formula.display or any(
        each.sign != r"\in" for clause in formula.clauses for each in clause.chain.relations
    )


def _joiner(words: Sequence[Word], index: int, step: int) -> tuple[str, ...]:
    """The words between the formula at `index` and its neighbour in a list, on the side of `step`."""
    for joiner in _JOINERS:
        texts = [text_at(words, index + step * offset) for offset in range(1, len(joiner) + 2)]
        if texts == [*joiner[::step], FORMULA]:
            return joiner
    return ()
