"""The equation that opens a chain: an identity, a definition, a condition, or a mistake."""

from __future__ import annotations

from dataclasses import replace

from stepcheck import terms
from stepcheck.reading.elaborate.elaboration import Subject
from stepcheck.reading.elaborate.names import factors_of, operator_of, split
from stepcheck.reading.elaborate.symbols import Sort
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.prose.context import Cue
from stepcheck.reading.steps import claims, patterns, stacks
from stepcheck.reading.steps.environment import Environment, Role, quantities
from stepcheck.reading.steps.instantiation import Problem
from stepcheck.reading.steps.laws import decide_law
from stepcheck.reading.steps.links import EQUALS, QUOTING, STIPULATING, Link
from stepcheck.reading.steps.readings import examine
from stepcheck.reading.steps.sides import is_balanced, is_pinned, unpinned
from stepcheck.reading.steps.state import CITED, CONDITION, DENIED, NO_IDENTITY, State
from stepcheck.reading.steps.statements import names_in
from stepcheck.reading.steps.suspicion import weigh
from stepcheck.reading.steps.trials import Trial
from stepcheck.results.judgement import Verdict


def decide_opening(state: State, link: Link) -> Trial:
    if link.sign == r"\sim":
        return decide_law(state, link)
    if link.sign == ":=" and patterns.is_update(link):
        return _update(state, link)
    subject = state.taker.definable(link, link.left, link.right) if link.sign != "=:" else None
    if link.left is not None and subject and not state.is_tied(link, subject):
        return state.define(link, link.left, link.right)
    if subject is None and link.left is not None and state.names_a_new_value(link):
        return state.define(link, link.right, link.left)
    if link.left is not None and subject and _is_in_new_terms(state, link, subject):
        return _in_new_terms(state, link, subject)
    is_supposed = _is_redefined(state, link, subject) if subject else _is_stipulated(link)
    is_supposed &= Cue.CITED not in link.cues
    trial = state.tried(replace(claims.claim_of(link), is_supposed=is_supposed), link)
    if Cue.CITED in link.cues and not trial.holds and subject is None:
        return _cited(state, link, trial)
    if trial.verdict is not Verdict.PROVED and (drawn := stacks.from_above(state, link, trial)):
        trial = drawn
    elif not trial.holds and (trial.verdict is not Verdict.ILL_FORMED or _is_redefined(state, link, subject)):
        if Cue.DENIED in link.cues:
            return trial.as_assumed(DENIED)
        return _for_a_name(state, link, subject, trial) if subject else _not_an_identity(state, link, trial)
    state.keep(link, trial)
    return state.doubt(link, trial)


def _is_stipulated(link: Link) -> bool:
    return bool(link.cues & STIPULATING) and not patterns.is_worked_out(link)


def _is_in_new_terms(state: State, link: Link, subject: Subject) -> bool:
    """A second equation for a name that the text defined, in none but names that have not been met."""
    environment = state.environment
    old = environment.get(subject.symbol.key, Role.DEFINITION)
    names = quantities(names_in(environment, link.right, link.ranges).values())
    met = (
        state.seen,
        environment.lexicon.declared,
        environment.lexicon.defined,
        old.sheet.symbols if old else (),
    )
    return (
        old is not None
        and not old.is_explicit
        and bool(names)
        and not any(k in each for k in names for each in met)
    )


def _in_new_terms(state: State, link: Link, subject: Subject) -> Trial:
    assert link.left is not None
    if link.cues & QUOTING or _is_redefined(state, link, subject):
        return state.define(link, link.left, link.right)
    trial = examine(state.environment, claims.claim_of(link), shapes_only=True)
    return state.doubt(link, trial.as_unchecked("nothing says what the names on its right stand for"))


def _update(state: State, link: Link) -> Trial:
    shapes = examine(state.environment, claims.claim_of(link), shapes_only=True)
    return shapes if shapes.verdict is Verdict.ILL_FORMED else shapes.as_assumed("an update")


