"""Whether a line between the start and the goal of a question shows work."""

from stepcheck.grading.likeness.forms import summands_of
from stepcheck.grading.likeness.gauge import IDENTICAL, REARRANGED, SAME, START, Gauge
from stepcheck.grading.likeness.padding import Effort, effort_of_form, multiplied_out, trimmed
from stepcheck.grading.likeness.resemblance import names_in
from stepcheck.terms import (
    Covariance,
    Expectation,
    Gradient,
    Integral,
    Node,
    Product,
    Sum,
    Term,
    Variance,
    definitions,
    free_names,
    walk,
)

_TO_WORK_OUT = {Expectation, Variance, Covariance, Gradient, Integral, Sum, Product}


def effort(line: Node, gauge: Gauge) -> Effort:
    question, to_ends = gauge.question, gauge.likeness_to_ends(line)
    model = (link.statement.children[1] for link in question.model[:-1] if link.statement is not None)
    if any(gauge.between(line, each) > max(to_ends, SAME) for each in model):
        return "work"
    start, goal = gauge.key(question.start), gauge.key(question.goal)
    if to_ends < IDENTICAL:
        if any(gauge.likeness(line, place) >= REARRANGED for place in gauge.slight):
            return "unclear"
        # Where so little is asked, a rearrangement is all the work there is.
        if trimmed(start) == trimmed(goal) and _brings_nothing_in(line, gauge):
            return "work"
    if not isinstance(question.start, Term) or question.sign != "=":
        return effort_of_form(gauge.key(line), start, goal)
    expansion = gauge.key(multiplied_out(gauge.unfolded(question.start)))
    found = effort_of_form(gauge.key(line), start, goal, expansion)
    return "unclear" if found == "work" and _is_unopened(line, gauge) else found


def is_early(line: Node, gauge: Gauge) -> bool:
    """Whether it is more like the first half of the model answer than like the goal."""
    own, start, goal = ({type(part) for part in walk(each)} for each in _with_the_ends(line, gauge))
    early = max(gauge.likeness(line, place) for place in range(START, (gauge.goal + 1) // 2))
    return early >= gauge.likeness(line, gauge.goal) or not own.isdisjoint((start - goal) & _TO_WORK_OUT)


def _brings_nothing_in(line: Node, gauge: Gauge) -> bool:
    own, *ends = map(gauge.exact, _with_the_ends(line, gauge))
    most_names, most_terms = max(map(names_in, ends)), max(len(summands_of(end)) for end in ends)
    return names_in(own) <= most_names and len(summands_of(own)) <= most_terms


def _is_unopened(line: Node, gauge: Gauge) -> bool:
    """Whether it has only the start's names, and one of them must yet be written out."""
    own, start, goal = (set(free_names(each)) for each in _with_the_ends(line, gauge))
    return own <= start and not own.isdisjoint(definitions(gauge.question.givens).keys() - goal)


def _with_the_ends(line: Node, gauge: Gauge) -> tuple[Node, Node, Node]:
    return gauge.written_out(line), gauge.question.start, gauge.question.goal
