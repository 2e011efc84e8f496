"""From a marked answer to what its feedback shows: each line's verdict, likely slip and cost."""

from collections.abc import Collection
from dataclasses import replace
from fractions import Fraction
from hashlib import sha256

from stepcheck.grading.alignment.route import Hop
from stepcheck.grading.answers import Answer
from stepcheck.grading.links import holds, repaired
from stepcheck.grading.marks import NO_MARKS, MarkedStep, Slip, SourceLine
from stepcheck.grading.submissions.parts import DocumentPart
from stepcheck.reading import WrittenLine
from stepcheck.results.document import Step
from stepcheck.results.judgement import Judgement, Verdict
from stepcheck.span import Span
from stepcheck.terms import Implies, Statement, Term, definitions, underlying_names

_MOST_OTHER_LINES = 60
_REMARKS = {
    "echo": "This puts the slip above right, and costs nothing more.",
    "inherited": "This carries a result from another question, whose slip is not charged again.",
    "carried": "This repeats the fault of the line above, and costs nothing more.",
    "gap": "This link is true, but it is not written.",
}


def marked_steps(found: Answer, others: Collection[Span] | None) -> tuple[MarkedStep, ...]:
    """The route, and then the other lines. With `others` None, only those that it uses."""
    route, working = found.scored.route, found.working
    hops = [] if route.flaw else route.hops
    linked = {hop.line for hop in hops if hop.state != "gap"}
    # The first expression of a chain is shown with its first link.
    shown = [(at, hop) for at, hop in enumerate(hops) if hop.state != "gap" or hop.line not in linked]
    steps = [_on_route(found, number, hop) for number, hop in shown]
    faults = [replace(_on_route(found, 0, hop), on_route=False, is_aside=True) for hop in route.faults]
    if isinstance(working.question.start, Term):
        # A chain is shown as it was written, even if it runs from the goal.
        steps.sort(key=lambda each: each.position)
    aside = {each.line.span for each in route.asides}
    on_route = {hop.line.span for hop in (*hops, *route.faults)}
    if hops and isinstance(working.question.start, Statement):
        on_route.update(line.span for line in route.restated)
    names = {
        name
        for hop in hops
        if hop.claim is not None
        for name in underlying_names(hop.claim, definitions(working.givens))
    }
    rest: list[MarkedStep] = []
    for line in (line for line in working.lines if line.span not in on_route and line.position != "alone"):
        is_used = line.span in aside or (line.definition is not None and line.definition.name in names)
        if len(rest) < _MOST_OTHER_LINES and (is_used or (others is not None and line.span not in others)):
            rest.append(MarkedStep(_off_route(found, line), on_route=False, is_aside=is_used))
    return (*steps, *faults, *rest)


def excerpt(part: DocumentPart) -> tuple[SourceLine, ...]:
    """The source lines on which its passages have any text."""
    lines: dict[SourceLine, None] = {}
    for span in (passage.span for passage in part.passages):
        source, path = part.transcript.sources[span.path, span.cell], _shown(part, span).path
        for number, text in enumerate(source.excerpt(span).split("\n"), span.line):
            if text.strip():
                lines[SourceLine(path, span.cell, number, source.line(number))] = None
    return tuple(lines)


def _on_route(found: Answer, number: int, hop: Hop) -> MarkedStep:
    step = _step(found, hop)
    if hop.state == "assumed":
        return MarkedStep(step, True, slip=Slip("assumption", _identity(found, hop), _cost(found, hop)))
    if hop.state != "slip" or hop.claim is None:
        if hop.state == "echo":
            step = replace(step, echoes=_shown(found.part, found.scored.route.hops[number - 1].line.span))
        is_unfounded = hop.state == "gap" and not holds(hop.judgement)
        return MarkedStep(step, True, "" if is_unfounded else _REMARKS.get(hop.state, ""))
    suggestion = repaired(hop.claim, found.working.givens)
    kind = "shapes" if hop.judgement.misfit else suggestion.kind if suggestion else "other"
    slip = Slip(kind, _identity(found, hop), _cost(found, hop))
    return MarkedStep(replace(step, suggestion=suggestion), True, slip=slip)


def _cost(found: Answer, hop: Hop) -> Fraction:
    return found.scored.costs.get(hop, NO_MARKS)


def _off_route(found: Answer, line: WrittenLine) -> Step:
    hop = found.working.as_written(line)
    if hop.is_wrong and line.position != "continues":
        # It may be a condition or an equation to solve, which claims nothing.
        why = "it does not follow from the givens alone"
        hop = replace(hop, judgement=Judgement(Verdict.UNCHECKED, why))
    return _step(found, hop)


def _step(found: Answer, hop: Hop) -> Step:
    line = hop.line
    source = found.part.transcript.sources[line.extent.path, line.extent.cell]
    excerpt = tuple(source.line(number) for number in range(line.extent.line, line.extent.end_line + 1))
    # The givens are the rubric's, and are stated once.
    judgement = replace(hop.judgement, used=())
    return Step(
        _shown(found.part, line.span),
        judgement,
        hop.claim,
        line.text,
        _shown(found.part, line.extent),
        excerpt,
    )


def _shown(part: DocumentPart, span: Span) -> Span:
    """The span under the file name that the student knows, wherever a zip was unpacked."""
    folder = part.transcript.path.removesuffix(part.name)
    return span._replace(
        path=part.name if span.path == part.transcript.path else span.path.removeprefix(folder)
    )


def _identity(found: Answer, hop: Hop) -> str:
    """The wrong line itself, whatever its letters and its order, and whichever line came before it."""
    wrong = hop.claim.conclusion if isinstance(hop.claim, Implies) else hop.to
    assert isinstance(wrong, Term | Statement)
    return sha256(repr(found.working.matcher.key(wrong)).encode()).hexdigest()[:12]