def _cited(state: State, link: Link, trial: Trial) -> Trial:
    local, problem = state.local(claims.claim_of(link)), trial.problem
    if local.verdict is Verdict.PROVED:
        return local
    if problem is None or trial.verdict is Verdict.ILL_FORMED:
        trial, is_about_ours = trial if _is_a_false_reason(state, link, trial, local) else local, False
    else:
        names = quantities(problem.sheet.symbols.values())
        is_about_ours = bool(names & state.seen) and not is_balanced(state.environment, problem)
    if _is_a_false_reason(state, link, trial, local):
        return trial
    return state.suppose(link, trial, CITED) if is_about_ours else state.doubt(link, trial.as_assumed(CITED))


def _is_a_false_reason(state: State, link: Link, trial: Trial, local: Trial) -> bool:
    """A reason beside a step is in that step's letters, and is wrong if the givens pin them down."""
    is_beside = link.clause.bracketed or bool(link.clause.lead or link.clause.before)
    if not (is_beside and trial.verdict.is_wrong and local.verdict.is_wrong):
        return False
    return trial.problem is not None and is_pinned(state.environment, trial.problem)


def _is_redefined(state: State, link: Link, subject: Subject | None) -> bool:
    old = state.environment.get(subject.symbol.key, Role.DEFINITION) if subject else None
    if old is None or old.is_explicit:
        return False
    is_assignment = not old.sheet.symbols.keys() - {old.subject} and patterns.is_literal(link.right)
    is_assignment &= not link.thread.is_stacked
    return not state.environment.is_fresh(old) or bool(link.cues & STIPULATING) or is_assignment


def _for_a_name(state: State, link: Link, subject: Subject, trial: Trial) -> Trial:
    """An equation with a lone name on its left that does not follow from what is in force."""
    assert link.left is not None
    environment = state.environment
    if not state.taker.has_value(subject.symbol):
        is_derived = Cue.CONSEQUENCE in link.cues and not link.cues & STIPULATING
        if is_derived and trial.bearing and (trial.bearing.near or trial.bearing.far):
            weighed = weigh(environment, trial, unless_a_slip=NO_IDENTITY)
            if weighed.verdict.is_wrong:
                return weighed
        return state.define(link, link.left, link.right)
    if _is_redefined(state, link, subject):
        return state.define(link, link.left, link.right)
    if Cue.CONDITION in link.cues:
        return state.suppose(link, trial)
    if (continued := stacks.continued(state, link)) and continued.holds:
        return continued
    trial = weigh(environment, trial)
    may_be_another = Cue.NEW_SUBJECT in link.cues and Cue.CONSEQUENCE not in link.cues
    if (
        trial.verdict.is_wrong
        and may_be_another
        and trial.problem
        and not is_pinned(environment, trial.problem)
    ):
        trial = trial.as_unchecked("it differs from this name's earlier value, and may be another case")
    if trial.verdict.is_wrong:
        return trial
    if continued:
        return continued
    old = environment.get(subject.symbol.key, Role.DEFINITION)
    is_open = old is not None and not old.is_explicit and not link.is_goal and not trial.missing
    if is_open and (link.cues & QUOTING or (trial.problem and _replaces_an_unknown(trial.problem))):
        return state.define(link, link.left, link.right, "taken as the value of this name")
    return state.doubt(link, trial)


def _replaces_an_unknown(problem: Problem) -> bool:
    defined = terms.definitions(problem.givens)
    left, right = (terms.underlying_names(side, defined) for side in problem.claim.children[:2])
    return any(isinstance(name, terms.Opaque) and name not in right for name in left)


