"""What each link is, a claim, a definition or a condition, and so what its verdict is."""

from __future__ import annotations

from dataclasses import replace

from stepcheck import terms
from stepcheck.reading.logic import claims
from stepcheck.reading.logic.facts import Ledger, Role, quantities
from stepcheck.reading.logic.links import EQUALS, STIPULATING, Link, Thread
from stepcheck.reading.logic.sides import is_balanced, is_pinned, unpinned
from stepcheck.reading.logic.statements import names_in
from stepcheck.reading.logic.suspicion import is_small_slip, weigh
from stepcheck.reading.logic.taking import Taker
from stepcheck.reading.logic.trials import Claim, Trial, examine
from stepcheck.reading.meaning.lexicon import Sort
from stepcheck.reading.meaning.names import factors_of, integer, listed, lone, operator_of, split
from stepcheck.reading.meaning.sketching import Subject
from stepcheck.reading.prose.context import Cue
from stepcheck.reading.syntax import tree
from stepcheck.results.judgement import Judgement, Verdict

DEFINITION, CONDITION, CITED = "a definition", "a condition", "a cited result"
_NO_IDENTITY = "it is no identity, and nothing marks it as a definition or a condition"
_QUOTING = frozenset({Cue.CITED, Cue.GIVEN_BY})


