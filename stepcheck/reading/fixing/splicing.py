"""A claim and its correction go in; out come the least changes to the text that turn one into the other."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from stepcheck import terms as t
from stepcheck.reading.fixing.places import Located, Places, TextRange, is_balanced
from stepcheck.reading.fixing.spelling import CannotBeWritten, Speller, side_by_side
from stepcheck.terms.typography import Level

_LAYOUT = re.compile(r"\n|\\\\|(?<!\\)[&%$]|\\(?:label|tag|nonumber|notag|text)(?![a-zA-Z])")
_OPENS = re.compile(r"(?:[(\[{,]|\\\{)\s*\Z")
_CLOSES = re.compile(r"\s*(?:[)\]},]|\\\}|\\right|\\[bB]ig)")
_REGION = re.compile(r"(?<=\\int)(?:\\limits)?\s*_\s*(?:\{(?:[^{}]|\{[^{}]*\})*\}|\\[a-zA-Z]+|\w)")
_INEQUALITY = re.compile(r"\\[lg](?:e|eq|eqslant|t)(?![a-zA-Z])|&[lg]t;|[<>≤≥]")
_REVERSED = str.maketrans("<>≤≥lg", "><≥≤gl")


class Splice(NamedTuple):
    start: int
    end: int
    text: str


def splices(places: Places, old: t.Statement, new: t.Statement, sign: TextRange) -> list[Splice]:
    """`sign` is the step's relation or arrow. Raises `CannotBeWritten`."""
    before, after = TextRange(0, sign.start), TextRange(sign.end, len(places.text))
    found = sorted(set(_Splicer(places).statement(old, new, before, after)))
    if not found or overlap(found):
        raise CannotBeWritten
    return found


def overlap(changes: Sequence[Splice]) -> bool:
    return any(first.end > second.start for first, second in pairwise(sorted(changes)))


def spliced(text: str, changes: Sequence[Splice]) -> str:
    pieces, done = [], 0
    for start, end, new in sorted(changes):
        pieces += [text[done:start], new]
        done = end
    return "".join(pieces) + text[done:]


def checked(text: str, start: int, end: int, new: str) -> Splice:
    """The splice, if it leaves the lines, the alignment and the braces as they are."""
    old = text[start:end]
    rest = text[text.rfind("\n", 0, start) + 1 : start] + new + text[end:].partition("\n")[0]
    if _LAYOUT.findall(old) != _LAYOUT.findall(new) or not (is_balanced(old) and rest.strip()):
        raise CannotBeWritten
    # A command must not run into a letter.
    if re.search(r"\\[a-zA-Z]+\Z", text[max(0, start - 40) : start]) and (new or text[end:])[:1].isalpha():
        new = " " + new
    if re.search(r"\\[a-zA-Z]+\Z", new) and text[end : end + 1].isalpha():
        new += " "
    return Splice(start, end, new)


