"""Rules about terms that run parallel, as in a sum, a list or a row of a matrix."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from itertools import groupby, pairwise

from stepcheck.reading.elaborate.names import factors_of, integer, is_capital, is_symbol, split
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.proofreading.binding import Side, Use, children
from stepcheck.reading.proofreading.line import Line, Misprint, quoted

_MARKS = ("signs", "bracket", "separators", "name", "text", "words", "relations")


class Entry:
    """A term, taken apart into its `frame` and the letters and numbers that fill that."""

    def __init__(self, node: tree.Expr) -> None:
        self.node = node
        self.names: list[tree.Expr] = []
        self.indices: list[tree.Expr] = []
        self.frame = self._frame(node, self.names)

    def _frame(self, node: tree.Expr, found: list[tree.Expr]) -> Hashable:
        match node:
            case tree.Number(text) if found is self.indices and len(text) == 2 and text.isdigit():
                digits = tuple(tree.Number(digit, span=node.span) for digit in text)
                return self._frame(tree.Product(digits, span=node.span), found)
            case tree.Name() | tree.Number():
                found.append(node)
                return "#"
            case tree.Scripted(base, sub, sup):
                raised = self.indices if isinstance(sup, tree.Group) else found
                return (
                    self._frame(base, found),
                    sub and self._frame(sub, self.indices),
                    sup and self._frame(sup, raised),
                )
        marks = (getattr(node, mark, None) for mark in _MARKS)
        return type(node), *marks, *(self._frame(child, found) for child in children(node))


def _lists(side: Side) -> Iterator[Sequence[tree.Expr]]:
    for part in side.parts:
        match part:
            case tree.Group(_, items, separators) if set(separators) == {","}:
                yield items
            case tree.Sum(_, items) | tree.Product(items):
                yield items
            case tree.Matrix(rows):
                yield from rows
                yield from zip(*rows, strict=True)


def _runs(items: Sequence[tree.Expr]) -> Iterator[tuple[list[Entry], Entry | None]]:
    """Neighbours with one frame, each time with the one that ends them after dots, if it has that frame."""
    groups = [list(group) for _, group in groupby(map(Entry, items), lambda entry: entry.frame)]
    for place, run in enumerate(groups):
        rest = [group[0] for group in groups[place + 1 : place + 3]]
        is_ended = len(rest) == 2 and is_symbol(rest[0].node, r"\dots") and rest[1].frame == run[0].frame
        if all(entry.names == run[0].names for entry in run):
            yield run, rest[1] if is_ended else None


def broken_pattern(line: Line) -> Iterator[Misprint]:
    """a_1 b_1 + a_2 b_2 + a_3 b_2, x_1, x_2, …, y_n, or u_1 v_1 + … + u_k v_n."""
    for items in _lists(line.side):
        for run, last in _runs(items) if len(items) > 2 else ():
            columns = [
                [integer(index) for index in column]
                for column in zip(*(entry.indices for entry in run), strict=True)
            ]
            yield from _miscounted(run, columns, last)
            if last:
                yield from _wrongly_ended(run, columns, last)


def _miscounted(run: list[Entry], columns: list[list[int | None]], last: Entry | None) -> Iterator[Misprint]:
    for column in columns:
        first = column[0]
        if first not in (0, 1) or None in column:
            continue
        wrong = [k for k, value in enumerate(column) if value != first + k]
        if len(wrong) != 1 or column[wrong[0]] != column[wrong[0] - 1]:
            continue
        entry = run[wrong[0]]
        is_repeated = entry.node == run[wrong[0] - 1].node
        is_led = (
            len(run) > 2
            and list(range(first, first + len(run))) in columns
            and len(set(entry.names)) == len(columns)
        )
        if is_led or (
            is_repeated and last is not None and last.names == entry.names and last.node != entry.node
        ):
            yield Misprint(
                f"{quoted(entry.node)} has {column[wrong[0]]} where the count has reached {first + wrong[0]}",
                entry.node.span,
            )


def _wrongly_ended(run: list[Entry], columns: list[list[int | None]], last: Entry) -> Iterator[Misprint]:
    counted = [
        k
        for k, column in enumerate(columns)
        if column == list(range(1, len(run) + 1)) and isinstance(last.indices[k], tree.Name)
    ]
    ends = list(dict.fromkeys(last.indices[k] for k in counted))
    changed = [
        (ours, theirs) for ours, theirs in zip(last.names, run[0].names, strict=True) if ours != theirs
    ]
    if len(run) > 1 and len(ends) > 1 and not changed and len(set(last.names)) > 1:
        yield Misprint(
            f"the last term has both {quoted(ends[0])} and {quoted(ends[1])} where the others have one",
            last.node.span,
        )
    match changed:
        case [(tree.Name(ours) as odd, tree.Name(theirs) as usual)] if (
            ends and ours != theirs and not (ours.isdigit() or theirs.isdigit())
        ):
            yield Misprint(f"the last term has {quoted(odd)} where the first has {quoted(usual)}", odd.span)


def exchanged_letter(line: Line) -> Iterator[Misprint]:
    """P(A ∪ B) = P(A) + P(C): a function is shared out, and one name changes on the way."""
    if not line.before or not line.is_equation:
        return
    theirs, ours = (
        {(use.name, use.subscript): use for use in side.quantities} for side in (line.before[-1], line.side)
    )
    gone, new = (
        [use for key, use in first.items() if key not in second]
        for first, second in ((theirs, ours), (ours, theirs))
    )
    if len(gone) != 1 or len(new) != 1 or not _are_alike(gone[0], new[0]) or not line.is_loose(new[0]):
        return
    if any(line.has_a_value(use.whole) for use in (*gone, *new)):
        return
    head, *rest = factors_of(line.before[-1].node)
    row = [
        factor for term in getattr(line.side.node, "terms", (line.side.node,)) for factor in factors_of(term)
    ]
    calls = [after for factor, after in pairwise(row) if factor == head and isinstance(after, tree.Group)]
    is_shared_out = len(rest) == 1 and gone[0].setting.call is rest[0] and len(theirs) > 1 and len(calls) > 1
    if is_shared_out and any(call.items == (new[0].whole,) for call in calls):
        yield Misprint(
            f"{quoted(new[0].whole)} stands where the left side has {quoted(gone[0].whole)}",
            new[0].whole.span,
        )


def _are_alike(first: Use, second: Use) -> bool:
    """Two letters of one case and font, as A and C are, and A and a are not."""
    looks = {
        (is_capital(use.letter), use.name.font, use.name.accents, use.subscript) for use in (first, second)
    }
    return len(looks) == 1


def repeated_term(line: Line) -> Iterator[Misprint]:
    """A chain that opens with a - a and is not about 0, or a sum over two cases with one case twice."""
    side = line.side.node
    if not (isinstance(side, tree.Sum) and len(side.terms) == 2 and side.terms[0] == side.terms[1]):
        return
    if line.before:
        is_slip = side.signs == ("+", "+") and _is_over_listed_cases(line.before[-1], side.terms[0])
    else:
        other = line.after[0].node
        is_slip = (
            side.signs == ("+", "-")
            and isinstance(other, tree.Sum)
            and len(set(other.terms)) == 2
            and not split(side.terms[0])
        )
    if is_slip and line.is_equation:
        yield Misprint(f"{quoted(side.terms[0])} is written twice", side.terms[1].span)


def _is_over_listed_cases(side: Side, term: tree.Expr) -> bool:
    """Whether `side` is a sum over a set such as {0, 1}, of which `term` names just one member."""
    match factors_of(side.node)[0]:
        case tree.Scripted(tree.Operator("sum"), tree.Chain((_, tree.Group(r"\{", (first, second))))):
            parts = list(tree.walk(term))
            return (first in parts) != (second in parts)
    return False
