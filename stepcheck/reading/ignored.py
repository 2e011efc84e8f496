"""Setting aside the findings that a `stepcheck: ignore` comment covers."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from stepcheck.results.document import FileResult, Step
from stepcheck.results.judgement import Judgement, Verdict
from stepcheck.span import Span

_IGNORED = Judgement(Verdict.ASSUMED, "a 'stepcheck: ignore' comment covers it")


def with_ignored(result: FileResult, ignored: Sequence[Span]) -> FileResult:
    """The steps have been judged first, so that a wrong one has not become a fact for the others."""
    by_line: dict[tuple[str, int | None, int], list[Span]] = defaultdict(list)
    for span in ignored:
        for line in range(span.line, span.end_line + 1):
            by_line[span.path, span.cell, line].append(span)

    def is_covered(place: Span | None) -> bool:
        spans = by_line.get((place.path, place.cell, place.line), []) if place else []
        return place is not None and any(span[1:3] <= place[1:3] < span[3:5] for span in spans)

    def shown(step: Step) -> Step:
        is_open = step.verdict.is_wrong or step.verdict is Verdict.UNCHECKED
        if is_open and (is_covered(step.span) or is_covered(step.echoes)):
            return Step(step.span, _IGNORED, step.statement, step.text)
        return step

    return replace(result, steps=tuple(map(shown, result.steps))) if ignored else result
