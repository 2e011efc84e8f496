"""Formulas that only look broken, because the words or the formulas beside them supply what they lack."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from stepcheck.reading.latex.source.document import Formula, Item, Prose
from stepcheck.reading.latex.syntax.slips import open_brackets, with_sides

_NEARBY = 8  # items
_TERM_IN_WORDS = re.compile(r"\s*(?:an?|the|some|const\w*|terms?|higher|lower|other)\b")


def unless_finished_nearby(items: Sequence[Item], unread: Mapping[Item, int]) -> tuple[Item, ...]:
    """`unread` has each formula that is not understood, with how many brackets it leaves open."""
    found = list(items)
    for place, item in enumerate(items):
        if isinstance(item, Formula) and item in unread:
            before, after = items[max(place - _NEARBY, 0) : place], items[place + 1 : place + _NEARBY]
            count = unread[item]
            if _pairs(count, after if count > 0 else before, unread) if count else _has_term(item, after):
                clauses = with_sides(item.clauses, lambda side: replace(side, is_broken=False))
                found[place] = replace(item, clauses=clauses)
    return tuple(found)


def _pairs(count: int, nearby: Sequence[Item], unread: Mapping[Item, int]) -> bool:
    """Whether the paragraph's words, or another formula, have the partner of a bracket."""
    paragraphs = "".join(each.text for each in nearby if isinstance(each, Prose)).split("\n\n")
    others = [unread.get(each, 0) for each in nearby if isinstance(each, Formula)]
    words = paragraphs[0 if count > 0 else -1]
    nearest = re.findall(r"[()]", words)[:: 1 if count > 0 else -1][:1]
    return any(other * count < 0 for other in (open_brackets(words), open_brackets(nearest), *others))


def _has_term(formula: Formula, after: Sequence[Item]) -> bool:
    """Whether what follows may be the operand of a formula's last sign."""
    words = after[0].text.lstrip(" ") if after and isinstance(after[0], Prose) else ""
    if _TERM_IN_WORDS.match(words) or (not formula.display and words[:1].strip("\n.,;")):
        return True
    displays = [each for each in after[:2] if isinstance(each, Formula) and each.display]
    return any(not each.clauses[0].chain.relations for each in displays)