class Decider:
    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self.taker = Taker(ledger)
        self.trials: dict[Link, Trial] = {}
        self.seen: set[str] = set()  # the names in the steps so far
        self.defining: set[Link] = set()
        self._reached: dict[tree.Expr, Link] = {}  # for the head of each chain, its last link

    def decide(self, link: Link) -> Trial:
        trial = self._opening(link) if link.previous is None else self._inner(link)
        self.note(link, trial)
        return trial

    def note(self, link: Link, trial: Trial) -> None:
        self.trials[link] = trial
        if trial.verdict in (Verdict.PROVED, Verdict.ASSUMED):
            self.taker.cite(link)
        if trial.problem is not None:
            self.seen |= trial.problem.sheet.symbols.keys()
            if not trial.verdict.is_wrong and not (trial.claim and trial.claim.is_local):
                self.ledger.lexicon.kinds |= trial.problem.kinds()
            for fact in trial.problem.facts if trial.holds else ():
                fact.is_provisional = False
        head = link.thread.head
        if head is not None and link.sign in EQUALS and not link.is_goal and not trial.verdict.is_wrong:
            if link.previous is None or self._reached.get(head) is link.previous:
                self._reached[head] = link
        elif head is not None:
            self._reached.pop(head, None)

    def settle(self, link: Link, was_stipulated: bool) -> Trial | None:
        """The verdict on a theorem's statement. None if it only gave a name its value or its law."""
        ledger, subject = self.ledger, self.taker.subject(link, link.left)
        if was_stipulated:
            own = ledger.get(subject.symbol.key, Role.DEFINITION) if subject else None
            if own is None or own.span == link.relation.span or own.role is not Role.DEFINITION:
                return None
            if any(each.right == link.right and each.left == link.left for each in self.defining - {link}):
                return None
        claim = replace(claims.claim_of(link), uses_conditions=False)
        trial = self.tried(claim, link)
        if trial.verdict is not Verdict.PROVED and trial.bearing:
            stated = [fact for fact in trial.bearing.near + trial.bearing.far if fact.in_theorem]
            trial = self.tried(replace(claim, supposed=stated), link) if stated else trial
        if trial.problem is None or trial.verdict is not Verdict.REFUTED or is_pinned(ledger, trial.problem):
            return weigh(ledger, trial)
        if trial.bearing:
            trial.bearing.doubtful[:] = [
                *trial.bearing.near,
                *(f for f in trial.bearing.doubtful if f.span != link.relation.span),
            ]
        if link.previous or was_stipulated or self._looks_like_an_identity(link, trial):
            return weigh(ledger, trial, unless_a_slip=_NO_IDENTITY)
        return trial.as_unchecked("it does not follow from the givens that were found")

    def new_part(self) -> None:
        self.ledger.part += 1
        self.ledger.lexicon.kinds.clear()
        self.seen.clear()
        self._reached.clear()

    def tried(self, claim: Claim, link: Link) -> Trial:
        """A side that is ill-formed is so whatever the other side may be."""
        trial = examine(self.ledger, claim)
        for side in claim.sides[-1:] if trial.problem is None and not trial.is_unfit else ():
            alone = examine(self.ledger, claims.lone_side(link, side), shapes_only=True)
            if alone.verdict is Verdict.ILL_FORMED:
                return alone
        return trial

    def definition(self, link: Link, name: tree.Expr, value: tree.Expr, why: str = DEFINITION) -> Trial:
        """Define `name`, unless its value is ill-formed."""
        subject = self.taker.subject(link, name)
        assert subject is not None
        key, lexicon = subject.symbol.key, self.ledger.lexicon
        is_told = key in lexicon.declared
        claim = claims.claim_of(link) if is_told else claims.lone_side(link, value)
        shapes = examine(self.ledger, claim, shapes_only=True)
        if shapes.verdict is Verdict.ILL_FORMED:
            self.taker.put(link, [self.taker.recorder(link).unread(name, subject=key)] * (not is_told))
            return shapes
        if link.is_case and not link.formula.display and key in self.seen | lexicon.usage.counts:
            self.taker.condition(link)
            return shapes.as_assumed(CONDITION)
        self.defining.add(link)
        self.seen.add(key)
        for fact in self.taker.define(link, name, value):
            fact.is_provisional = link.is_goal and len(link.thread.links) == 1
        read = shapes if is_told else examine(self.ledger, claims.claim_of(link), shapes_only=True)
        return (Trial(read.judgement) if read.verdict.is_wrong else read).as_assumed(why)

    def _supposed(self, link: Link, trial: Trial, why: str = CONDITION) -> Trial:
        names = quantities(trial.problem.sheet.symbols.values()) if trial.problem else set()
        is_property = len(names) == 1 and not names & self.ledger.lexicon.defined and not link.thread.below
        self.taker.condition(link, Role.PROPERTY if is_property or _is_moment(link.left) else Role.CONDITION)
        return trial.as_assumed(why)

    def _opening(self, link: Link) -> Trial:
        if link.sign == r"\sim":
            return self._law(link)
        subject = self.taker.definable(link, link.left, link.right) if link.sign != "=:" else None
        if link.left is not None and subject and not self._is_tied(link, subject):
            return self.definition(link, link.left, link.right)
        if subject is None and link.left is not None and self._names_a_new_value(link):
            return self.definition(link, link.right, link.left)
        trial = self.tried(claims.claim_of(link), link)
        if Cue.CITED in link.cues and not trial.holds and subject is None:
            return self._cited(link, trial)
        if trial.verdict is not Verdict.PROVED and (drawn := self._from_above(link, trial)):
            trial = drawn
        elif trial.holds or (trial.verdict is Verdict.ILL_FORMED and not self._is_redefined(link, subject)):
            pass
        elif Cue.DENIED in link.cues:
            return trial.as_assumed("the author does not claim it")
        elif subject is not None:
            return self._for_a_name(link, subject, trial)
        else:
            return self._not_an_identity(link, trial)
        if trial.holds:
            self.keep(link, trial)
        return trial

    def keep(self, link: Link, trial: Trial) -> None:
        """Keep a sound equation that holds because of conditions. An identity needs no keeping."""
        problem = trial.problem
        if problem is None or trial.verdict is not Verdict.PROVED or link.is_goal:
            return
        above = self.trials.get(link.thread.above.links[-1]) if link.thread.above else None
        is_drawn = isinstance(problem.claim, terms.Implies | terms.Iff)
        if is_drawn and above is not None and above.verdict not in (Verdict.PROVED, Verdict.ASSUMED):
            return
        if not is_drawn and not any(fact.role in (Role.CONDITION, Role.DERIVED) for fact in problem.facts):
            return
        subject = self.taker.definable(link, link.left, link.right)
        if subject and link.left and not self.taker.has_value(subject.symbol) and _is_unknown(link, subject):
            self.taker.define(link, link.left, link.right, "earlier step")
        else:
            self.taker.condition(link, Role.DERIVED, "earlier step")

    def _is_tied(self, link: Link, subject: Subject) -> bool:
        """Whether anything in force could make an equation for this name a claim."""
        key, ledger = subject.symbol.key, self.ledger
        if link.sign == ":=" or (link.is_goal and len(link.thread.links) == 1 and key not in self.seen):
            return self.taker.has_value(subject.symbol) and key in ledger.lexicon.declared
        is_below = link.thread.above is not None and link.thread.above.links[0] not in self.defining
        return self.taker.has_value(subject.symbol) or ledger.is_constrained(key) or is_below

    def _names_a_new_value(self, link: Link) -> bool:
        """As in "… = α (say)", or where a name that has not been met ends a chain."""
        subject = self.taker.definable(link, link.right, link.left)
        if subject is None or self.taker.has_value(subject.symbol) or link.is_goal:
            return False
        key, lexicon = subject.symbol.key, self.ledger.lexicon
        if key in lexicon.defined or not subject.is_general:
            return False
        if link.sign == "=:" or "say" in link.clause.after:
            return True
        is_told = key in lexicon.declared or key in lexicon.stated or self.ledger.is_constrained(key)
        is_new = subject.symbol.sort is Sort.FUNCTION or (
            key not in self.seen and subject.symbol.sort is not Sort.COUNT
        )
        return is_new and not is_told and (link.previous is not None or bool(link.cues & STIPULATING))

    def _law(self, link: Link) -> Trial:
        subjects = [self.taker.subject(link, node) for node in listed(link.left)] if link.left else [None]
        keys = [subject.symbol.key for subject in subjects if subject]
        ledger = self.ledger
        is_lone = all(
            split(node) or isinstance(node, tree.Symbol) for node in listed(link.left or link.right)
        )
        stems = [
            subject.symbol.stem for subject in subjects if subject and subject.symbol.sort is Sort.FAMILY
        ]
        known = [
            fact
            for key in keys + stems
            for role in (Role.LAW, Role.DEFINITION)
            if (fact := ledger.get(key, role)) and ledger.is_fresh(fact) and not fact.is_provisional
        ]
        if is_lone and not known:
            trial = examine(ledger, claims.claim_of(link), shapes_only=True)
        else:
            trial = self.tried(claims.claim_of(link), link)
            is_stipulated = bool(link.cues & STIPULATING) or link.relation.note in ("iid", "ind")
            is_quoted = bool(link.cues & _QUOTING) and trial.verdict is not Verdict.REFUTED
            if trial.holds or not (is_stipulated or is_quoted):
                trial = weigh(ledger, trial)
                if trial.verdict is Verdict.UNCHECKED:
                    self.taker.condition(link, Role.DOUBTFUL)
                return trial
        if trial.verdict is Verdict.ILL_FORMED and Cue.CITED not in link.cues:
            return trial
        if link.left is not None and not any(fact.role is Role.DEFINITION for fact in known):
            facts = self.taker.put(link, self.taker.laws(link))
            for fact in facts:
                fact.is_provisional = link.is_goal
        elif link.left is not None:
            self.taker.condition(link, Role.DOUBTFUL)
        return trial.as_assumed("a law that is supposed")

    def _cited(self, link: Link, trial: Trial) -> Trial:
        """A quoted result may use letters of its own."""
        local = examine(self.ledger, replace(claims.claim_of(link), is_local=True))
        if local.verdict is Verdict.PROVED:
            return local
        if (
            trial.problem
            and trial.verdict.is_wrong
            and is_pinned(self.ledger, trial.problem)
            and local.verdict.is_wrong
        ):
            if link.clause.bracketed or link.clause.lead or link.clause.before:
                return trial
        names = quantities(trial.problem.sheet.symbols.values()) if trial.problem else set()
        is_about_ours = trial.problem is not None and trial.verdict is not Verdict.ILL_FORMED
        if (
            is_about_ours
            and trial.problem
            and not is_balanced(self.ledger, trial.problem)
            and names & self.seen
        ):
            return self._supposed(link, trial, CITED)
        self.taker.condition(link, Role.DOUBTFUL)
        return (trial if is_about_ours else local).as_assumed(CITED)

    def premise(self, thread: Thread) -> list[Link]:
        """The links of a statement that say more than an identity does."""
        telling = [link for link in thread.links if not self._is_identity(link) and link.left is not None]
        sound = [link for link in telling if not (link in self.trials and self.trials[link].verdict.is_wrong)]
        return sound or telling[-1:]

    def _is_identity(self, link: Link) -> bool:
        trial = self.trials.get(link)
        if link in self.defining or trial is None or trial.problem is None:
            return link in self.defining
        is_drawn = isinstance(trial.problem.claim, terms.Implies | terms.Iff)
        rests = any(fact.role in (Role.CONDITION, Role.DERIVED) for fact in trial.problem.facts)
        return trial.verdict is Verdict.PROVED and not is_drawn and not rests

    def _from_above(self, link: Link, trial: Trial) -> Trial | None:
        """A stacked row as a consequence of the row above. None if it is not to be read as one."""
        thread = link.thread
        premise = self.premise(thread.above) if thread.above and not link.is_goal else []
        if not premise or trial.problem is None or trial.verdict is Verdict.ILL_FORMED:
            return None
        above = self.trials.get(premise[-1])
        if above is None or (premise[-1].left, premise[-1].right) == (link.left, link.right):
            return None
        is_sound = above.verdict in (Verdict.PROVED, Verdict.ASSUMED)
        is_in_a_run = (
            thread.is_stacked
            and premise[-1].thread.is_stacked
            and not is_balanced(self.ledger, trial.problem)
        )
        if not is_sound and not (is_in_a_run and premise[-1].formula is link.formula):
            return None
        drawn = examine(self.ledger, claims.implication(self.ledger, "implies", premise, [link]))
        if drawn.holds:
            return drawn
        if not thread.is_stacked or drawn.verdict is not Verdict.REFUTED or drawn.problem is None:
            return None
        earlier = {
            key
            for each in premise
            for side in (each.left, each.right)
            if side
            for key in names_in(self.ledger, side)
        }
        subject = self.taker.definable(link, link.left, link.right)
        is_new = subject is not None and not claims.is_among(self.ledger, subject.symbol, premise)
        if is_new or not earlier & trial.problem.sheet.symbols.keys():
            return None
        is_listed = subject is None and link.cues & STIPULATING and above.verdict is Verdict.ASSUMED
        if is_listed and not is_small_slip(self.ledger, drawn.problem):
            return None
        return weigh(self.ledger, drawn)

    def _is_redefined(self, link: Link, subject: Subject | None) -> bool:
        old = self.ledger.get(subject.symbol.key, Role.DEFINITION) if subject else None
        if old is None or old.is_explicit:
            return False
        is_assignment = not old.sheet.symbols.keys() - {old.subject} and _is_literal(link.right)
        is_assignment &= not link.thread.is_stacked
        return not self.ledger.is_fresh(old) or bool(link.cues & STIPULATING) or is_assignment

    def _for_a_name(self, link: Link, subject: Subject, trial: Trial) -> Trial:
        """An equation with a lone name on its left that does not follow from what is in force."""
        assert link.left is not None
        ledger, problem = self.ledger, trial.problem
        if not self.taker.has_value(subject.symbol):
            is_derived = Cue.CONSEQUENCE in link.cues and not link.cues & STIPULATING
            if is_derived and problem and trial.verdict is Verdict.REFUTED and trial.bearing:
                if trial.bearing.near or trial.bearing.far:
                    if (weighed := weigh(ledger, trial, unless_a_slip=_NO_IDENTITY)).verdict.is_wrong:
                        return weighed
            return self.definition(link, link.left, link.right)
        if self._is_redefined(link, subject):
            return self.definition(link, link.left, link.right)
        if Cue.CONDITION in link.cues:
            return self._supposed(link, trial)
        trial = weigh(ledger, trial)
        if trial.verdict.is_wrong:
            return trial
        if continued := self._continued(link):
            return continued
        old = ledger.get(subject.symbol.key, Role.DEFINITION)
        is_open = old is not None and not old.is_explicit and not link.is_goal and not trial.missing
        if is_open and (
            link.cues & _QUOTING or (problem and _has_unknown_functions(problem.claim, problem.givens))
        ):
            return self.definition(link, link.left, link.right, "taken as the value of this name")
        self.taker.condition(link, Role.DOUBTFUL)
        return trial

    def _continued(self, link: Link) -> Trial | None:
        """A chain that is taken up again by repeating its head goes on from its last side."""
        last = self._reached.get(link.left) if link.left is not None and link.sign in EQUALS else None
        if last is None or last.right == link.right or link.is_goal or last in self.defining:
            return None
        trial = examine(
            self.ledger, replace(claims.between(link, last.right, link.right), uses_provisional=True)
        )
        trial = weigh(self.ledger, trial, unless_a_slip=_NO_IDENTITY)
        if not (trial.holds or trial.verdict is Verdict.REFUTED):
            return None
        trial.notes.append(f"read as going on from the last side on line {last.right.span.line}")
        return trial

    def _not_an_identity(self, link: Link, trial: Trial) -> Trial:
        ledger, problem = self.ledger, trial.problem
        if link.cues & STIPULATING or (not link.is_goal and self._is_built_on(link, trial)):
            return self._supposed(link, trial)
        if problem is not None and is_pinned(ledger, problem) and trial.verdict is Verdict.REFUTED:
            if link.formula.display or not self._is_a_value(link, trial):
                return weigh(ledger, trial)
        if continued := self._continued(link):
            return continued
        if not link.is_goal and self._is_a_value(link, trial):
            return self._supposed(link, trial, "taken as a value" if link.sign in EQUALS else CONDITION)
        if problem is not None and self._looks_like_an_identity(link, trial):
            trial = weigh(ledger, trial, unless_a_slip=_NO_IDENTITY)
        elif trial.verdict is Verdict.REFUTED:
            weighed = weigh(ledger, trial) if problem and is_balanced(ledger, problem) else trial
            trial = weighed if weighed.missing else trial.as_unchecked(_NO_IDENTITY)
            trial.needs_a_sign_of_a_slip = (
                weighed is not trial
                and weighed.verdict.is_wrong
                and problem is not None
                and is_balanced(ledger, problem)
            )
        if not trial.verdict.is_wrong:
            self.taker.condition(link, Role.DOUBTFUL)
        return trial

    def _looks_like_an_identity(self, link: Link, trial: Trial) -> bool:
        """Every name is declared by the text or has a law, and none is on one side only."""
        assert trial.problem is not None
        names = unpinned(self.ledger, trial.problem, trial.problem.claim)
        told = [
            each.sort is Sort.COUNT or any(self.ledger.get(each.key, role) for role in (Role.SHAPE, Role.LAW))
            for each in names
        ]
        is_of_moments = bool(trial.problem.sheet.measures) and any(
            fact.role is Role.LAW for fact in trial.problem.facts
        )
        return (
            link.formula.display
            and (all(told) or is_of_moments)
            and (is_of_moments or is_balanced(self.ledger, trial.problem))
        )

    def _is_a_value(self, link: Link, trial: Trial) -> bool:
        """As in c > 0, σ² = 4, or E(X) = μ for an X without a law."""
        if link.left is None or trial.problem is None:
            return False
        lexicon = self.ledger.lexicon
        names = names_in(self.ledger, link.left, link.ranges)
        is_number = not names and link.sign not in EQUALS and split(link.right) is not None
        if is_number or (split(link.left) and not names.keys() & lexicon.defined):
            others = names_in(self.ledger, link.right, link.ranges).keys()
            return not others & names.keys() and (
                not link.formula.display or link.sign in EQUALS or not others
            )
        if (
            not _is_moment(link.left)
            or link.sign not in EQUALS
            or any(map(_is_moment, tree.walk(link.right)))
        ):
            return False
        under = self.ledger.underlying(names)
        laws = [fact for key in under if (fact := self.ledger.get(key, Role.LAW))]
        is_known = any(
            not isinstance(given, terms.Random) for given, f in trial.problem.givens.items() if f in laws
        )
        return not is_known and (not names.keys() & lexicon.defined or bool(link.cues & _QUOTING))

    def _is_built_on(self, link: Link, trial: Trial) -> bool:
        """Whether the row below is derived from this one, which makes this one a condition."""
        below = link.thread.below
        if below is None or not below.links or len(link.thread.links) > 1:
            return False
        row = below.links[0]
        if (row.left, row.right) == (link.left, link.right) and not below.below:
            return False
        if row.in_arrow:
            return (
                trial.problem is None
                or not is_balanced(self.ledger, trial.problem)
                or self._follows(link, row)
            )
        if trial.problem is None:
            return False
        alone = examine(self.ledger, claims.claim_of(row))
        if alone.holds or alone.problem is None:
            return False
        names = [
            quantities(self.ledger.underlying(each.sheet.symbols).values())
            for each in (trial.problem, alone.problem)
        ]
        is_open = not is_balanced(self.ledger, trial.problem) and not is_balanced(self.ledger, alone.problem)
        is_alike = names[1] <= names[0] and len(names[1]) > 1 and row.formula is link.formula
        return (is_open and is_alike) or self._follows(link, row)

    def _follows(self, link: Link, row: Link) -> bool:
        return examine(self.ledger, claims.implication(self.ledger, "implies", [link], [row])).holds

    def _inner(self, link: Link) -> Trial:
        assert link.previous is not None
        if link.left is not None and self._names_a_new_value(link):
            return self.definition(link, link.right, link.left)
        subject = (
            self.taker.definable(link, link.left, link.right) if link.previous in self.defining else None
        )
        if (
            subject
            and link.left
            and not self._is_tied(link, subject)
            and link.previous.left is link.thread.head
        ):
            return self.definition(link, link.left, link.right)
        trial = self.tried(claims.claim_of(link), link)
        completes = self._completes_a_definition(link)
        if not trial.holds and trial.verdict is not Verdict.ILL_FORMED:
            is_open = trial.problem is None or not is_balanced(self.ledger, trial.problem)
            is_stipulated = link.cues & {Cue.CONDITION, Cue.DEFINITION} and link is link.thread.links[-1]
            is_named = "say" in link.clause.after and link.right is link.clause.chain.sides[-1]
            if (
                link.relation.note == "!"
                or is_named
                or self.sets_to_zero(link)
                or (is_open and is_stipulated)
            ):
                trial = self._supposed(link, trial)
            elif Cue.DENIED in link.cues:
                trial = trial.as_assumed("the author does not claim it")
            else:
                trial = weigh(self.ledger, trial)
                if trial.verdict is Verdict.UNCHECKED:
                    self.taker.condition(link, Role.DOUBTFUL)
        if link.thread.head is not None and (completes or self._advances(link, trial)):
            self.taker.define(link, link.thread.head, link.right)
        return trial

    def sets_to_zero(self, link: Link) -> bool:
        """∂L/∂β = 2X'Xβ - 2X'y = 0, unless the last link was meant as an identity."""
        head = link.thread.head
        signs = (operator_of(part) for part in tree.walk(head) if isinstance(part, tree.Expr)) if head else ()
        is_zero = integer(link.right) == 0 or (
            (name := lone(link.right)) is not None and name.name.text == "0"
        )
        has_sequel = (
            link.thread.below is not None
            and link.thread.below.is_stacked
            and link.thread.below.links[0].in_arrow
        )
        is_slope = any(sign in ("partial", "nabla", "d") for sign in signs) or _is_plain_derivative(head)
        return is_zero and link.sign in EQUALS and (is_slope or has_sequel)

    def _function_defined_by(self, link: Link) -> Subject | None:
        first = link.thread.links[0]
        is_equality = all(
            each.sign in EQUALS for each in link.thread.links[: link.thread.links.index(link) + 1]
        )
        return (
            self.taker.definable(link, link.thread.head, link.right)
            if first in self.defining and is_equality
            else None
        )

    def _completes_a_definition(self, link: Link) -> bool:
        """In RSS(β) = ε'ε = (y - Xβ)'(y - Xβ), only the last side shows the function."""
        subject = self._function_defined_by(link) if link.thread.links[0] in self.defining else None
        if subject is None or subject.symbol.key in self.ledger.lexicon.defined:
            return False
        return not subject.parameters or bool(
            names_in(self.ledger, link.right).keys() & set(subject.parameters)
        )

    def _advances(self, link: Link, trial: Trial) -> bool:
        """A defined function takes the later, proved form that no longer needs an integral or a mean."""
        if trial.verdict is not Verdict.PROVED or link is not link.thread.links[-1]:
            return False
        is_sound = all(self.trials[each].verdict is Verdict.PROVED for each in link.thread.links[1:-1])
        subject = self._function_defined_by(link) if is_sound else None
        return (
            subject is not None
            and subject.symbol.sort is Sort.FUNCTION
            and bool(trial.problem and trial.problem.sheet.measures)
        )


