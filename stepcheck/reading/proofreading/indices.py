"""Rules about indices: each is bound by a sum or a product, or else the whole chain is about it."""

from __future__ import annotations

from collections.abc import Iterator

from stepcheck.reading.elaborate.names import split
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.latex.syntax.printing import to_latex
from stepcheck.reading.proofreading.binding import SERIES, Binder, Side, Use
from stepcheck.reading.proofreading.line import Line, Misprint, quoted
from stepcheck.reading.proofreading.page import Mention

_INDICES = frozenset("ijklmnt")
_NOUNS = dict(zip(SERIES, ("sum", "product", "union", "intersection"), strict=True))
_SIZED = ("I", "1", "0", r"\chi", "R")  # their subscript is a size
_WORDS = ("in", "ml", "init")
_NEARBY = 3


def _slot(use: Use) -> tuple[str, int] | None:
    """The family and the place of a letter that is a whole index, as j is the second of x_{ij}."""
    owner = use.setting.owner
    found = split(owner) if owner and use.letter in _INDICES and not use.name.font else None
    if owner is None or found is None or found[0].name.text in _SIZED:
        return None
    name = found[0]
    is_a_size = use.letter == "n" and name.name.accents  # the mean or the estimate from n observations
    if is_a_size or to_latex(owner.sub or owner).replace(" ", "") in _WORDS:
        return None
    return next(((name.outline, k) for k, slot in enumerate(name.slots) if slot is use.name), None)


def _series(side: Side) -> list[tuple[Binder, tree.Name]]:
    return [(each, each.variable) for each in side.binders if each.kind in SERIES and each.variable]


def _is_over(binder: Binder, index: tree.Name) -> str:
    return f"the {_NOUNS[binder.kind]} is over {quoted(index)}"


def _loose(line: Line, uses: list[Use]) -> Iterator[tuple[Use, tree.Expr]]:
    """The indices among `uses` that nothing gives a value, each with the name that it is on.

    One that is free in the rest of the side too is taken to be fixed by the text.
    """
    elsewhere = {use.letter for use in set(line.side.uses).difference(uses) if use.is_free}
    for use in uses:
        if use.setting.owner and _slot(use) and line.is_loose(use) and use.letter not in elsewhere:
            yield use, use.setting.owner


def bound_twice(line: Line) -> Iterator[Misprint]:
    """∑_i ∑_i, with nothing between them."""
    series = {id(binder.sign): (binder, index) for binder, index in _series(line.side)}
    for product in (part for part in line.side.parts if isinstance(part, tree.Product)):
        taken: set[tree.Name] = set()
        for factor in product.factors:
            if id(factor) not in series:
                taken.clear()
                continue
            binder, index = series[id(factor)]
            if index in taken:
                message = f"this {_NOUNS[binder.kind]} and the one round it both run over {quoted(index)}"
                yield Misprint(message, factor.span)
            taken.add(index)


def wrong_index(line: Line) -> Iterator[Misprint]:
    """∑_i x_j, where nothing says what j is, or y_i = ∑_i a_{ij} x_j."""
    for binder, index in _series(line.side):
        start = _is_over(binder, index)
        is_taken = any(
            use.letter == index.text and use.is_free and _slot(use)
            for side in line.before[:1]
            for use in side.uses
        )
        for use, owner in _loose(line, binder.body):
            if binder.is_idle and (index.text in _INDICES or binder.end):
                yield Misprint(
                    f"{start}, but its terms have {quoted(use.name)} and no {quoted(index)}", owner.span
                )
            elif is_taken and index.text not in line.side.free:
                yield Misprint(
                    f"{start}, which the left side fixes, and not over {quoted(use.name)}", binder.sign.span
                )


def escaped_index(line: Line) -> Iterator[Misprint]:
    """∑_i (a + x_i) = n a + x_i."""
    if not line.before or not line.is_equation or not line.side.is_written_out:
        return
    for binder, index in _series(line.before[-1]):
        slots = {_slot(use) for use in binder.body if use.letter == index.text}
        for use, owner in _loose(line, line.side.uses):
            if use.name == index and _slot(use) in slots and not use.setting.is_averaged:
                message = (
                    f"{quoted(index)} is the index of a {_NOUNS[binder.kind]}, and means nothing outside it"
                )
                yield Misprint(message, owner.span)


def stray_index(line: Line) -> Iterator[Misprint]:
    """∑_j a_j b_j = ∑_j b_i a_j, or ∑_{j=1}^K w_j μ_k: another letter where the index of the sum belongs."""
    if not line.before or not line.side.is_written_out:
        return
    summed = {
        (_slot(use), use.letter) for side in (line.before[-1], line.side) for use in side.uses if use.is_bound
    }
    for binder, index in _series(line.side):
        for use, owner in _loose(line, binder.body):
            is_its_end = to_latex(binder.end or index) == use.letter.upper()
            was_summed = (_slot(use), use.letter) in summed or (
                (_slot(use), index.text) in summed and not line.mentions(Mention.NAMED, use.letter, _NEARBY)
            )
            if (is_its_end or was_summed) and not use.setting.is_averaged:
                message = f"{_is_over(binder, index)}, and nothing says what {quoted(use.name)} is"
                yield Misprint(message, owner.span)


def range_from_nowhere(line: Line) -> Iterator[Misprint]:
    """∑_{i=1}^n a_i = ∑_{i=1}^m a_i, where the text has no m."""
    if not line.before or not line.is_equation:
        return
    for binder, _ in _series(line.side):
        end = binder.end
        if not isinstance(end, tree.Name) or not line.is_unheard_of(end.text):
            continue
        for earlier, index in _series(line.before[-1]):
            is_gone = isinstance(earlier.end, tree.Name) and earlier.end.text not in line.side.letters
            if earlier.end and is_gone and index == binder.variable:
                yield Misprint(
                    f"{quoted(end)} comes from nowhere: the range was up to {quoted(earlier.end)}", end.span
                )
