"""What a `stepcheck: ignore` comment covers: the row that it ends, or else the next formula."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from stepcheck.reading.latex.source.document import Formula, Item, Unread
from stepcheck.span import Source, Span

_Key = tuple[str, int | None]


def ignored_spans(
    comments: Sequence[Span], items: Sequence[Item], sources: Mapping[_Key, Source]
) -> tuple[Span, ...]:
    candidates: dict[_Key, list[Formula | Unread]] = defaultdict(list)
    for item in items if comments else ():
        if isinstance(item, Unread) or (isinstance(item, Formula) and _states_something(item)):
            candidates[item.span.path, item.span.cell].append(item)
    covered: list[Span] = []
    for comment in comments:
        key = comment.path, comment.cell
        ends_line = bool(sources[key].line_start(comment.line, comment.column - 1).strip(" \t>"))
        here = list(_covered(comment, candidates[key], ends_line))
        if not here and comment.cell:  # it is the last thing in its cell
            later = (
                each
                for (path, cell), each in candidates.items()
                if path == comment.path and (cell or 0) > comment.cell
            )
            here = [each.span for each in next(filter(None, later), [])[:1]]
        covered.extend(here)
    return tuple(covered)


def _states_something(formula: Formula) -> bool:
    return formula.display or any(clause.chain.relations or clause.lead for clause in formula.clauses)


def _covered(comment: Span, candidates: list[Formula | Unread], ends_line: bool) -> Iterator[Span]:
    following = bisect_left(candidates, comment[1:3], key=lambda each: each.span[1:3])
    start = following
    while start and candidates[start - 1].span.end_line >= comment.line:
        start -= 1
    if start == following:
        yield from (each.span for each in candidates[following : following + 1])
    for each in candidates[start:following]:
        yield _row(each, comment, ends_line) if isinstance(each, Formula) else each.span


def _row(formula: Formula, comment: Span, ends_line: bool) -> Span:
    """The last line with a relation before the comment; or the next, if the comment stands alone."""
    signs = [
        each.span
        for clause in formula.clauses
        for each in (clause.lead, *clause.chain.relations)
        if each is not None
    ]
    before = [sign.line for sign in signs if sign[1:3] < comment[1:3]]
    after = [sign.line for sign in signs if sign[1:3] > comment[1:3]]
    is_behind = comment[1:3] >= formula.span[3:5]
    if not before or (is_behind and before[-1] < comment.line):
        return formula.span
    line = before[-1] if ends_line or not after else after[0]
    last = max(line, comment.line)
    return comment._replace(line=line, column=1, end_line=last + 1, end_column=1)
