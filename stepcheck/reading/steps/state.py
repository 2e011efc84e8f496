"""What has been decided so far, and what every kind of link needs: trying, defining and supposing."""

from __future__ import annotations

from dataclasses import replace

from stepcheck import terms
from stepcheck.reading.elaborate.elaboration import Subject
from stepcheck.reading.elaborate.names import lone
from stepcheck.reading.elaborate.symbols import Sort
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.latex.syntax.ranges import listed
from stepcheck.reading.steps import claims
from stepcheck.reading.steps.environment import Environment, Role, quantities
from stepcheck.reading.steps.links import EQUALS, STIPULATING, Link, Thread
from stepcheck.reading.steps.misreading import row_vector
from stepcheck.reading.steps.patterns import is_literal, is_moment, is_update
from stepcheck.reading.steps.readings import examine
from stepcheck.reading.steps.taking import Taker
from stepcheck.reading.steps.trials import Claim, Trial
from stepcheck.results.judgement import Verdict

DEFINITION, CONDITION, CITED = "a definition", "a condition", "a cited result"
DENIED = "the author does not claim it"
NO_IDENTITY = "it is no identity, and nothing marks it as a definition or a condition"


class State:
    def __init__(self, environment: Environment) -> None:
        self.environment = environment
        self.taker = Taker(environment)
        self.trials: dict[Link, Trial] = {}
        self.seen: set[str] = set()  # the names in the steps so far
        self.defining: set[Link] = set()
        self.kept: set[Link] = set()
        self.definitions: dict[tuple[tree.Expr | None, tree.Expr], Link] = {}  # the last with these sides
        self.reached: dict[tree.Expr, Link] = {}  # for the head of each chain, its last link

    def new_part(self) -> None:
        self.environment.new_part()
        self.seen.clear()
        self.reached.clear()

    def note(self, link: Link, trial: Trial) -> None:
        self.trials[link] = trial
        if trial.verdict in (Verdict.PROVED, Verdict.ASSUMED):
            self.taker.cite(link)
        if trial.problem is not None:
            self.seen |= trial.problem.sheet.symbols.keys()
            if not trial.verdict.is_wrong and not (trial.claim and trial.claim.is_local):
                self.environment.learn(trial.problem.sheet, trial.problem.setting)
            if trial.holds:
                for fact in trial.problem.facts:
                    fact.is_provisional = False
        head = link.thread.head
        if head is not None and link.sign in EQUALS and not link.is_goal and not trial.verdict.is_wrong:
            if link.previous is None or self.reached.get(head) is link.previous:
                self.reached[head] = link
        elif head is not None:
            self.reached.pop(head, None)

    def is_wrong(self, link: Link) -> bool:
        return link in self.trials and self.trials[link].verdict.is_wrong

    def tried(self, claim: Claim, link: Link) -> Trial:
        """A side that is ill-formed is so whatever the other side may be."""
        trial = examine(self.environment, claim)
        if trial.problem is None and not trial.is_unfit and claim.sides:
            alone = examine(self.environment, claims.lone_side(link, claim.sides[-1]), shapes_only=True)
            if alone.verdict is Verdict.ILL_FORMED:
                return alone
        return trial

    def define(self, link: Link, name: tree.Expr, value: tree.Expr, why: str = DEFINITION) -> Trial:
        """Define `name`, unless its value is ill-formed."""
        subject = self.taker.subject(link, name)
        assert subject is not None
        key, lexicon = subject.symbol.key, self.environment.lexicon
        is_told = key in lexicon.declared
        read = shapes = examine(self.environment, claims.claim_of(link), shapes_only=True)
        if not is_told and (
            read.problem is None or read.verdict.is_wrong or row_vector(self.environment, read.problem)
        ):
            shapes = examine(self.environment, claims.lone_side(link, value), shapes_only=True)
        if shapes.verdict is Verdict.ILL_FORMED or any(map(self._is_ill_formed, link.earlier)):
            self.taker.put(link, [self.taker.recorder(link).unread(name, subject=key)])
            return shapes if shapes.verdict is Verdict.ILL_FORMED else shapes.as_assumed(why)
        is_known = is_told or key in self.seen or key in lexicon.usage.counts
        is_known &= subject.symbol.sort is not Sort.FUNCTION
        if (
            link.clause.prefix is not None
            or (link.is_trailing and is_known)
            or (link.is_case and not link.formula.display and is_known)
        ):
            self.taker.condition(link)
            return shapes.as_assumed(CONDITION)
        old = self.environment.get(key, Role.DEFINITION)
        is_repeated = (link.left, link.right) in self.definitions
        if old is not None and not (old.is_provisional or is_repeated) and why == DEFINITION:
            self.environment.unsettle_users(key)
        self.defining.add(link)
        self.definitions[link.left, link.right] = link
        self.seen.add(key)
        for fact in self.taker.define(link, name, value):
            fact.is_provisional = link.is_goal and len(link.thread.links) == 1 and not fact.is_model
        if read is not shapes or subject.symbol.sort is Sort.FUNCTION:
            read = examine(self.environment, claims.claim_of(link), shapes_only=True)
        return (Trial(read.judgement) if read.verdict.is_wrong else read).as_assumed(why)

    def _is_ill_formed(self, link: Link) -> bool:
        return link in self.trials and self.trials[link].verdict is Verdict.ILL_FORMED

    def suppose(self, link: Link, trial: Trial, why: str = CONDITION) -> Trial:
        names = quantities(trial.problem.sheet.symbols.values()) if trial.problem else set()
        is_of_each = (
            link.sign not in EQUALS
            and is_literal(link.right)
            and link.left is not None
            and all(map(lone, listed(link.left)))
        )
        is_property = (
            (len(names) == 1 or is_of_each)
            and not names & self.environment.lexicon.defined
            and not link.thread.below
        )
        self.taker.condition(link, Role.PROPERTY if is_property or is_moment(link.left) else Role.CONDITION)
        return trial.as_assumed(why)

    def doubt(self, link: Link, trial: Trial) -> Trial:
        """The author may rely on a step that is not established, so it can excuse a later one."""
        if trial.verdict in (Verdict.UNCHECKED, Verdict.SUPPORTED, Verdict.ASSUMED):
            self.taker.condition(link, Role.DOUBTFUL)
        return trial

    def keep(self, link: Link, trial: Trial) -> None:
        """Keep a sound equation that holds because of conditions. An identity needs no keeping."""
        if trial.problem is None or trial.verdict is not Verdict.PROVED or link.is_goal:
            return
        above = self.trials.get(link.thread.above.links[-1]) if link.thread.above else None
        if _is_drawn(trial) and above is not None and above.verdict not in (Verdict.PROVED, Verdict.ASSUMED):
            self.taker.condition(link, Role.DOUBTFUL)
        elif _is_drawn(trial) or _rests_on_conditions(trial):
            self.kept.add(link)
            subject = self.taker.definable(link, link.left, link.right)
            is_solved = subject is not None and subject.symbol.sort is not Sort.COUNT
            if subject and is_solved and link.left and not self.taker.has_value(subject.symbol):
                facts = self.taker.define(link, link.left, link.right, "earlier step")
            else:
                facts = self.taker.condition(link, Role.DERIVED, "earlier step")
            # What follows from a case ends with it.
            used = (trial.problem.givens.get(given) for given in trial.judgement.used)
            ends = [each.last_paragraph for each in used if each and each.last_paragraph is not None]
            for fact in facts if ends else ():
                fact.last_paragraph = min(ends)

    def premise(self, thread: Thread) -> list[Link]:
        """The links of a statement that say more than an identity does."""
        telling = [link for link in thread.links if not self._is_identity(link) and link.left is not None]
        return [link for link in telling if not self.is_wrong(link)] or telling[-1:]

    def _is_identity(self, link: Link) -> bool:
        trial = self.trials.get(link)
        if is_update(link) and trial is not None and trial.verdict is Verdict.ASSUMED:
            return True
        if link in self.defining or trial is None or trial.problem is None:
            return link in self.defining
        return trial.verdict is Verdict.PROVED and not _is_drawn(trial) and not _rests_on_conditions(trial)

    def is_tied(self, link: Link, subject: Subject) -> bool:
        """Whether anything in force could make an equation for this name a claim."""
        key, environment = subject.symbol.key, self.environment
        if link.sign == ":=" or (link.is_goal and len(link.thread.links) == 1 and key not in self.seen):
            return self.taker.has_value(subject.symbol) and key in environment.lexicon.declared
        is_below = link.thread.above is not None and link.thread.above.links[0] not in self.defining
        return self.taker.has_value(subject.symbol) or environment.is_constrained(key) or is_below

    def names_a_new_value(self, link: Link) -> bool:
        """As in "… = α (say)", or where a name that has not been met ends a chain."""
        subject = self.taker.definable(link, link.right, link.left)
        if subject is None or self.taker.has_value(subject.symbol) or link.is_goal:
            return False
        key, lexicon = subject.symbol.key, self.environment.lexicon
        if key in lexicon.defined or not subject.is_general:
            return False
        if link.sign == "=:" or "say" in link.clause.after:
            return True
        is_told = key in lexicon.declared or key in lexicon.stated or self.environment.is_constrained(key)
        is_new = subject.symbol.sort is Sort.FUNCTION or (
            key not in self.seen and subject.symbol.sort is not Sort.COUNT
        )
        is_told |= self.environment.is_mentioned(key) and subject.symbol.sort is not Sort.FUNCTION
        return is_new and not is_told and (link.previous is not None or bool(link.cues & STIPULATING))

    def local(self, claim: Claim) -> Trial:
        """A quoted result may use letters of its own."""
        return examine(self.environment, replace(claim, is_local=True))


def _is_drawn(trial: Trial) -> bool:
    return trial.problem is not None and isinstance(trial.problem.claim, terms.Implies | terms.Iff)


def _rests_on_conditions(trial: Trial) -> bool:
    facts = trial.problem.facts if trial.problem else ()
    return any(fact.role in (Role.CONDITION, Role.DERIVED) for fact in facts)
