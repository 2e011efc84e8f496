"""The size of an I that nothing in its own line fixes, as in tr(I)."""

from collections.abc import Sequence
from dataclasses import replace

from stepcheck.grading.links import is_true, linked, sign_of
from stepcheck.reading import Line, Named
from stepcheck.terms import Count, Identity, Node, Statement, Term, free_names, substitute, walk


def with_sizes(lines: Sequence[Line], names: Sequence[Named], givens: tuple[Statement, ...]) -> list[Line]:
    """It takes the size under which its step holds, and keeps that size in the next step."""
    sized: list[Line] = []
    for line in lines:
        sign = sign_of(line.readings[0]) if line.readings else None
        left, right = line.left, line.right
        if sign and left is not None and right is not None and _open_sizes(line.readings[0], names):
            above = sized[-1].right if sized and line.position == "continues" else None
            claim = linked(left if above is None else above, sign, right, line.readings[0])
            line = _sized(line, claim, names, givens)
        sized.append(line)
    return sized


def _sized(line: Line, claim: Statement, names: Sequence[Named], givens: tuple[Statement, ...]) -> Line:
    letters = _open_sizes(claim, names)
    options = [substitute(claim, dict.fromkeys(letters, size)) for size in names if isinstance(size, Count)]
    claim = next((each for each in options if is_true(each, givens)), next(iter(options), claim))
    left, right = claim.children[:2]
    assert isinstance(left, Term) and isinstance(right, Term)
    return replace(line, left=left, right=right, readings=(claim,))


def _open_sizes(claim: Node, names: Sequence[Named]) -> set[Node]:
    """The letters that the reader made up for the sizes of identities."""
    if all(name in names for name in free_names(claim)):
        return set()
    parts = set(walk(claim))
    others = {name for part in parts if isinstance(part, Named) for name in free_names(part)}
    return {name for part in parts if isinstance(part, Identity) for name in free_names(part)} - {
        *names,
        *others,
    }
