"""The table in `formulas.toml`, and which of its formulas the words before a link name."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from stepcheck.reading.elaborate.names import factors_of, letters_in
from stepcheck.reading.latex.source.document import Boundary, Formula, Item, Prose
from stepcheck.reading.latex.source.statements import parse_latex
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.latex.syntax.printing import to_latex
from stepcheck.reading.standard.likeness import Skeleton, renamings

_LEAD = 300  # characters
_DENSITY = r"(p|f|P|Pr|L|N|g|q|pi|phi|varphi|[A-Z][a-z]+)(_\w*)?(\(|\[|$)"
_MARKUP = re.compile(r"\\(math[a-z]+|boldsymbol|operatorname|text|left|right)\b|[\\{}\s]")


@dataclass(frozen=True)
class StandardFormula:
    name: str
    words: str
    forms: Sequence[str]
    left: str = _DENSITY
    relation: str = "="

    @cached_property
    def skeletons(self) -> list[Skeleton]:
        return [Skeleton(parse_latex(form)[0].chain.sides[0]) for form in self.forms]

    def written_like(self, left: tree.Expr, written: Sequence[Skeleton]) -> Iterator[tree.Expr]:
        outcome = _outcome(left) if self.left == _DENSITY or self.relation != "=" else None
        return (each for form in self.skeletons for one in written for each in renamings(form, one, outcome))


def _outcome(density: tree.Expr) -> tree.Expr | None:
    """The k of p(k | m) or P(N = k). A likelihood has its parameter there."""
    *_, call = factors = factors_of(density)
    if not isinstance(call, tree.Group) or letters_in(factors[0]) == {"L"}:
        return None
    return call.items[0].sides[-1] if isinstance(call.items[0], tree.Chain) else call.items[0]


@cache
def standard_formulas() -> list[StandardFormula]:
    table = tomllib.loads(Path(__file__).with_name("formulas.toml").read_text(encoding="utf-8"))
    return [StandardFormula(name, **entry) for name, entry in table.items()]


def formulas_for(left: tree.Expr) -> list[StandardFormula]:
    spelled = _MARKUP.sub("", to_latex(left))
    return [each for each in standard_formulas() if re.match(each.left, spelled)]


class Introductions:
    """For each formula of a document, its heading and the words before it."""

    def __init__(self, items: Iterable[Item]) -> None:
        self._words: dict[Formula, tuple[str, str]] = {}
        title = words = ""
        for item in items:
            if isinstance(item, Boundary) and item.kind not in ("item", "end", "proof"):
                title, words = item.title, ""
            elif isinstance(item, Prose):
                words = f"{words} {item.text}"[-_LEAD:]
            elif isinstance(item, Formula):
                self._words[item] = title, words

    def names(self, formula: Formula, standard: StandardFormula) -> bool:
        words = " ".join(self._words[formula]).lower().replace("-", " ")
        return re.search(standard.words, " ".join(words.split())) is not None
