"""Whether a line between the start and the goal of a question shows work."""

from stepcheck import terms as t
from stepcheck.grading.similarity.forms import summands_of
from stepcheck.grading.similarity.matcher import IDENTICAL, REARRANGED, SAME, START, Gauge
from stepcheck.grading.similarity.padding import Effort, effort_of_form, multiplied_out, trimmed
from stepcheck.grading.similarity.resemblance import names_in

_TO_WORK_OUT = {t.Expectation, t.Variance, t.Covariance, t.Gradient, t.Integral, t.Sum, t.Product}


def effort(line: t.Node, gauge: Gauge) -> Effort:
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
    if not isinstance(question.start, t.Term) or question.sign != "=":
        return effort_of_form(gauge.key(line), start, goal)
    expansion = gauge.key(multiplied_out(gauge.unfolded(question.start)))
    found = effort_of_form(gauge.key(line), start, goal, expansion)
    return "unclear" if found == "work" and _is_unopened(line, gauge) else found


def is_early(line: t.Node, gauge: Gauge) -> bool:
    """Whether it is more like the first half of the model answer than like the goal."""
    own, start, goal = ({type(part) for part in t.walk(each)} for each in _with_the_ends(line, gauge))
    early = max(gauge.likeness(line, place) for place in range(START, (gauge.goal + 1) // 2))
    return early >= gauge.likeness(line, gauge.goal) or not own.isdisjoint((start - goal) & _TO_WORK_OUT)


def _brings_nothing_in(line: t.Node, gauge: Gauge) -> bool:
    own, *ends = map(gauge.exact, _with_the_ends(line, gauge))
    most_names, most_terms = max(map(names_in, ends)), max(len(summands_of(end)) for end in ends)
    return names_in(own) <= most_names and len(summands_of(own)) <= most_terms


def _is_unopened(line: t.Node, gauge: Gauge) -> bool:
    """Whether it has only the start's names, and one of them must yet be written out."""
    own, start, goal = (set(t.free_names(each)) for each in _with_the_ends(line, gauge))
    return own <= start and not own.isdisjoint(t.definitions(gauge.question.givens).keys() - goal)


def _with_the_ends(line: t.Node, gauge: Gauge) -> tuple[t.Node, t.Node, t.Node]:
    return gauge.written_out(line), gauge.question.start, gauge.question.goal