def _not_an_identity(state: State, link: Link, trial: Trial) -> Trial:
    environment, problem = state.environment, trial.problem
    is_worked_out = patterns.is_worked_out(link)
    if _is_stipulated(link):
        return state.suppose(link, trial)
    if (
        not link.is_goal
        and not is_worked_out
        and (_is_stationary(environment, link) or stacks.is_built_on(state, link, trial))
    ):
        return state.suppose(link, trial)
    is_value = not link.is_goal and _is_a_value(environment, link, trial)
    is_settled = problem is not None and is_pinned(environment, problem) and trial.verdict is Verdict.REFUTED
    if is_settled and (link.formula.display or not is_value):
        return state.doubt(link, weigh(environment, trial))
    if continued := stacks.continued(state, link):
        return continued
    if is_value:
        return state.suppose(link, trial, "taken as a value" if link.sign in EQUALS else CONDITION)
    if patterns.is_update(link):
        return trial.as_assumed("an update")
    if problem is not None and (is_worked_out or looks_like_an_identity(environment, link, problem)):
        trial = weigh(environment, trial, unless_a_slip=NO_IDENTITY)
    elif problem is not None and trial.verdict is Verdict.REFUTED:
        has_a_bar = any(
            "bar" in each.name.name.accents for each in unpinned(environment, problem, problem.claim)
        )
        is_close = is_balanced(environment, problem)
        weighed = weigh(environment, trial) if is_close or has_a_bar else trial.as_unchecked(NO_IDENTITY)
        trial = weighed if weighed.missing else trial.as_unchecked(NO_IDENTITY)
        trial.needs_a_sign_of_a_slip = is_close and weighed.verdict.is_wrong
    return state.doubt(link, trial)


def _is_stationary(environment: Environment, link: Link) -> bool:
    """∂Q/∂b = 0, for a Q that the text names."""
    if link.left is None or not patterns.sets_to_zero(link) or not patterns.is_derivative(link.left):
        return False
    names = names_in(environment, link.left).values()
    return any(
        each.key not in environment.lexicon.declared and each.sort in (Sort.VARIABLE, Sort.FUNCTION)
        for each in names
    )


def looks_like_an_identity(environment: Environment, link: Link, problem: Problem) -> bool:
    """The text declares its names or defines its left side, and no name is on one side only."""
    told = [
        each.sort is Sort.COUNT or any(environment.get(each.key, role) for role in (Role.SHAPE, Role.LAW))
        for each in unpinned(environment, problem, problem.claim)
    ]
    is_of_moments = bool(problem.sheet.measures) and any(fact.role is Role.LAW for fact in problem.facts)
    left = names_in(environment, link.left, link.ranges) if link.left else {}
    is_explained = all(told) or bool(left.keys() & environment.lexicon.defined)
    return link.formula.display and (is_of_moments or (is_explained and is_balanced(environment, problem)))


def _is_a_value(environment: Environment, link: Link, trial: Trial) -> bool:
    """As in c > 0, σ² = 4, or E(X) = μ for an X without a law."""
    if link.left is None or trial.problem is None:
        return False
    lexicon = environment.lexicon
    names = names_in(environment, link.left, link.ranges)
    is_number = not names and link.sign not in EQUALS and split(link.right) is not None
    if is_number or (split(link.left) and not names.keys() & lexicon.defined):
        others = names_in(environment, link.right, link.ranges).keys()
        return not others & names.keys() and (not link.formula.display or link.sign in EQUALS or not others)
    first, *rest = factors_of(link.left)
    if operator_of(first) == "log" and len(rest) == 2 and link.sign in EQUALS:
        # log p(w | t) = …, for a function of which nothing else is known
        return any(each.sort is Sort.FUNCTION and key not in lexicon.defined for key, each in names.items())
    is_of_moments = any(map(patterns.is_moment, tree.walk(link.right)))
    if not patterns.is_moment(link.left) or link.sign not in EQUALS or is_of_moments:
        return False
    laws = [fact for key in environment.underlying(names) if (fact := environment.get(key, Role.LAW))]
    stated = (given for given, fact in trial.problem.givens.items() if fact in laws)
    is_known = any(not isinstance(given, terms.Random) for given in stated)
    is_news = (
        not quantities(names_in(environment, link.right, link.ranges).values())
        <= environment.underlying(names).keys()
    )
    return not is_known and (not names.keys() & lexicon.defined or bool(link.cues & QUOTING) or is_news)
