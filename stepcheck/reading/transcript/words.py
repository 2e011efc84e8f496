"""What the sentences round a formula say of it, where that matters to someone who marks it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from stepcheck.reading.latex.source.document import Formula, Item, Prose
from stepcheck.reading.latex.syntax import tree

Remark = Literal["non-negative", "non-positive", "proportional", "denial", "argument"]
"""What the words after a line conclude. An `argument` is any reasoning in words."""

_SENTENCE = 300
_WORDS_OF_A_REASON, _WORDS_OF_AN_ARGUMENT = 8, 60
_INFERENCE = re.compile(r"\b(so|since|because|hence|thus|therefore|which|follows)\b", re.IGNORECASE)
_END_OF_SENTENCE = re.compile(r"[.!?]\s|\n\s*\n")
_ASSUMED = re.compile(r"\b(assum\w*|suppos\w*|pretend|for granted|take it)( that)?\W*$", re.IGNORECASE)
_RESULT = re.compile(
    r"\b(answer|result|estimat(?:e|or)|MLE|solution|m(?:in|ax)imi[sz]er|gradient)(?: is| equals|:)\W*$",
    re.IGNORECASE,
)
_REASON = re.compile(
    r"\b(because|since|us(?:e|ed|ing)|rule|identity|property|recall|assumption|note)\b", re.IGNORECASE
)
_CONCLUDED = re.compile(r"\b(so|then|thus|hence|therefore|get|gives|have|obtain)\b[^,]*$", re.IGNORECASE)
_GIVES_UP = re.compile(
    r"\b(?:(?:not|cannot|can't|couldn't|don't|didn't|unable|failed) (?:\w+ ){0,3}?"
    r"(?:get from|get to|show|prove|derive|finish|see how|know how)|out of time|no time|stuck|no idea)\b",
    re.IGNORECASE,
)
_FIRST_PERSON = re.compile(r"\bI\b")
_TAKEN_BACK = re.compile(
    r"\W*(?:(?:that|this|which|the above) (?:is|was) (?:wrong|a mistake|incorrect)|(?:ignore|scratch) th)",
    re.IGNORECASE,
)
_FOR = re.compile(r"\s*(?:for|to denote|to mean|stands? for|denotes?|in place of|instead of)\s*")
_WRITE = re.compile(r"\b(?:writ(?:e|ing)|us(?:e|ing)|let)\s*$", re.IGNORECASE)
_SAID = {r"\succeq": " positive ", r"\succ": " positive ", r"\preceq": " non-positive "}
"""Signs that are no steps, and say what these words would."""
_REMARKS: dict[Remark, re.Pattern[str]] = {
    "non-negative": re.compile(
        r"non-? ?negative|(?:not|never|cannot)(?: be)? negative"
        r"|(?<!not )(?<!non-)\b(?:positive|p\.?s\.?d|convex)\b",
        re.IGNORECASE,
    ),
    "non-positive": re.compile(
        r"non-? ?positive|(?:not|never|cannot)(?: be)? positive|negative (?:semi|def)|\bconcave\b",
        re.IGNORECASE,
    ),
    "proportional": re.compile(r"proportional|parallel|(?:same|the) direction|multiple of", re.IGNORECASE),
    "denial": re.compile(
        r"\b(?:claim|statement|result|identity) (?:is (?:false|wrong|not true)|does not hold)"
    ),
    "argument": re.compile(r"(?:[^\W\d_]+\W+){3}[^\W\d_]"),
}


@dataclass
class Surroundings:
    sentence: str = ""
    """The words of its sentence up to the formula."""
    before: str = ""
    """The words since the last formula."""
    after: list[str] = field(default_factory=list)
    """The words up to the next displayed formula."""

    @property
    def is_assumed(self) -> bool:
        return bool(_ASSUMED.search(self.before))

    @property
    def is_result(self) -> bool:
        return bool(_RESULT.search(self.before))

    @property
    def is_reason(self) -> bool:
        reasons = list(_REASON.finditer(self.sentence))
        return bool(reasons) and not _CONCLUDED.search(self.sentence, reasons[-1].end())

    @property
    def is_disowned(self) -> bool:
        """Whether the writer could not show it, or takes it back."""
        gives_up = _GIVES_UP.search(self.sentence) and _FIRST_PERSON.search(self.sentence)
        return bool(gives_up or _TAKEN_BACK.match("".join(self.after[:1])))

    def remarks(self, beside: str) -> frozenset[Remark]:
        """`beside` are the words inside the formula, after the line."""
        sentences = _END_OF_SENTENCE.split(" ".join([beside, *self.after]))
        words = ". ".join(each for each in sentences if not _GIVES_UP.search(each))
        return frozenset(remark for remark, pattern in _REMARKS.items() if pattern.search(words))


def surroundings(items: Sequence[Item]) -> dict[Formula, Surroundings]:
    found: dict[Formula, Surroundings] = {}
    sentence, before, open_ones = "", "", list[Surroundings]()
    for item in items:
        if isinstance(item, Prose):
            sentence = _END_OF_SENTENCE.split(sentence + item.text)[-1][-_SENTENCE:]
            before = (before + item.text)[-_SENTENCE:]
            for each in open_ones:
                each.after.append(item.text[:_SENTENCE])
        elif isinstance(item, Formula):
            found[item] = Surroundings(sentence, before)
            for sign in {each.sign for clause in item.clauses for each in clause.chain.relations} & {*_SAID}:
                for each in (*open_ones, found[item]):
                    each.after.append(_SAID[sign])
            open_ones = [*([] if item.display else open_ones[-7:]), found[item]]
            sentence, before = "" if item.display else sentence, ""
        else:
            sentence, before, open_ones = "", "", []
    return found


def is_argument(prose: str) -> bool:
    """Whether the words may prove something: they give a reason, or are many."""
    words = " ".join(each for each in _END_OF_SENTENCE.split(prose) if not _GIVES_UP.search(each))
    return len(words.split()) > (_WORDS_OF_A_REASON if _INFERENCE.search(words) else _WORDS_OF_AN_ARGUMENT)


def shorthands(around: dict[Formula, Surroundings]) -> Iterator[tuple[tree.Expr, tree.Expr]]:
    """Each A and B of "write A for B"."""
    for pair in pairwise(around):
        short, long = (around[formula].before for formula in pair)
        sides = [side for formula in pair for clause in formula.clauses for side in clause.chain.sides]
        if _WRITE.search(short) and _FOR.fullmatch(long) and len(sides) == 2:
            yield sides[0], sides[1]
