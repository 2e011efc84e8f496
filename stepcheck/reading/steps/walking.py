"""One pass over a document's events, which decides each step under what is then in force."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from stepcheck.errors import InputError
from stepcheck.reading.elaborate.constraints import NotRead
from stepcheck.reading.latex.source.document import Boundary, BoundaryKind, GivenComment, Unread
from stepcheck.reading.prose.context import Cue
from stepcheck.reading.steps.arrows import decide_arrow
from stepcheck.reading.steps.cascading_errors import find_echo
from stepcheck.reading.steps.chains import decide_inner
from stepcheck.reading.steps.environment import Assumption, Role
from stepcheck.reading.steps.explicit import ExplicitGivens
from stepcheck.reading.steps.goals import decide_goal, is_stipulation
from stepcheck.reading.steps.laws import is_conditional
from stepcheck.reading.steps.links import STEP_SIGNS, Arrow, Event, GeneralItem, Link, Saying
from stepcheck.reading.steps.openings import decide_opening
from stepcheck.reading.steps.patterns import restricts_indices
from stepcheck.reading.steps.staleness import unless_out_of_date
from stepcheck.reading.steps.state import State
from stepcheck.reading.steps.trials import Trial, not_read
from stepcheck.results.judgement import Judgement, Verdict
from stepcheck.span import Span

_NEW_PARTS = ("heading", "theorem", "definition", "example", "exercise")
_SUPPOSITIONS = (Role.CONDITION, Role.DERIVED, Role.PROPERTY)


@dataclass
class Decided:
    span: Span  # of the relation sign
    extent: Span
    trial: Trial
    order: int
    has_a_sound_left: bool = False  # the link before it is proved


class Walker:
    def __init__(self, state: State, explicit: ExplicitGivens, path: str, orders: dict[int, int]) -> None:
        self._state = state
        self._explicit = explicit
        self._path = path
        self._orders = orders
        self._goals: list[tuple[Link, Decided | None]] = []
        self._steps: dict[Link, Decided] = {}
        self._comments: list[GivenComment] = []
        self._in_theorem = False
        self._before_items: int | None = None  # how many facts were taken before the present list
        self._stated: set[Link] = set()  # in the statement of a theorem
        self._hypotheses: list[Assumption] = []
        self.decided: list[Decided] = []

    def walk(self, events: Sequence[Event], progress: Callable[[int, int], None] | None) -> None:
        for done, event in enumerate(events):
            if isinstance(event, GivenComment):
                self._comments.append(event)
                continue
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
                trial = not_read(NotRead(f"this given cannot be used: {error.reason}", error.span))
                self.decided.append(Decided(given.span, given.span, trial, self._orders[id(given)]))

    def _move_to(self, span: Span) -> None:
        if span.path == self._path:
            self._explicit.move_to(span.line)

    def _event(self, event: Link | Arrow | Saying | GeneralItem | Boundary | Unread) -> None:
        state = self._state
        match event:
            case Boundary("end", name="item"):
                pass
            case Boundary(kind):
                if kind in _NEW_PARTS or (kind == "end" and state.environment.in_proof):
                    self._settle_goals()
                if kind in _NEW_PARTS:
                    state.new_part()
                self._scope_hypotheses(kind)
                if kind != "item":
                    self._before_items = None
                elif self._before_items is None:
                    self._before_items = len(state.taker.taken)
                state.environment.in_proof = kind == "proof" or (
                    state.environment.in_proof and kind == "item"
                )
            case GeneralItem() if self._before_items is not None and not self._in_theorem:
                for fact in state.taker.taken[self._before_items :]:
                    if fact.role in _SUPPOSITIONS:
                        fact.last_paragraph = -1
            case Unread(reason, span):
                self.decided.append(
                    Decided(span, span, not_read(NotRead(reason, span)), self._order_at(event))
                )
            case Saying():
                self._move_to(event.said.span)
                state.environment.paragraph = event.paragraph
                self._guarded(lambda: state.taker.saying(event))
            case Arrow(connective, premise, conclusion):
                self._enter(conclusion[0])
                trial = self._guarded(lambda: decide_arrow(state, event))
                extent = connective.span.to(conclusion[-1].right.span)
                if premise[0].formula is conclusion[0].formula:
                    extent = premise[-1].clause.span.to(extent)
                self._record(conclusion[-1], trial, connective.span, extent)
            case Link() if not event.in_arrow:
                self._link(event)

    def _scope_hypotheses(self, kind: BoundaryKind) -> None:
        """What a theorem supposes holds in its statement and in its proof, and not in between or after."""
        taken = self._state.taker.taken
        if kind == "end" and self._in_theorem:
            supposed = (fact for fact in taken if fact.role in _SUPPOSITIONS)
            self._hypotheses = [fact for fact in supposed if fact.last_paragraph is None]
        if kind in ("end", "proof"):
            for fact in self._hypotheses:
                fact.last_paragraph = -1 if kind == "end" else None
        if kind in _NEW_PARTS:
            taken.clear()
            self._hypotheses = []
        self._in_theorem = kind == "theorem" or (self._in_theorem and kind == "item")

    def _order_at(self, unread: Unread) -> int:
        return self._orders.get(id(unread), self.decided[-1].order if self.decided else 0)

    def _enter(self, link: Link) -> None:
        self._move_to(link.relation.span)
        self._state.environment.paragraph, self._state.environment.statement = link.paragraph, link.statement

    def _guarded(self, work: Callable[[], Trial | None]) -> Trial | None:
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
            return internal_error(error)

    def _link(self, link: Link) -> None:
        state = self._state
        self._enter(link)
        if self._in_theorem:
            self._stated.add(link)
        if restricts_indices(link, state.environment.lexicon.usage.indices):
            state.environment.restricted = link.paragraph
        if link.sign not in STEP_SIGNS:
            self._guarded(lambda: state.taker.declaration(link))
        elif Cue.MENTIONED in link.cues:
            self._record(
                link, self._guarded(lambda: state.doubt(link, Trial.assumed("it is only mentioned")))
            )
        elif link.is_goal and not is_conditional(link) and not is_stipulation(state, link):
            self._goals.append((link, None))
            self._guarded(lambda: state.doubt(link, Trial.assumed("a goal")))
        else:
            step = self._record(link, self._guarded(lambda: self._decide(link)))
            if link.is_goal and len(link.thread.links) == 1 and not is_conditional(link):
                self._goals.append((link, step))
            if link.previous and (before := self._steps.get(link.previous)):
                self._guarded(lambda: find_echo(state.environment, link, before.trial, step.trial))

    def _decide(self, link: Link) -> Trial:
        trial = (decide_opening if link.previous is None else decide_inner)(self._state, link)
        trial = unless_out_of_date(self._state, link, trial)
        self._state.note(link, trial)
        return trial

    def _record(
        self, link: Link, trial: Trial | None, span: Span | None = None, extent: Span | None = None
    ) -> Decided:
        assert trial is not None
        sign = link.relation.span
        if extent is None:
            start = sign if link.left is None else link.left.span
            is_near = start.shares_source(sign) and sign.line - start.end_line < 2
            extent = (start if is_near else sign).to(link.right.span).to(sign)
        before = self._steps.get(link.previous) if link.previous and span is None else None
        is_sound = before is not None and before.trial.verdict is Verdict.PROVED
        step = Decided(span or sign, extent, trial, self._orders[id(link.formula)], is_sound)
        self._state.trials.setdefault(link, trial)
        self._steps[link] = step
        self.decided.append(step)
        return step

    def _settle_goals(self) -> None:
        """A theorem's statement is checked last, with the definitions that its proof has made."""
        goals, self._goals = self._goals, []
        for link, step in goals:
            self._enter(link)
            for fact in self._hypotheses:
                fact.last_paragraph = None if link in self._stated or self._state.environment.in_proof else -1
            trial = self._guarded(partial(decide_goal, self._state, link, step is not None))
            if step is None:
                self._record(link, trial)
            elif trial is not None:
                step.trial = trial


def internal_error(error: Exception) -> Trial:
    return Trial(Judgement(Verdict.UNCHECKED, f"stepcheck failed on this step ({type(error).__name__})"))
