"""A theorem's statement: a goal, never a premise. It is checked last, with the definitions of its proof."""

from __future__ import annotations

from stepcheck.reading.prose.context import Cue, Remark
from stepcheck.reading.steps import assuming
from stepcheck.reading.steps.attempts import Attempt
from stepcheck.reading.steps.classify import is_a_first_law
from stepcheck.reading.steps.deciding import decide
from stepcheck.reading.steps.environment import Role
from stepcheck.reading.steps.history import History
from stepcheck.reading.steps.links import Link
from stepcheck.reading.steps.patterns import objective_in
from stepcheck.reading.steps.situation import Situation


def announce(history: History, link: Link) -> None:
    """Until its proof says otherwise, a name has the value or the law that the statement gives it."""
    environment, step = history.environment, Situation(history, link)
    history.stated_in[link] = environment.scopes.current
    history.objectives.extend(filter(None, [objective_in(link)]))
    if (step.subject and step.subject.is_general and not step.has_value) or is_a_first_law(step):
        decide(history, link)


def settle(history: History, link: Link) -> Attempt:
    environment = history.environment
    with environment.scopes.back_in(history.stated_in[link]):
        first = history.attempts.get(link)
        if first is None or first.verdict.is_wrong:
            return first or decide(history, link)
        subject = assuming.subject_of(environment, link, link.left)
        own = environment.get(subject.symbol.key, Role.DEFINITION) if subject else None
        if (
            own
            and own.span != link.relation.span
            and history.definitions.get((link.left, link.right), link) is link
        ):
            return Situation(history, link).weighed
        if (
            len(link.thread.links) > 1
            or link.cues & {Cue.CITED}
            or not (
                link.is_derived
                or Cue.GOAL in link.cues
                or Remark.STATIONARY in link.remarks
                or Cue.GIVEN_BY in link.cues
            )
        ):
            return first
        with environment.without(own):
            weighed = Situation(history, link).weighed
        is_settled = weighed.holds or weighed.verdict.is_wrong
        return (
            weighed
            if is_settled
            else weighed.as_unchecked("it is a conclusion that its proof was not seen to reach")
        )