class _Splicer:
    def __init__(self, places: Places) -> None:
        self._places, self._text = places, places.text

    def statement(self, old: t.Node, new: t.Node, before: TextRange, after: TextRange) -> Iterator[Splice]:
        """A left side is looked for in `before`, and a right side in `after`."""
        if type(old) is not type(new) or len(old.children) != len(new.children):
            raise CannotBeWritten
        if isinstance(old, t.Relation) and isinstance(new, t.Relation) and old.operator != new.operator:
            yield self._reversed(old, before, after)
        if isinstance(old, t.Implies | t.Iff):
            before = after
        for place, (was, now) in enumerate(zip(old.children, new.children, strict=True)):
            if was is not now and isinstance(was, t.Term):
                placed = self._places.find(was, after if place else before, is_last=bool(place))
                yield from self._term(placed, now, Level.SUM)
            elif was is not now:
                yield from self.statement(was, now, before if isinstance(was, t.Statement) else after, after)

    def _reversed(self, old: t.Relation, before: TextRange, after: TextRange) -> Splice:
        right = self._places.find(old.right, after, is_last=True)
        start = before.start if before == after else before.end
        signs = list(_INEQUALITY.finditer(self._text, start, right.outer.start)) if right else []
        if not signs:
            raise CannotBeWritten
        sign = signs[-1][0]
        return Splice(*signs[-1].span(), sign[:2].translate(_REVERSED) + sign[2:])

    def _term(self, placed: Located | None, new: t.Node, needed: Level) -> list[Splice]:
        if placed is None:
            raise CannotBeWritten
        if placed.node is new:
            return []
        if self._text[placed.outer.start - 1] + self._text[placed.outer.end : placed.outer.end + 1] == "{}":
            needed = Level.SUM
        # Brackets that only group go with the old term, but those of a call such as E[...] stay.
        is_grouped = needed < Level.POWER and new.printed.level >= max(needed, Level.PRODUCT)
        start, end = placed.outer if is_grouped else placed.inner
        if not is_grouped and placed.inner != placed.outer:
            needed = Level.SUM
        if _OPENS.search(self._text, max(0, start - 9), start) and _CLOSES.match(self._text, end):
            needed = Level.SUM
        with suppress(CannotBeWritten):
            return list(self._within(placed, new, needed))
        if isinstance(placed.node, t.Neg) and self._text[start] not in "-−":
            raise CannotBeWritten  # its sign belongs to the sum
        text = Speller(self._places, placed.outer).at_least(needed, new)
        is_argument = re.search(
            r"(?:[\^_]|frac\s*(?:\w|\{[^{}]*\})?|sqrt)\s*\Z", self._text[start - 30 : start]
        )
        return [checked(self._text, start, end, f"{{{text}}}" if is_argument and len(text) > 1 else text)]

    def _within(self, placed: Located, new: t.Node, needed: Level) -> Iterator[Splice]:
        """Changes to its parts that leave the rest of its text alone."""
        old = placed.node
        if (
            isinstance(old, t.Neg)
            and new is old.term
            and (sign := self._places.sign_before(placed)) is not None
        ):
            yield checked(self._text, sign, self._after_spaces(sign + 1), "")
        elif isinstance(old, t.Add) and (isinstance(new, t.Add) or new in old.terms):
            yield from self._terms(placed, new.terms if isinstance(new, t.Add) else [new])
        elif isinstance(old, t.Mul) and (isinstance(new, t.Mul) or new in old.factors):
            yield from self._factors(placed, new)
        elif isinstance(old, t.Integral) and new is t.Integral(old.body, old.variable):
            if (region := _REGION.search(self._text, *placed.inner)) is None:
                raise CannotBeWritten
            yield checked(self._text, *region.span(), "")
        elif old.children and len(old.children) == len(new.children) and old.func(*new.children) is new:
            for place, (child, now) in enumerate(zip(placed.children, new.children, strict=True)):
                if old.children[place] is not now:
                    yield from self._term(child, now, _needed_in(old, place))
        else:
            raise CannotBeWritten

    def _terms(self, placed: Located, new: Sequence[t.Node]) -> Iterator[Splice]:
        if len(new) == len(placed.children):
            for place, (term, now) in enumerate(zip(placed.children, new, strict=True)):
                if now is not placed.node.children[place]:
                    yield from self._summand(_all_placed([term])[0], now, is_first=place == 0)
            return
        terms, speller = _all_placed(placed.children), Speller(self._places, TextRange(0, 0))
        for change, start, end, first, last in _opcodes(terms, new):
            if change == "insert" and start:
                at = terms[start - 1].outer.end
                yield checked(
                    self._text, at, at, "".join(f" {speller.signed(each)}" for each in new[first:last])
                )
            elif change == "delete" and end - start == 1:
                yield self._without_the_term(terms, start)
            else:
                raise CannotBeWritten

    def _summand(self, term: Located, new: t.Node, is_first: bool) -> list[Splice]:
        old, sign = term.node, self._places.sign_before(term)
        is_negated = isinstance(old, t.Term) and isinstance(new, t.Term) and (new is -old or old is -new)
        if is_negated and sign is not None and (self._text[sign] == "+" or not is_first):
            return [Splice(sign, sign + 1, "-" if self._text[sign] == "+" else "+")]
        if isinstance(old, t.Neg) and isinstance(new, t.Neg) and not is_negated:
            return self._term(term.children[0], new.term, Level.OPEN)
        return self._term(term, new, Level.SIGNED if is_first else Level.OPEN)

    def _without_the_term(self, terms: list[Located], place: int) -> Splice:
        sign, (start, end) = self._places.sign_before(terms[place]), terms[place].outer
        if place == 0:
            following = self._places.sign_before(terms[1])
            if following is None:
                raise CannotBeWritten
            end = self._after_spaces(following + 1) if self._text[following] == "+" else following
            return checked(self._text, sign if sign and isinstance(terms[0].node, t.Neg) else start, end, "")
        if sign is None:
            raise CannotBeWritten
        is_beside = not self._text[terms[place - 1].outer.end : sign].strip(" ")
        return checked(self._text, terms[place - 1].outer.end if is_beside else sign, end, "")

    def _factors(self, placed: Located, product: t.Node) -> Iterator[Splice]:
        factors = _placed_factors(placed)
        new = _factors_of(product, {factor.node for factor in factors})
        if len(new) == len(factors):
            for factor, now in zip(factors, new, strict=True):
                yield from self._term(factor, now, Level.PRODUCT)
            return
        for _, start, end, first, last in _opcodes(factors, new):
            if start < end:
                stretch = TextRange(factors[start].outer.start, factors[end - 1].outer.end)
                text = Speller(self._places, stretch).product(new[first:last])
                if not text and end < len(factors):
                    stretch = TextRange(stretch.start, factors[end].outer.start)
                elif not text:
                    stretch = TextRange(factors[start - 1].outer.end, stretch.end)
            else:
                text = Speller(self._places, TextRange(0, 0)).product(new[first:last])
                stretch = factors[min(start, len(factors) - 1)].outer
                beside = self._places[stretch]
                text = side_by_side(text, beside) if start < len(factors) else side_by_side(beside, text)
            yield checked(self._text, *stretch, text)

    def _after_spaces(self, offset: int) -> int:
        while self._text[offset : offset + 1] == " ":
            offset += 1
        return offset


