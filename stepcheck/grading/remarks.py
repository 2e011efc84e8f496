"""What is said of each of a student's lines: the verdict, the likely slip and what it costs."""

from collections.abc import Collection
from dataclasses import replace
from hashlib import sha256

from stepcheck.grading.links import repaired
from stepcheck.grading.marks import NO_MARKS, MarkedStep, Slip
from stepcheck.grading.notation.lines import Line
from stepcheck.grading.routes.answer import Answer
from stepcheck.grading.routes.working import Hop
from stepcheck.results.document import Step
from stepcheck.results.judgement import Judgement, Verdict
from stepcheck.span import Span
from stepcheck.terms import Implies, Statement, Term

_MOST_OTHER_LINES = 60
_REMARKS = {
    "echo": "This puts the slip above right, and costs nothing more.",
    "inherited": "This carries a result from another question, whose slip is not charged again.",
    "carried": "This repeats the fault of the line above, and costs nothing more.",
    "gap": "This link is true, but it is not written.",
}


def marked_steps(found: Answer, others: Collection[Span] | None) -> tuple[MarkedStep, ...]:
    """The route in its own order, and then the other lines. With `others` None, only those that it uses."""
    route = found.scored.route
    steps = [_on_route(found, number, hop) for number, hop in enumerate(route.hops)]
    aside = {each.line.span for each in route.asides}
    on_route = found.spans - aside
    rest = [
        line
        for line in found.working.lines
        if line.span not in on_route
        and (line.span in aside or (others is not None and line.span not in others))
    ]
    return (*steps, *(_off_route(found, line) for line in rest[:_MOST_OTHER_LINES]))


def _on_route(found: Answer, number: int, hop: Hop) -> MarkedStep:
    step = _step(found, hop)
    if hop.state != "slip" or hop.claim is None:
        if hop.state == "echo":
            step = replace(step, echoes=_shown(found, found.scored.route.hops[number - 1].line.span))
        return MarkedStep(step, True, _REMARKS.get(hop.state, ""))
    suggestion = repaired(hop.claim, found.working.givens)
    kind = "shapes" if hop.judgement.misfit else suggestion.kind if suggestion else "other"
    slip = Slip(kind, _identity(found, hop), found.scored.costs.get(number, NO_MARKS))
    return MarkedStep(replace(step, suggestion=suggestion), True, slip=slip)


def _off_route(found: Answer, line: Line) -> MarkedStep:
    hop = found.working.as_written(line)
    if hop.is_wrong and line.position != "continues":
        # It may be a condition or an equation to solve, which claims nothing.
        why = "it does not follow from what the question gives, and is not used"
        hop = replace(hop, judgement=Judgement(Verdict.UNCHECKED, why))
    return MarkedStep(_step(found, hop), on_route=False)


def _step(found: Answer, hop: Hop) -> Step:
    line = hop.line
    source = found.part.document.source(line.extent)
    excerpt = tuple(source.line(number) for number in range(line.extent.line, line.extent.end_line + 1))
    # The givens are the rubric's, and are stated once.
    judgement = replace(hop.judgement, used=())
    return Step(
        _shown(found, line.span), judgement, hop.claim, line.text, _shown(found, line.extent), excerpt
    )


def _shown(found: Answer, span: Span) -> Span:
    """Under the name that the student knows, not that of the place where a zip was unpacked."""
    part = found.part
    folder = part.document.path.removesuffix(part.name)
    return span._replace(
        path=part.name if span.path == part.document.path else span.path.removeprefix(folder)
    )


def _identity(found: Answer, hop: Hop) -> str:
    """The wrong line itself, whatever its letters and its order, and whichever line came before it."""
    wrong = hop.claim.conclusion if isinstance(hop.claim, Implies) else hop.to
    assert isinstance(wrong, Term | Statement)
    return sha256(repr(found.working.gauge.key(wrong)).encode()).hexdigest()[:12]
