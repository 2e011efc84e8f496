"""The table in `formulas.toml`, and which of its formulas the words before a link name."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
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
_NO_WORDS = "(?!)"
_MOST_PARTS = 12
_FULL_STOP = re.compile(r"[.?!]\s+(?=[A-Z])")
_VARIATIONS = re.compile(
    r"\b(?:sum|total|difference|average|per|minimum|absolute|half|twice|two|three|pair|more|minus|negative"
    r"|sign|opposite|complement|reciprocal|derivative|survival|deviance|transform|marginal|precision|weight"
    r"|row|column|restricted|modified|truncated|folded|unnormali[sz]ed|proportional|up to|ignoring|dropping"
    r"|without|after|variant|convention)(?=(?:s|d|ed)?\b)"
)
"""Words for a formula that is derived from a standard one, or in other terms, and so may be an edit off."""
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
    found = []
    for name, entry in table.items():
        relatives = entry.pop("relatives", ())
        found.append(StandardFormula(name, **entry))
        found += [replace(found[-1], words=_NO_WORDS, forms=relatives)] if relatives else []
    return found


def _is_reworked(node: tree.Expr) -> bool:
    """Whether a sign, a number or a fraction changes a name in it, as in -μ, 2ε or λ/4."""
    match node:
        case tree.Scripted(base):
            return _is_reworked(base)
        case tree.Sum(signs) if "-" in signs:
            return True
        case tree.Product(factors) if any(isinstance(each, tree.Number) for each in factors):
            return True
    return isinstance(node, tree.Fraction | tree.Root) or any(map(_is_reworked, tree.children(node)))


def formulas_for(left: tree.Expr) -> list[StandardFormula]:
    """None for a value at another point, such as M(-t) or P(X > 2t)."""
    if (point := _outcome(left)) is not None and _is_reworked(point):
        return []
    spelled = _MARKUP.sub("", to_latex(left))
    return [each for each in standard_formulas() if re.match(each.left, spelled)]


class Introductions:
    """For each formula of a document, its heading and the words before it."""

    def __init__(self, items: Iterable[Item]) -> None:
        self._words: dict[Formula, tuple[str, str]] = {}
        self._sentences: dict[Formula, tuple[str | Formula, ...]] = {}
        title = words = ""
        sentence: tuple[str | Formula, ...] = ()
        for item in items:
            if isinstance(item, Boundary) and item.kind not in ("item", "end", "proof"):
                title, words, sentence = item.title, "", ()
            elif isinstance(item, Prose):
                words = f"{words} {item.text}"[-_LEAD:]
                *ended, last = _FULL_STOP.split(item.text)
                sentence = (last,) if ended else (*sentence[-_MOST_PARTS:], last)
            elif isinstance(item, Formula):
                self._words[item], self._sentences[item] = (title, words), sentence
                sentence = () if item.display else (*sentence[-_MOST_PARTS:], item)

    def names(self, formula: Formula, standard: StandardFormula) -> bool:
        """Whether the words name it, and its own sentence does not turn it into a relative."""
        if not re.search(standard.words, _plain(self._words[formula])):
            return False
        sentence = self._sentences[formula]
        own = _plain(each for each in sentence if isinstance(each, str))
        inline = (clause.chain for each in sentence if isinstance(each, Formula) for clause in each.clauses)
        is_varied = any(word not in standard.name for word in _VARIATIONS.findall(own))
        return not is_varied and not any(_is_reworked(side) for chain in inline for side in chain.sides)


def _plain(texts: Iterable[str]) -> str:
    return " ".join(" ".join(texts).lower().replace("-", " ").split())
