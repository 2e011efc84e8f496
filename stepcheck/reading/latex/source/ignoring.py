"""What a `stepcheck: ignore` comment covers: the row that it ends, or else the next formula."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import islice

from stepcheck.reading.latex.source.document import Formula, Item, Unread
from stepcheck.span import Source, Span

_Key = tuple[str, int | None]
_LONGEST_MARGIN = 200


def ignored_spans(
    comments: Sequence[Span], items: Sequence[Item], sources: Mapping[_Key, Source]
) -> tuple[Span, ...]:
    candidates: dict[_Key, list[Formula | Unread]] = defaultdict(list)
    for item in items if comments else ():
        if isinstance(item, Unread) or (isinstance(item, Formula) and (item.display or _signs(item))):
            candidates[item.span.path, item.span.cell].append(item)
    signs = cache(_signs)
    covered: list[Span] = []
    for comment in {(each.path, each.cell, each.line): each for each in comments}.values():
        key = comment.path, comment.cell
        ends_line = bool(
            sources[key].line_start(comment.line, min(comment.column - 1, _LONGEST_MARGIN)).strip(" \t>")
        )
        following = bisect_left(candidates[key], comment[1:3], key=lambda each: each.span[1:3])
        start = bisect_left(candidates[key], comment.line, hi=following, key=lambda each: each.span.end_line)
        for each in candidates[key][start:following]:
            covered.append(
                _row(each.span, signs(each), comment, ends_line) if isinstance(each, Formula) else each.span
            )
        if start == following:
            covered.extend(each.span for each in islice(_after(key, following, candidates), 1))
    return tuple(covered)


def _signs(formula: Formula) -> list[tuple[int, int]]:
    """The line and the column of each relation and arrow."""
    signs = (each for clause in formula.clauses for each in (clause.lead, *clause.chain.relations) if each)
    return sorted((each.span.line, each.span.column) for each in signs)


def _after(
    key: _Key, place: int, candidates: Mapping[_Key, list[Formula | Unread]]
) -> Iterator[Formula | Unread]:
    """In a notebook the next formula may be in a later cell."""
    yield from candidates[key][place : place + 1]
    for (path, cell), later in candidates.items():
        if path == key[0] and (cell or 0) > (key[1] or 0):
            yield from later[:1]


def _row(formula: Span, signs: list[tuple[int, int]], comment: Span, ends_line: bool) -> Span:
    """The last line with a relation before the comment; or the next, if the comment stands alone."""
    place = bisect_left(signs, comment[1:3])
    is_behind = comment[1:3] >= formula[3:5]
    if not place or (is_behind and signs[place - 1][0] < comment.line):
        return formula
    line = signs[place - 1 if ends_line or place == len(signs) else place][0]
    return comment._replace(line=line, column=1, end_line=max(line, comment.line) + 1, end_column=1)
