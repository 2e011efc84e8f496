"""A claim may be worked on as a whole, one statement after another. Here that is written as a chain."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from stepcheck.grading.alignment.working import Working
from stepcheck.grading.links import is_zero, linked, sign_of
from stepcheck.reading import Line
from stepcheck.terms import Term, as_term, equal

_REVERSIBLE = ("iff", "implied by")


def with_reductions(working: Working) -> list[Line]:
    """The lines, with the chain in place of the statements."""
    lines = [line for line in working.lines if line.left is not None and line.right is not None]
    reduce = _of_an_equation if working.question.sign == "=" else _of_an_inequality
    for used, chain in reduce(lines, working):
        return [*chain, *(line for line in working.lines if line not in used)]
    return working.lines


def _of_an_equation(lines: list[Line], working: Working) -> Iterator[tuple[list[Line], list[Line]]]:
    """A = Z ⇔ B = Y ⇔ M = M is A = B = M = Y = Z."""
    gauge = working.gauge
    for at, line in enumerate(lines):
        either_way = ((line.left, line.right), (line.right, line.left))
        if not any(gauge.is_start(a) and gauge.is_goal(b) for a, b in either_way):
            continue
        run = [line, *takewhile(lambda each: each.position in _REVERSIBLE, lines[at + 1 :])]
        sides = [*((each, each.left) for each in run), *((each, each.right) for each in reversed(run))]
        if len(run) > 1 and all(link.readings and working.holds(link.readings[0]) for link in _chain(sides)):
            yield run, _chain(sides)


def _of_an_inequality(lines: list[Line], working: Working) -> Iterator[tuple[list[Line], list[Line]]]:
    """A ≥ 0 ⇒ B ≥ C is B - C = A ≥ 0. It is for the guise in which the question asks for that."""
    start, sign = working.question.start, working.question.sign
    if not isinstance(start, Term) or not is_zero(working.question.goal):
        return
    stated = [(line, excess) for line in lines if (excess := _excess(line, sign)) is not None]
    run = [(line, excess) for line, excess in stated if working.holds(equal(start, excess))]
    if len(run) > 1 and all(line.position in _REVERSIBLE for line, _ in run[1:]):
        run = run if working.gauge.is_start(run[0][1]) else run[::-1]
    else:
        run = run[::-1]
    if len(run) > 1 and working.gauge.is_start(run[0][1]):
        last, excess = run[-1]
        zero = as_term(0)
        end = replace(
            last, position="continues", left=excess, right=zero, readings=(linked(excess, sign, zero),)
        )
        yield [line for line, _ in run], [*_chain(run), end]


def _excess(line: Line, sign: str) -> Term | None:
    """The difference of an inequality's sides, which stands to 0 as `sign` says."""
    if not line.readings or line.readings[0].misfit or line.left is None or line.right is None:
        return None
    own = sign_of(line.readings[0])
    if own is None or own[0] not in "<>":
        return None
    return line.left - line.right if own[0] == sign[0] else line.right - line.left


def _chain(sides: Sequence[tuple[Line, Term | None]]) -> list[Line]:
    return [
        replace(
            line,
            position="continues" if at else "opens",
            left=left,
            right=right,
            readings=(equal(left, right),),
        )
        for at, ((_, left), (line, right)) in enumerate(pairwise(sides))
        if left is not None and right is not None
    ]
