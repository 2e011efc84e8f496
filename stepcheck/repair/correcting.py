"""A wrong step goes in; out comes the one correction that may be made without asking its author, if any.

The kinds of edit are tried in tiers, the likeliest first. Within a tier, the correction that adds least to
what the line above already has is taken. If two are level, neither is.

>>> a, b = t.scalar("a"), t.scalar("b")
>>> correction(t.equal((a - b) ** 2, a**2 - 2 * a * b - b**2), []).statement
(a - b)^{2} = a^{2} - 2 a b + b^{2}
>>> correction(t.equal(a**2 - b**2, (a + b) * (a + b)), []) is None
True
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from itertools import chain, islice
from typing import NamedTuple

from stepcheck import terms as t
from stepcheck.repair import shapes, triviality
from stepcheck.repair.edits import EXTRA_TERMS, OPERATORS, SIGNS, SLIPS
from stepcheck.repair.proposals import LEFT, RIGHT, Proposal, completed, edited, recomputed, redirected
from stepcheck.repair.searching import MAX_NODES, Search, is_exact, is_proved, repeats_itself, search_in
from stepcheck.repair.sites import conclusions
from stepcheck.results.document import Suggestion

_MOST_READINGS = 12


class Left(Enum):
    """What is known of the left side, which is the row above in a chain."""

    SETTLED = auto()  # it is not to be changed
    START = auto()  # it is what is being worked out, and is changed only if the right side cannot be
    DOUBTFUL = auto()  # the slip is as likely there as on the right


class Below(NamedTuple):
    """The next link of the chain, whose left side is the row that is being corrected."""

    claim: t.Statement
    givens: Sequence[t.Statement]


def correction(
    claim: t.Statement, givens: Iterable[t.Statement], left: Left = Left.SETTLED, below: Below | None = None
) -> Suggestion | None:
    """The corrected step is proved."""
    if t.size_of(claim) > MAX_NODES:
        return None
    stated = tuple(givens)
    for tier in _for_a_misfit(claim, stated) if claim.misfit else _for_a_false_claim(claim, stated, left):
        if found := list({each.statement: each for each in reversed(list(tier))}.values()):
            ranks = [
                (_strain(claim, each.statement, below), _novelty(claim, each.statement)) for each in found
            ]
            return found[ranks.index(min(ranks))] if ranks.count(min(ranks)) == 1 else None
    return None


def _for_a_false_claim(
    claim: t.Statement, givens: Sequence[t.Statement], left: Left
) -> Iterator[Iterable[Suggestion]]:
    if (search := search_in(claim, givens)) is None:
        return
    if left is Left.DOUBTFUL:
        # One that fits on the left is no fix, since it may be of a right line, but it is a rival.
        if any(True for tier in _tiers(search, LEFT) for _ in tier):
            return
    yield from _tiers(search, RIGHT)
    if left is Left.START:
        yield search.proved(
            edited(claim, (*SIGNS, *SLIPS), [LEFT]), lambda each: search.shows_a_slip(each, ())
        )


def _tiers(search: Search, side: int) -> Iterator[Iterable[Suggestion]]:
    claim, givens = search.claim, search.givens

    def is_wanted(proposal: Proposal) -> bool:
        parts = [site.node for site in conclusions(proposal.claim)]
        if proposal.kind != "direction" and not all(map(is_exact, parts)):
            return search.shows_a_slip(proposal, ())
        is_cancelled = triviality.cancellations(proposal.claim) > triviality.cancellations(claim)
        is_empty = any(all(map(triviality.vanishes, part.children)) for part in parts)
        return not (repeats_itself(proposal) or is_empty or (is_cancelled and proposal.kind != "sign"))

    signs = chain(redirected(claim) if side == RIGHT else (), edited(claim, SIGNS[:1], [side]))
    yield search.proved(signs, is_wanted)
    yield search.proved(edited(claim, (*SIGNS[1:], *SLIPS, *EXTRA_TERMS), [side]), is_wanted)
    if side == RIGHT:
        yield search.proved(chain(recomputed(claim, givens), edited(claim, OPERATORS, [side])), is_wanted)
        yield search.proved(completed(claim, givens), is_wanted)


def _for_a_misfit(claim: t.Statement, givens: tuple[t.Statement, ...]) -> Iterator[Iterable[Suggestion]]:
    """A square of a vector is only loose notation, so a row may well have a slip besides."""
    readings = list(shapes.unsquared(claim))
    if not readings:
        yield _proved(shapes.refitted(claim), givens)
        return
    yield _proved(readings, givens)
    refitted = [
        shapes.followed(reading, each)
        for reading in readings
        if reading.statement.misfit
        for each in islice(shapes.refitted(reading.statement, edits=1), _MOST_READINGS)
    ]
    yield _proved(refitted, givens)
    fitting = [each for each in (*readings, *refitted) if not each.statement.misfit][:_MOST_READINGS]
    further = [_for_a_false_claim(each.statement, givens, Left.SETTLED) for each in fitting]
    for tiers in zip(*further, strict=False):
        yield [
            shapes.followed(first, each) for first, tier in zip(fitting, tiers, strict=True) for each in tier
        ]


def _proved(suggestions: Iterable[Suggestion], givens: tuple[t.Statement, ...]) -> Iterator[Suggestion]:
    for each in suggestions:
        if not each.statement.misfit and is_proved(each.statement, givens, is_likely=True):
            yield each


def _row(claim: t.Statement) -> t.Node:
    return conclusions(claim)[-1].node.children[RIGHT]


def _strain(claim: t.Statement, corrected: t.Statement, below: Below | None) -> int:
    """How badly the next link goes with the corrected row: it holds, says nothing, or does not fit."""
    if below is None or below.claim.children[:1] != (_row(claim),):
        return 0
    link = below.claim.func(_row(corrected), *below.claim.children[1:])
    readings = [link, *(each.statement for each in shapes.unsquared(link))]
    fitting = [each for each in readings if not each.misfit]
    if not fitting:
        return 2
    return int(all(triviality.are_alike(*each.children[:2]) for each in fitting))


def _novelty(claim: t.Statement, corrected: t.Statement) -> int:
    """How many parts it has that the line above has not."""
    return len({*t.walk(corrected)} - {*t.walk(claim.children[LEFT])})
