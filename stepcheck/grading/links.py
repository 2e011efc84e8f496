"""Relations between two terms: their signs, and cached verdicts on them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import cast

from stepcheck import terms as t
from stepcheck.evidence import refutes
from stepcheck.judge import Effort, judge
from stepcheck.repair import find_slip, suggest
from stepcheck.results.document import Suggestion
from stepcheck.results.judgement import Judgement, Verdict

PROPORTIONAL = "propto"
_MIRRORED = {**t.MIRRORED, PROPORTIONAL: PROPORTIONAL}


def sign_of(link: t.Node) -> str | None:
    """The sign of a link that a chain can pass through. None for a law or an inequation."""
    if isinstance(link, t.Proportional):
        return PROPORTIONAL
    return link.operator if isinstance(link, t.Relation) and link.operator in _MIRRORED else None


def mirrored(sign: str) -> str:
    return _MIRRORED[sign]


def implies(sign: str, weaker: str) -> bool:
    """Whether a link with this sign may stand in a chain that is to show the `weaker` one."""
    return sign in ("=", weaker) or (sign[0] in "<>" and sign[0] == weaker[0])


def linked(left: t.Term, sign: str, right: t.Term, like: t.Node | None = None) -> t.Statement:
    """The statement `left sign right`. A proportionality takes its varying names from `like`."""
    if sign == PROPORTIONAL:
        return t.Proportional(left, right, like.varying if isinstance(like, t.Proportional) else ())
    return t.relate(left, cast(t.Operator, sign), right)


def rounded_readings(claim: t.Statement) -> Iterator[t.Statement]:
    """Where a link ends in a decimal such as 0.27, the claim that it is right to that many places."""
    last = claim.conclusion if isinstance(claim, t.Implies) else claim
    if sign_of(last) == "=" and isinstance(number := last.children[1], t.Number) and number.places:
        near = abs(last.children[0] - number) <= Fraction(1, 2 * 10**number.places)
        yield t.Implies(claim.premise, near) if isinstance(claim, t.Implies) else near


def is_zero(term: t.Node | None) -> bool:
    return isinstance(term, t.Zero) or (isinstance(term, t.Number) and term.value == 0)


def holds(judgement: Judgement) -> bool:
    return judgement.verdict in (Verdict.PROVED, Verdict.SUPPORTED)


def judged(
    readings: Sequence[t.Statement], givens: tuple[t.Statement, ...], effort: Effort = Effort.FULL
) -> tuple[t.Statement, Judgement]:
    """The most favourable verdict on the readings of one line, with the reading that has it."""
    found = []
    for reading in readings:
        found.append((reading, judgement_of(reading, givens, effort)))
        if holds(found[-1][1]):
            return found[-1]
    return next((each for each in found if not each[1].verdict.is_wrong), found[0])


@lru_cache(maxsize=16384)
def is_true(claim: t.Statement, givens: tuple[t.Statement, ...]) -> bool:
    """A quick test of a link that is only a guess. Most are false, and need no readable counterexample."""
    with suppress(Exception):
        if claim.misfit is not None or refutes(claim, t.relevant(claim, t.conjuncts(givens))):
            return False
    return holds(judgement_of(claim, givens, Effort.TRUTH))


@lru_cache(maxsize=4096)
def judgement_of(
    claim: t.Statement, givens: tuple[t.Statement, ...], effort: Effort = Effort.FULL
) -> Judgement:
    """Cached, since a class repeats the same few lines. A crash leaves only this step to a person."""
    try:
        return judge(claim, givens, effort)
    except Exception as error:
        return Judgement(Verdict.UNCHECKED, f"stepcheck failed on it ({type(error).__name__})")


@lru_cache(maxsize=1024)
def repaired(
    claim: t.Statement, givens: tuple[t.Statement, ...], small_only: bool = False
) -> Suggestion | None:
    """The likely correction of a false claim. A crash in the search costs the hint, and not the mark."""
    with suppress(Exception):
        return find_slip(claim, givens) if small_only else suggest(claim, givens)
    return None
