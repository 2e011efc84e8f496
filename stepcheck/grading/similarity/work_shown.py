"""Whether a line between a question's start and its goal is work, padding, or unclear."""

from functools import reduce
from operator import or_

from stepcheck import terms as t
from stepcheck.grading.similarity.forms import POWER, summands_of
from stepcheck.grading.similarity.matcher import IDENTICAL, REARRANGED, REGROUPED, SAME, START, Matcher
from stepcheck.grading.similarity.padding import WorkShown, multiplied_out, trimmed, work_in_form
from stepcheck.grading.similarity.resemblance import name_count
from stepcheck.grading.similarity.simplicity import degrees

_SHORT = 2
_TO_WORK_OUT = {t.Expectation, t.Variance, t.Covariance, t.Gradient, t.Integral, t.Sum, t.Product}


def work_shown(line: t.Node, matcher: Matcher) -> WorkShown:
    question, to_ends = matcher.question, matcher.likeness_to_ends(line)
    model = (link.statement.children[1] for link in question.model[:-1] if link.statement is not None)
    if any(matcher.between(line, each) > max(to_ends, SAME) for each in model):
        return "work"
    start, goal = matcher.key(question.start), matcher.key(question.goal)
    if to_ends < IDENTICAL:
        if any(matcher.likeness(line, place) >= REARRANGED for place in matcher.minor_milestones):
            return "unclear"
        # Where so little is asked, a rearrangement is all the work there is.
        if trimmed(start) == trimmed(goal) and _adds_nothing(line, matcher):
            return "work"
    if not isinstance(question.start, t.Term) or question.sign != "=":
        found = work_in_form(matcher.key(line), start, goal)
        is_unopened = isinstance(line, t.Term) and _has_folded_definition(line, matcher)
        return "unclear" if found == "work" and is_unopened else found
    expansion = matcher.key(multiplied_out(matcher.unfolded(question.start)))
    found = work_in_form(matcher.key(line), start, goal, expansion)
    if found == "unclear" and _is_worked_out(line, matcher):
        return "work"
    is_idle = found == "work" and (
        _has_folded_definition(line, matcher) or _only_regroups_start(line, matcher)
    )
    return "unclear" if is_idle else found


def is_early(line: t.Node, matcher: Matcher) -> bool:
    """Whether it is more like the first half of the model answer than like the goal.

    In a short model answer it is enough that it has something to work out which the goal has not.
    """
    ends = (view(matcher.question.goal) for view in (matcher.key, matcher.regrouped))
    is_open = not degrees(matcher.key(line)) <= reduce(or_, map(degrees, ends))
    if matcher.goal <= _SHORT and isinstance(line, t.Statement):
        return not has_part_of_solution(line, matcher)
    if matcher.goal <= _SHORT and is_open:
        return True
    own, start, goal = ({type(part) for part in t.walk(each)} for each in _with_the_ends(line, matcher))
    early = max(matcher.likeness(line, place) for place in range(START, (matcher.goal + 1) // 2))
    return early >= matcher.likeness(line, matcher.goal) or not own.isdisjoint((start - goal) & _TO_WORK_OUT)


def _only_regroups_start(line: t.Node, matcher: Matcher) -> bool:
    """Unless that is what a step of the model answer does too."""
    stages = [matcher.form_at(place) for place in range(matcher.goal + 1)]
    regroups = [matcher.likeness(each, START) >= REGROUPED for each in (line, *stages)]
    return matcher.goal > 0 and regroups[0] and not any(regroups[1:])


def has_part_of_solution(line: t.Node, matcher: Matcher) -> bool:
    """Whether it has an inverse that only the goal has, and so may have been made from the goal."""
    *earlier, goal = ({*matcher.key(matcher.form_at(at)).walk()} for at in matcher.places)
    return any(part.head == POWER and part in goal.difference(*earlier) for part in matcher.key(line).walk())


def _is_worked_out(line: t.Node, matcher: Matcher) -> bool:
    """Whether it is the start with its mean or derivative taken, and has more names than the goal has."""
    own, start, goal = _with_the_ends(line, matcher)
    before, after = ({type(part) for part in t.walk(each)} & _TO_WORK_OUT for each in (start, own))
    return bool(before - after) and not set(t.free_names(own)) <= set(t.free_names(goal))


def _adds_nothing(line: t.Node, matcher: Matcher) -> bool:
    own, *ends = map(matcher.exact, _with_the_ends(line, matcher))
    most_names, most_terms = max(map(name_count, ends)), max(len(summands_of(end)) for end in ends)
    return name_count(own) <= most_names and len(summands_of(own)) <= most_terms


def _has_folded_definition(line: t.Node, matcher: Matcher) -> bool:
    """Whether it has only the start's names, and one of them must yet be written out."""
    own, start, goal = (set(t.free_names(each)) for each in _with_the_ends(line, matcher))
    return own <= start and not own.isdisjoint(t.definitions(matcher.question.givens).keys() - goal)


def _with_the_ends(line: t.Node, matcher: Matcher) -> tuple[t.Node, t.Node, t.Node]:
    return matcher.written_out(line), matcher.question.start, matcher.question.goal
