"""A quick way to read plain algebra. A class writes the same few terms, so each is read once."""

from collections.abc import Hashable
from functools import lru_cache

from stepcheck.grading.notation.vocabulary import Vocabulary
from stepcheck.reading.elaborate.constraints import NotRead
from stepcheck.reading.elaborate.relations import OPERATORS
from stepcheck.reading.elaborate.symbols import Sort
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.steps.links import Link
from stepcheck.terms import Add, Neg, Relation, Term

_PLAIN_OPERATORS = ("log", "exp", "tr", "det")
_MOST_TERMS = 20_000


def plain_relation(link: Link, vocabulary: Vocabulary) -> Relation | None:
    """None if the rest of the answer may bear on how the link is read, or if its shapes do not fit."""
    if link.left is None or link.ranges or link.sign not in OPERATORS:
        return None
    left, right = _side(link.left, vocabulary), _side(link.right, vocabulary)
    if left is None or right is None:
        return None
    relation = Relation(left, OPERATORS[link.sign], right)
    return None if relation.misfit else relation


def _side(side: tree.Expr, vocabulary: Vocabulary) -> Term | None:
    signs, parts = (side.signs, side.terms) if isinstance(side, tree.Sum) else (("+",), (side,))
    known, terms = _known(vocabulary.meanings), []
    for sign, part in zip(signs, parts, strict=True):
        if part not in known and len(known) < _MOST_TERMS:
            known[part] = _term(part, vocabulary)
        term = known[part] if part in known else _term(part, vocabulary)
        if term is None or sign not in ("+", "-"):
            return None
        terms.append(term if sign == "+" else Neg(term))
    return Add(tuple(terms)) if terms[1:] else terms[0]


@lru_cache(maxsize=64)
def _known(meanings: Hashable) -> dict[tree.Expr, Term | None]:
    """The terms read so far. The cache keeps one table for each set of meanings."""
    return {}


def _term(node: tree.Expr, vocabulary: Vocabulary) -> Term | None:
    if not all(map(_is_plain, tree.walk(node))):
        return None
    try:
        sheet = vocabulary.sketched(lambda sheet: sheet.read(node))
        is_bound = all(
            key in vocabulary.bound and each.sort is not Sort.FAMILY for key, each in sheet.symbols.items()
        )
        if not is_bound or sheet.doubts or any(each.usual for each in sheet.alternatives.values()):
            return None
        term = vocabulary.posed(sheet).claim
    except NotRead:
        return None
    return term if isinstance(term, Term) else None


def _is_plain(node: tree.Node) -> bool:
    match node:
        case tree.Operator(name):
            return name in _PLAIN_OPERATORS
        case tree.Name(letter):
            return letter not in ("e", r"\pi", "i", "j")
    return not isinstance(node, tree.Symbol) or node.text in (r"\cdot", "/")
