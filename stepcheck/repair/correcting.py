"""A wrong step goes in; out comes the one correction that may be made without asking its author, if any.

The kinds of edit are tried in tiers, the likeliest first. Within a tier, the correction is taken that adds
least to the line above, then that keeps most of it, and then the shorter. If two are level, neither is.

>>> a, b = t.scalar("a"), t.scalar("b")
>>> correction(t.equal((a - b) ** 2, a**2 - 2 * a * b - b**2)).statement
(a - b)^{2} = a^{2} - 2 a b + b^{2}
>>> correction(t.equal(a**2 - b**2, (a + b) * (a + b))) is None
True
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from enum import Enum, auto
from functools import lru_cache, partial
from itertools import chain, islice

from stepcheck import terms as t
from stepcheck.cache import remembered
from stepcheck.repair import shapes, triviality
from stepcheck.repair.edits import EXTRA_TERMS, NAMES, OPERATORS, SIGNS, SLIPS
from stepcheck.repair.proposals import (
    LEFT,
    RIGHT,
    Proposal,
    completed,
    edited,
    recomputed,
    redirected,
    restored,
)
from stepcheck.repair.searching import (
    LONG,
    MAX_NODES,
    Search,
    is_exact,
    is_proved,
    relevant,
    search_in,
)
from stepcheck.repair.sites import conclusions
from stepcheck.results.document import Suggestion

_MOST_READINGS = 12
_SMALL = [*SIGNS[1:], *(each for each in SLIPS if each not in NAMES), *OPERATORS]
_FITS, _REPEATS, _DOES_NOT_FIT = range(3)

Tiers = Iterator[Iterable[Suggestion]]


class Left(Enum):
    """What is known of the left side, which is the row above in a chain."""

    SETTLED = auto()  # it is not to be changed
    START = auto()  # it is what is being worked out, and is changed only if the right side cannot be
    DOUBTFUL = auto()  # it may be the wrong one, so only shapes that do not fit are mended


@lru_cache(maxsize=256)
@remembered
def correction(
    claim: t.Statement,
    givens: tuple[t.Statement, ...] = (),
    left: Left = Left.SETTLED,
    below: t.Statement | None = None,
) -> Suggestion | None:
    """The corrected step is proved. `below` is the next link, whose left side is this step's right."""
    if t.size_of(claim) > MAX_NODES:
        return None
    for tier in (_for_a_misfit if claim.misfit else _for_a_false_claim)(claim, givens, left):
        if found := list({each.statement: each for each in reversed(list(tier))}.values()):
            ranks = [_rank(claim, each.statement, below) for each in found]
            best = found[ranks.index(min(ranks))]
            is_idle = not claim.misfit and _is_idle(best.statement)
            return best if ranks.count(min(ranks)) == 1 and not is_idle else None
    return None


def _for_a_false_claim(claim: t.Statement, givens: tuple[t.Statement, ...], left: Left) -> Tiers:
    if left is Left.DOUBTFUL or (search := search_in(claim, relevant(claim, givens))) is None:
        return
    # A rival that went unproved would make another seem the only one.
    proved = partial(search.proved, is_wanted=partial(_says_something, search), is_thorough=True)
    yield proved(edited(claim, SIGNS[:1], [RIGHT]))
    yield proved(chain(redirected(claim), edited(claim, _SMALL, [RIGHT])))
    yield proved(chain(restored(claim), edited(claim, EXTRA_TERMS, [RIGHT])))
    others = chain(recomputed(claim, givens), edited(claim, NAMES, [RIGHT]))
    yield proved(others)
    yield proved(completed(claim, givens))
    if left is Left.START:
        yield search.proved(edited(claim, (*SIGNS, *SLIPS), [LEFT]), search.shows_a_slip)


def _says_something(search: Search, proposal: Proposal) -> bool:
    parts = [site.node for site in conclusions(proposal.claim)]
    if proposal.kind != "direction" and not all(map(is_exact, parts)):
        return search.shows_a_slip(proposal)
    is_cancelled = triviality.cancellations(proposal.claim) > triviality.cancellations(search.claim)
    is_empty = any(all(map(triviality.vanishes, part.children)) for part in parts)
    return not (is_empty or (is_cancelled and proposal.kind != "sign"))


def _is_idle(corrected: t.Statement) -> bool:
    """A long row that only repeats the one above was miscopied. A short one, as in AB = BA, was meant."""
    parts = (corrected, *(site.node for site in conclusions(corrected)))
    return t.size_of(corrected) < LONG and any(part.children[1:] == part.children[:1] for part in parts)


def _for_a_misfit(claim: t.Statement, givens: tuple[t.Statement, ...], left: Left) -> Tiers:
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
    if left is not Left.DOUBTFUL:
        fitting = [each for each in (*readings, *refitted) if not each.statement.misfit][:_MOST_READINGS]
        further = [_for_a_false_claim(each.statement, givens, Left.SETTLED) for each in fitting]
        for tiers in zip(*further, strict=False):
            pairs = zip(fitting, tiers, strict=True)
            yield [shapes.followed(first, each) for first, tier in pairs for each in tier]


def _proved(suggestions: Iterable[Suggestion], givens: tuple[t.Statement, ...]) -> Iterator[Suggestion]:
    for each in suggestions:
        if not each.statement.misfit and is_proved(each.statement, givens, is_likely=True):
            yield each


def _row(claim: t.Statement) -> t.Node:
    row: t.Node = conclusions(claim)[-1].node.children[RIGHT]
    return row


def _rank(claim: t.Statement, corrected: t.Statement, below: t.Statement | None) -> tuple[int, ...]:
    above = {*t.walk(claim.children[LEFT])}
    new_parts = {*t.walk(corrected)} - above
    lost_parts = above - {*t.walk(corrected.children[-1])}
    return _strain(claim, corrected, below), len(new_parts), len(lost_parts), t.size_of(corrected)


def _strain(claim: t.Statement, corrected: t.Statement, below: t.Statement | None) -> int:
    """How badly the next link goes with the corrected row."""
    if below is None or below.children[:1] != (_row(claim),):
        return _FITS
    link = below.func(_row(corrected), *below.children[1:])
    readings = [link, *(each.statement for each in shapes.unsquared(link))]
    fitting = [each for each in readings if not each.misfit]
    if not fitting:
        return _DOES_NOT_FIT
    return _REPEATS if all(triviality.are_alike(*each.children[:2]) for each in fitting) else _FITS
