"""One pass over a document's events, which decides each step under what is then in force."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from stepcheck.errors import InputError
from stepcheck.reading.elaborate.constraints import NotRead
from stepcheck.reading.latex.source.document import Boundary, GivenComment, Unread
from stepcheck.reading.prose.context import Cue
from stepcheck.reading.steps import assuming, goals
from stepcheck.reading.steps.arrows import decide_arrow
from stepcheck.reading.steps.attempts import Attempt, not_read
from stepcheck.reading.steps.cascading_errors import compare_with_neighbours
from stepcheck.reading.steps.deciding import decide
from stepcheck.reading.steps.environment import Environment
from stepcheck.reading.steps.explicit import ExplicitGivens
from stepcheck.reading.steps.history import History
from stepcheck.reading.steps.links import (
    Arrow,
    Event,
    GeneralCase,
    Link,
    NewSection,
    Objective,
    Saying,
    StandingWords,
)
from stepcheck.reading.steps.patterns import is_a_step, restricts_indices
from stepcheck.results.judgement import Judgement, Verdict
from stepcheck.span import Span


@dataclass(eq=False)
class Decided:
    span: Span  # of the relation sign
    extent: Span
    attempt: Attempt
    order: int
    link: Link | None = None
    above: Decided | None = None  # the step that led to its left side, or to its premise

    @property
    def all_above(self) -> Iterator[Decided]:
        """The nearest first."""
        step = self
        while step.above is not None:
            yield (step := step.above)


class Walker:
    def __init__(self, history: History, explicit: ExplicitGivens, path: str, orders: dict[int, int]) -> None:
        """`orders` has the place of each item of the document, by its `id`."""
        self._history, self._environment = history, history.environment
        self._explicit, self._path, self._orders = explicit, path, orders
        self._goals: list[Link] = []
        self._steps: dict[Link, Decided] = {}
        self._leading_to: dict[Link, Decided] = {}
        self._comments: list[GivenComment] = []
        self.decided: list[Decided] = []

    @property
    def environment(self) -> Environment:
        return self._environment

    def walk(self, events: Sequence[Event], progress: Callable[[int, int], None] | None) -> None:
        for done, event in enumerate(events):
            if not isinstance(event, GivenComment):
                self._take_comments()
            self._event(event)
            if progress is not None:
                progress(done + 1, len(events))
        self._take_comments()
        self._settle_goals()
        self.decided.sort(key=lambda each: (each.order, each.span[1:3]))

    def _take_comments(self) -> None:
        comments, self._comments = self._comments, []
        if comments:
            self._move_to(comments[0].span)
            for given, error in self._explicit.add_comments(comments):
                attempt = not_read(NotRead(f"this given cannot be used: {error.reason}", error.span))
                self.decided.append(Decided(given.span, given.span, attempt, self._orders[id(given)]))

    def _move_to(self, span: Span, paragraph: int | None = None, statement: int | None = None) -> None:
        if span.path == self._path:
            self._explicit.move_to(span.line)
        if paragraph is not None:
            self._environment.scopes.move_to(paragraph, statement)

    def _event(self, event: Event) -> None:
        environment = self._environment
        match event:
            case GivenComment():
                self._comments.append(event)
            case Boundary():
                self._cross(event)
            case NewSection(usage):
                environment.lexicon.usage = usage
            case GeneralCase(since):
                environment.generalise(since)
            case StandingWords():
                environment.scopes.current.setting = "throughout"
            case Objective():
                self._history.objectives.append(event)
            case Unread(reason, span):
                order = self._orders.get(id(event), self.decided[-1].order if self.decided else 0)
                self.decided.append(Decided(span, span, not_read(NotRead(reason, span)), order))
            case Saying():
                self._move_to(event.said.span, event.paragraph)
                _guarded(lambda: assuming.take_words(environment, event))
            case Arrow(connective, premise, conclusion):
                self._move_to(connective.span, conclusion[0].paragraph, conclusion[0].statement)
                extent = connective.span.to(conclusion[-1].right.span)
                if premise[0].formula is conclusion[0].formula:
                    extent = premise[-1].clause.span.to(extent)
                if attempt := _guarded(lambda: decide_arrow(self._history, event)):
                    order, above = self._order(conclusion[-1]), self._leading_to.get(premise[-1])
                    self.decided.append(Decided(connective.span, extent, attempt, order, None, above))
                    self._leading_to.update(dict.fromkeys(conclusion, self.decided[-1]))
            case Link() if not event.in_arrow:
                self._link(event)

    def _cross(self, boundary: Boundary) -> None:
        is_new_part = boundary.kind not in ("item", "proof", "end")
        ends_a_proof = (
            boundary.kind == "end" and boundary.name != "item" and self._environment.scopes.is_in("proof")
        )
        if is_new_part or ends_a_proof:
            self._settle_goals()
        if is_new_part:
            self._history.new_part()
        self._environment.cross(boundary)

    def _link(self, link: Link) -> None:
        history, environment = self._history, self._environment
        self._move_to(link.relation.span, link.paragraph, link.statement)
        environment.scopes.end_passages_before(link.passage)
        if restricts_indices(link, environment.lexicon.usage.indices):
            environment.restricted = link.paragraph
        if not is_a_step(link):
            _guarded(lambda: assuming.declare(environment, link))
        elif link.is_goal and Cue.MENTIONED not in link.cues:
            self._goals.append(link)
            _guarded(lambda: goals.announce(history, link))
        else:
            self._record(link, _guarded(lambda: decide(history, link)))
            _guarded(lambda: compare_with_neighbours(history, link))
            for each in filter(None, (link.previous, link)):
                if each in self._steps:
                    self._steps[each].attempt = history.attempts[each]

    def _record(self, link: Link, attempt: Attempt | None) -> None:
        assert attempt is not None
        sign = link.relation.span
        start = sign if link.left is None else link.left.span
        is_near = start.shares_source(sign) and sign.line - start.end_line < 2
        extent = (start if is_near else sign).to(link.right.span).to(sign)
        above = self._leading_to.get(link.previous) if link.previous else None
        self._history.attempts[link] = attempt
        self._steps[link] = self._leading_to[link] = Decided(
            sign, extent, attempt, self._order(link), link, above
        )
        self.decided.append(self._steps[link])

    def _order(self, link: Link) -> int:
        return self._orders[id(link.formula)]

    def _settle_goals(self) -> None:
        links, self._goals = self._goals, []
        for link in links:
            self._move_to(link.relation.span)
            self._record(link, _guarded(partial(goals.settle, self._history, link)))


def _guarded(work: Callable[[], Attempt | None]) -> Attempt | None:
    """A fault in stepcheck costs one step, not the document."""
    try:
        return work()
    except InputError:
        raise
    except NotRead as error:
        return not_read(error)
    except RecursionError:
        return not_read(NotRead("it is nested too deeply"))
    except Exception as error:
        return Attempt(
            Judgement(Verdict.UNCHECKED, f"stepcheck failed on this step ({type(error).__name__})")
        )
