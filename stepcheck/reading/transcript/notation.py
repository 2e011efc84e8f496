"""A notation: some givens, and the term that each of their names stands for."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from stepcheck.reading.elaborate.elaboration import subject_of
from stepcheck.reading.elaborate.names import split
from stepcheck.reading.elaborate.symbols import Sort, SymbolTable
from stepcheck.reading.elaborate.usage import Usage
from stepcheck.reading.latex.source.statements import parse_latex
from stepcheck.reading.latex.syntax import tree
from stepcheck.terms import Count, Family, Function, Node, Statement, Var, free_names, walk

Named = Var | Count | Family | Function
_LETTER = re.compile(r"\\[a-zA-Z]+|[a-zA-Z]")


@dataclass(frozen=True, eq=False)
class Notation:
    givens: tuple[Statement, ...]
    names: tuple[Named, ...]
    usage: Usage
    """How they are used: the range of an index, say."""

    @cached_property
    def plain_letters(self) -> frozenset[str]:
        """The names of its variables that have no index, label or accent."""
        return frozenset(
            n.name for n in self.names if isinstance(n, Var | Count) and _LETTER.fullmatch(n.name)
        )

    @cached_property
    def letters(self) -> frozenset[str]:
        """Every letter in its names and its givens."""
        written = (*(name.name for name in self.names), *map(str, self.givens))
        return frozenset(letter for each in written for letter in _LETTER.findall(each))

    @staticmethod
    def of(givens: Sequence[Statement], lines: Sequence[Node]) -> Notation:
        """The notation of a derivation that is written in Python."""
        nodes = (*givens, *lines)
        clauses = tuple(clause for node in nodes for clause in _printed(node))
        return Notation(tuple(givens), named_parts(nodes), Usage(clauses))


@lru_cache(maxsize=1024)
def _printed(node: Node) -> tuple[tree.Clause, ...]:
    return parse_latex(str(node))


def named_parts(nodes: Iterable[Node]) -> tuple[Named, ...]:
    found = (name for node in nodes for name in (*free_names(node), *walk(node)) if isinstance(name, Named))
    return tuple(dict.fromkeys(found))


@lru_cache(maxsize=4096)
def key_of(latex: str, apart: frozenset[str] = frozenset()) -> str | None:
    """What the reader files a name under, however it is typed. `apart` are those whose bold is another."""
    clauses = parse_latex(re.sub(r"#(\d)", lambda slot: " " + "ij"[slot[1] != "1"], latex))
    if len(clauses) != 1 or clauses[0].chain.relations:
        return None
    table, found = SymbolTable(Usage(clauses)), split(clauses[0].chain.sides[0])
    table.usage.apart, table.usage.squares = set(apart), {found[0].plain} if found else set()
    subject = subject_of(table, clauses[0].chain.sides[0])
    return subject.symbol.key if subject and subject.symbol.sort is not Sort.FUNCTION else None


def by_spelling(names: Iterable[Named]) -> Mapping[str, Named]:
    return {spelling(name.name): name for name in names}


def spelling(latex: str) -> str:
    """The LaTeX without the braces, spaces and sizing that do not show in print."""
    return re.sub(r"[{}\s]|\\left|\\right", "", latex.replace(r"\mid", "|"))
