"""Where in a document each letter is written, so that a rule can ask what a reader has met."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from itertools import pairwise

from stepcheck.reading.elaborate.names import bare, letters_in, lone
from stepcheck.reading.latex.source.document import Formula, GivenComment, Item, Prose
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.latex.syntax.ranges import listed
from stepcheck.reading.steps.links import EQUALS

_LETTER_AMONG_WORDS = re.compile(r"(?<![\w'’.])([b-zB-HJ-Z])(?:-?th)?(?![\w'’]|\.\w)")


class Mention(Enum):
    WRITTEN = auto()  # anywhere in a formula
    NAMED = auto()  # on its own, as in "for each $k$", or with a value, a range or a law
    TRANSPOSED = auto()  # it opens a form such as v'Aw, so its prime is no derivative or label
    VALUED = auto()  # alone on one side of an equation with other letters; by outline, as x_# for x_1


class MentionIndex:
    """Places count the formulas of the document. Words have the place of the formula after them."""

    def __init__(self, items: Iterable[Item]) -> None:
        self._places: dict[Formula, int] = {}
        self._mentions: dict[tuple[Mention, str], list[int]] = defaultdict(list)
        for item in items:
            if isinstance(item, Prose):
                self._note(Mention.NAMED, _LETTER_AMONG_WORDS.findall(item.text))
            elif isinstance(item, Formula | GivenComment):
                for clause in item.clauses:
                    self._note_clause(clause)
            if isinstance(item, Formula):
                self._places[item] = len(self._places)

    def _note(self, mention: Mention, letters: Iterable[str]) -> None:
        for letter in letters:
            self._mentions[mention, letter].append(len(self._places))

    def _note_clause(self, clause: tree.Clause) -> None:
        sides = clause.chain.sides
        self._note(Mention.WRITTEN, (part.text for part in tree.walk(clause) if isinstance(part, tree.Name)))
        self._note(Mention.NAMED, _LETTER_AMONG_WORDS.findall(f"{clause.before} {clause.after}"))
        self._note(Mention.NAMED, (letter for each in clause.ranges for letter in letters_in(each)))
        self._note(Mention.NAMED, _letters_of(listed(sides[0])))
        self._note(Mention.TRANSPOSED, _openers_of_forms(clause))
        is_equation = any(relation.sign in EQUALS for relation in clause.chain.relations)
        if is_equation and all(map(letters_in, sides)):
            self._note(Mention.VALUED, (name.outline for name in map(lone, sides) if name))

    def count(self, mention: Mention, letter: str, formula: Formula, within: int) -> int:
        """In `formula`, and in as many formulas as `within` on either side of it."""
        places, place = self._mentions.get((mention, letter), []), self._places[formula]
        return bisect_left(places, place + within + 1) - bisect_left(places, place - within)


def _letters_of(nodes: Iterable[tree.Expr]) -> list[str]:
    return [base.text for node in nodes if isinstance(base := bare(node), tree.Name)]


def _openers_of_forms(clause: tree.Clause) -> Iterator[str]:
    products = (part.factors[:-1] for part in tree.walk(clause) if isinstance(part, tree.Product))
    for first, second in (pair for factors in products for pair in pairwise(factors)):
        match first, bare(second):
            case tree.Transpose(tree.Name(letter)), tree.Name(matrix) if matrix.lstrip("\\")[:1].isupper():
                yield letter