def _is_unknown(link: Link, subject: Subject) -> bool:
    """A solved name becomes a definition, unless it is only a parameter that is still varied, or a size."""
    return subject.symbol.sort is not Sort.COUNT


def _is_literal(node: tree.Expr) -> bool:
    return not any(isinstance(part, tree.Name | tree.Product | tree.Operator) for part in tree.walk(node))


def _is_moment(node: tree.Node | None) -> bool:
    if not isinstance(node, tree.Product):
        return False
    name = lone(node.factors[0])
    is_letter = name is not None and name.name.text in ("E", "V") and isinstance(node.factors[1], tree.Group)
    return is_letter or any(operator_of(factor) in ("E", "Var", "Cov") for factor in node.factors)


def _is_plain_derivative(node: tree.Expr | None) -> bool:
    first = factors_of(node)[0] if node else None
    if isinstance(first, tree.Fraction):
        return all(
            factors_of(part)[0] == tree.Name("d", span=part.span)
            for part in (first.numerator, first.denominator)
        )
    return (
        isinstance(first, tree.Transpose)
        and isinstance(node, tree.Product)
        and isinstance(node.factors[-1], tree.Group)
        and len(node.factors) == 2
        and bool(lone(node.factors[1].items[0]) if isinstance(node.factors[1], tree.Group) else None)
    )


def _has_unknown_functions(claim: terms.Node, givens: dict[terms.Statement, object]) -> bool:
    left, right = (terms.underlying_names(side, terms.definitions(givens)) for side in claim.children[:2])
    return any(isinstance(name, terms.Opaque) and name not in right for name in left)


def internal_error(error: Exception) -> Trial:
    return Trial(Judgement(Verdict.UNCHECKED, f"stepcheck failed on this step ({type(error).__name__})"))
