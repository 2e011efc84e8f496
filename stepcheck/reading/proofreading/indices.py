"""Rules about indices: each is bound by a sum or a product, or else the whole chain is about it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from stepcheck.reading.elaborate.names import integer, letters_in, split, subscript_letters
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.latex.syntax.printing import to_latex
from stepcheck.reading.proofreading.binding import Binder, Side, Use
from stepcheck.reading.proofreading.line import ChainLine, Misprint, quoted
from stepcheck.span import Span

_INDICES = frozenset("ijklmnt")
_NEVER_SIZES = frozenset("ijk")
_DATA = frozenset("txyz")
_SIZED = ("I", "1", "0", r"\chi", "R")  # their subscript is a size
_WORDS = ("in", "ml", "init")  # subscripts that are spelt with the letters of indices


class IndexSlot(NamedTuple):
    """The j of x_{ij} is at `place` 1 of the `family` x_{##}."""

    family: str
    place: int


def _slot(use: Use) -> IndexSlot | None:
    """Where the letter stands on a name, if it is a whole index."""
    owner = use.nesting.owner
    found = split(owner) if owner and use.letter in _INDICES and not use.name.font else None
    if owner is None or found is None or found[0].name.text in _SIZED:
        return None
    name = found[0]
    is_a_size = use.letter == "n" and name.name.accents  # a mean or an estimate from n observations
    if is_a_size or to_latex(owner.sub or owner).replace(" ", "") in _WORDS:
        return None
    return next((IndexSlot(name.outline, k) for k, slot in enumerate(name.slots) if slot is use.name), None)


def _span(use: Use) -> Span:
    """The span of the whole name that an index is on."""
    return (use.nesting.owner or use.name).span


def _free_indices(side: Side) -> list[Use]:
    return [use for use in side.uses if use.is_free and _slot(use)]


def _loose(line: ChainLine, uses: list[Use]) -> list[Use]:
    """The indices among `uses` that nothing gives a value. One that is free elsewhere in the side has one."""
    counts = Counter(use.letter for use in uses if use.is_free)
    confined = (use for use in uses if counts[use.letter] == line.side.free_counts[use.letter])
    return [use for use in confined if line.is_loose(use) and _slot(use)]


def _is_over(binder: Binder, index: tree.Name) -> str:
    return f"the {binder.noun} is over {quoted(index)}"


def wrong_index(line: ChainLine) -> Iterator[Misprint]:
    """∑_i x_j where nothing says what j is, ∑_{i=1}^n x_n, or y_i = ∑_i a_{ij} x_j."""
    fixed = {use.letter for side in line.before[:1] for use in _free_indices(side)} - line.side.free
    for binder, index in line.side.series:
        start, loose = _is_over(binder, index), _loose(line, binder.body)
        if binder.is_idle and (index.text in _INDICES or binder.end):
            for use in (*loose, *_ends_as_indices(line, binder), *_members(binder)):
                message = f"{start}, but its terms have {quoted(use.name)} and no {quoted(index)}"
                if not _is_constant_on_purpose(line, use):
                    yield Misprint(message, _span(use))
        elif loose and index.text in fixed:
            message = f"{start}, which the left side fixes, and not over {quoted(loose[0].name)}"
            yield Misprint(message, binder.sign.span)


def _members(binder: Binder) -> list[Use]:
    """Its indices that pick out a datum, an argument or several factors. A group's mean may be added up."""
    uses = [use for use in binder.body if use.is_free and _slot(use) and not use.nesting.is_averaged]
    bases = {use: getattr(use.nesting.owner, "base", None) for use in uses}
    plain = {
        use: base.text for use, base in bases.items() if isinstance(base, tree.Name) and not base.accents
    }
    is_a_product = len(set(plain.values())) > 1 and binder.variable is getattr(binder.sign, "sub", None)
    return [use for use in uses if use.nesting.call or plain.get(use) in _DATA or is_a_product]


def _ends_as_indices(line: ChainLine, binder: Binder) -> list[Use]:
    """A bound may well put the last term in place of each, and so may the rows after it."""
    ends = letters_in(binder.sign).difference(subscript_letters(binder.sign))  # not the k of n_k
    uses = binder.body if binder.end and line.is_exact else []
    return [
        use
        for use in uses
        if use.letter in ends and use.is_free and _slot(use) and not use.nesting.is_averaged
    ]


def _is_constant_on_purpose(line: ChainLine, use: Use) -> bool:
    """Whether the next side works the sum out, as in ∑_i μ_k = n μ_k."""
    return any(use.nesting.owner in side.parts and not side.series for side in line.after[:1])


def escaped_index(line: ChainLine) -> Iterator[Misprint]:
    """∑_i (a + x_i) = n a + x_i."""
    if not line.follows_equals or not line.side.is_written_out:
        return
    binders = {
        (use.name, _slot(use)): binder
        for binder, index in line.before[-1].series
        for use in binder.body
        if use.name == index
    }
    for use in _loose(line, line.side.uses):
        if (binder := binders.get((use.name, _slot(use)))) and not use.nesting.is_averaged:
            message = f"{quoted(use.name)} is the index of a {binder.noun}, and means nothing outside it"
            yield Misprint(message, _span(use))


def stray_index(line: ChainLine) -> Iterator[Misprint]:
    """∑_j a_j b_j = ∑_j b_i a_j, or ∑_{j=1}^K w_j μ_k: another letter where the index of the sum belongs."""
    if not line.before or not line.side.is_written_out:
        return
    uses = (*line.before[-1].uses, *line.side.uses)
    summed = {(_slot(use), use.letter) for use in uses if use.is_bound}
    for binder, index in line.side.series:
        for use in _loose(line, binder.body):
            is_named = line.is_explained(use.letter)
            is_in_its_place = (_slot(use), index.text) in summed and not is_named
            is_of_its_range = to_latex(binder.end or index) == use.letter.upper()
            is_astray = is_in_its_place or is_of_its_range or (_slot(use), use.letter) in summed
            if is_astray and not (use.nesting.is_averaged or _is_constant_on_purpose(line, use)):
                message = f"{_is_over(binder, index)}, and nothing says what {quoted(use.name)} is"
                yield Misprint(message, _span(use))


def exchanged_index(line: ChainLine) -> Iterator[Misprint]:
    """h_i = x_j / s. Two members of one family are compared on purpose, as in μ_i = μ_j."""
    if not line.follows_equals or not line.side.is_written_out:
        return
    kept = _NEVER_SIZES & line.before[-1].free
    lost = [use for use in _free_indices(line.before[0]) if use.letter in kept - line.side.free]
    is_one_letter = (
        len(_NEVER_SIZES & line.side.free - kept) == 1
    )  # the i and j of e_k = (v_i, v_j) are meant
    loose = _loose(line, line.side.uses) if lost and is_one_letter else []
    families = {
        slot.family
        for side in line.before
        for use in side.uses
        if loose and use.is_free and (slot := _slot(use))
    }
    for use in loose:
        is_compared = (slot := _slot(use)) is not None and slot.family in families
        is_explained = use.nesting.is_averaged or line.is_explained(use.letter)
        if use.letter in _NEVER_SIZES and not (is_compared or is_explained):
            message = f"the index {quoted(use.name)} stands where the left side has {quoted(lost[0].name)}"
            yield Misprint(message, _span(use))


def lost_index(line: ChainLine) -> Iterator[Misprint]:
    """∏_i f(y_i) = ∏_i θ e^{-θy}, the same with y_1, or ∑_i (x - x̄) y_i.

    Only the letters of data count, since a parameter may lose its index by being shared.
    """
    if not line.side.is_written_out or not line.side.series:
        return
    earlier = {(use.name, use.subscript) for side in line.before for use in side.uses}
    summed = {
        (use.name, use.subscript) for side in line.before[-1:] for use in side.uses if use.nesting.around
    }
    deviations = {
        id(part.terms[0]) for part in line.side.parts if isinstance(part, tree.Sum) and _is_a_deviation(part)
    }
    for binder, index in line.side.series:
        indexed = {use.name for use in binder.body if use.subscript == index}
        for use in filter(_is_a_datum, binder.body):
            was_indexed = (use.name, index) in summed and use.name not in indexed
            if _is_bare(use):
                is_centred = id(use.whole) in deviations and bool(indexed) and line.is_loose(use)
                is_lost = is_centred or (was_indexed and (use.name, None) not in earlier)
            else:
                is_lost = was_indexed and binder.is_idle and integer(use.subscript) == 1
            if is_lost:
                message = f"{_is_over(binder, index)}, but {quoted(use.whole)} has lost that index"
                yield Misprint(message, use.whole.span)


def _is_a_datum(use: Use) -> bool:
    nesting = use.nesting
    return (
        use.letter in _DATA and use.is_free and not (nesting.owner or nesting.is_averaged or use.is_applied)
    )


def _is_bare(use: Use) -> bool:
    found = split(use.whole)
    return found is not None and not (found[0].slots or found[0].mark)


def _is_a_deviation(node: tree.Sum) -> bool:
    match node:
        case tree.Sum(("+", "-"), (tree.Name(letter, "", ()), tree.Name(mean, "", ("bar",)))):
            return letter == mean
    return False
