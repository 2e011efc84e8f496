"""The quantities that a sentence speaks of: lists of formulas, and the names in each."""

from collections.abc import Sequence
from dataclasses import replace

from stepcheck.reading.latex.syntax.tree import (
    Blank,
    Expr,
    Group,
    Name,
    Number,
    Scripted,
    Symbol,
    Unparsed,
    walk,
)
from stepcheck.reading.prose.descriptions import is_size_pair, read_space, text_at
from stepcheck.reading.prose.sentences import FORMULA, Word, has_relation

_LONGEST_LIST = 12
_DOTS = ((",", ".", ".", ".", ","), (",", "…", ","), (",", ","))
_JOINERS = ((",", "and"), ("and",), (",",), *_DOTS)
_NEXT_STATEMENT = ("is", "has", "denotes", "a", "an", "the")
_OPENS_CLAUSE = ("for", "all", "any", "if", "since", "given")


def subjects_of(word: Word) -> tuple[Expr, ...]:
    """A formula itself, or the left side of its first relation. A list is split into its members."""
    if not word.formula:
        return ()
    if word.stands_for:
        return (word.stands_for,)
    clauses = word.formula.clauses[:1] if word.formula.display else word.formula.clauses
    sides = [clause.chain.sides[0] for clause in clauses if not clause.before]
    names = [name for side in sides for name in _members(side)]
    if any(name == Symbol(r"\dots", span=name.span) for name in names) and (member := any_member(names)):
        return (member,)
    return tuple(name for name in names if not isinstance(name, Blank | Unparsed | Symbol))


def names_in(words: Sequence[Word]) -> tuple[Expr, ...]:
    return tuple(name for word in words for name in subjects_of(word))


def names_within(word: Word) -> tuple[Expr, ...]:
    """Each name anywhere in a formula, with and without its scripts."""
    parts = (part for clause in word.formula.clauses for part in walk(clause)) if word.formula else ()
    return tuple(part for part in parts if isinstance(part, Name | Scripted))


def _members(side: Expr) -> tuple[Expr, ...]:
    is_list = isinstance(side, Group) and side.bracket in ("", r"\{") and set(side.separators) <= {","}
    return side.items if isinstance(side, Group) and is_list else (side,)


def squared(node: Expr) -> Expr:
    two = Number("2", span=node.span)
    if isinstance(node, Scripted) and node.sup is None:
        return replace(node, sup=two)
    base = node if isinstance(node, Name | Number) else Group("(", (node,), span=node.span)
    return Scripted(base, None, two, span=node.span)


def any_member(names: Sequence[Expr]) -> Expr | None:
    """X_i, for the list X_1, …, X_n."""
    first, last = names[0], names[-1]
    if not (isinstance(first, Scripted) and isinstance(last, Scripted) and isinstance(first.sub, Number)):
        return None
    if (first.base, first.sup) != (last.base, last.sup):
        return None
    taken = {node.text for node in walk(last) if isinstance(node, Name)}
    return replace(last, sub=Name("j" if "i" in taken else "i", span=last.span))


def list_up_to(words: Sequence[Word], last: int) -> tuple[int, list[Word]]:
    """The list of formulas that ends at `last`, and where it begins."""
    members, first, is_dotted = [words[last]], last, False
    while len(members) < _LONGEST_LIST and (joiner := _joiner(words, first, -1)):
        earlier = first - len(joiner) - 1
        before = text_at(words, earlier - 1)
        if before in ("is", "be", "are") or is_size_pair(words[earlier]) or read_space(words, earlier):
            break
        if joiner == (",", "and") and len(members) > 1:  # it opens the clause
            break
        if _is_equation(words[earlier]) != _is_equation(words[last]) and before != "let":
            break
        if (
            joiner == (",",)
            and before in _OPENS_CLAUSE
            and (len(members) > 1 or _is_equation(words[earlier]))
        ):
            break
        members.insert(0, words[earlier])
        first, is_dotted = earlier, is_dotted or joiner in _DOTS
    return first, _as_family(members) if is_dotted else members


def _as_family(members: list[Word]) -> list[Word]:
    """One word for `$X_1$, …, $X_n$`. It keeps the last formula, to which what is said belongs."""
    member = any_member(names_in(members) or [Blank(span=members[0].span)])
    return [members[-1]._replace(stands_for=member)] if member else members


def list_from(words: Sequence[Word], first: int) -> tuple[int, list[Word]]:
    """The list of formulas that begins at `first`, and where its last member is."""
    members, last = [words[first]], first
    closed = first, 1  # a list is sure only up to its "and": a comma may open the next clause
    while len(members) < _LONGEST_LIST and (joiner := _joiner(words, last, 1)):
        if joiner == (",", "and") and len(members) == 1 and text_at(words, last + 4) in (",", "and"):
            break  # the next clause opens with a list of its own
        last += len(joiner) + 1
        is_equation = _is_equation(words[last])
        if text_at(words, last + 1) in _NEXT_STATEMENT or (is_equation and not _is_equation(words[first])):
            break
        members.append(words[last])
        if joiner in _DOTS:
            return last, _as_family(members)
        if "and" in joiner or not is_equation:
            closed = last, len(members)
        if "and" in joiner:
            break
    return closed[0], members[: closed[1]]


def _is_equation(word: Word) -> bool:
    formula = word.formula
    if formula is None or not has_relation(formula):
        return False
    signs = (relation.sign for clause in formula.clauses for relation in clause.chain.relations)
    return formula.display or any(sign != r"\in" for sign in signs)


def _joiner(words: Sequence[Word], index: int, step: int) -> tuple[str, ...]:
    """The words between the formula at `index` and its neighbour in a list, on the side of `step`."""
    for joiner in _JOINERS:
        texts = [text_at(words, index + step * offset) for offset in range(1, len(joiner) + 2)]
        if texts == [*joiner[::step], FORMULA]:
            return joiner
    return ()