def _needed_in(parent: t.Node, place: int) -> Level:
    """How tightly an operand must bind, where it is not in brackets."""
    if isinstance(parent, t.Pow | t.Transpose):
        return Level.SUM if place else Level.ATOM
    if isinstance(parent, t.Neg | t.Series | t.Integral):
        return Level.SUM if place else Level.OPEN
    return Level.SUM if isinstance(parent, t.Member | t.Entry | t.Block | t.Norm | t.Abs) else Level.POWER


def _all_placed(parts: Sequence[Located | None]) -> list[Located]:
    placed = [part for part in parts if part]
    if len(placed) < len(parts):
        raise CannotBeWritten
    return placed


def _placed_factors(product: Located) -> list[Located]:
    """The factors as they are written: a run such as x'y is taken apart unless it is in brackets."""
    return [
        each
        for part in _all_placed(product.children)
        for each in (
            _placed_factors(part) if isinstance(part.node, t.Mul) and part.inner == part.outer else [part]
        )
    ]


def _factors_of(node: t.Node, whole: set[t.Node]) -> list[t.Node]:
    if isinstance(node, t.Mul) and node not in whole:
        return [each for factor in node.factors for each in _factors_of(factor, whole)]
    return [node]


def _opcodes(old: Sequence[Located], new: Sequence[t.Node]) -> list[tuple[str, int, int, int, int]]:
    matcher = SequenceMatcher(None, [part.node for part in old], new, autojunk=False)
    return [opcode for opcode in matcher.get_opcodes() if opcode[0] != "equal"]
