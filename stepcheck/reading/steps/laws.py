"""A statement such as X ~ N(μ, Σ): supposed of a name that has no law yet, and otherwise a claim."""

from __future__ import annotations

from stepcheck.reading.elaborate.names import split
from stepcheck.reading.elaborate.symbols import Sort
from stepcheck.reading.latex.syntax import tree
from stepcheck.reading.latex.syntax.ranges import listed
from stepcheck.reading.prose.context import Cue
from stepcheck.reading.steps import claims
from stepcheck.reading.steps.environment import Assumption, Role
from stepcheck.reading.steps.links import QUOTING, STIPULATING, Link
from stepcheck.reading.steps.readings import examine
from stepcheck.reading.steps.state import State
from stepcheck.reading.steps.suspicion import weigh
from stepcheck.reading.steps.trials import Trial
from stepcheck.results.judgement import Verdict

_SUPPOSED = "a law that is supposed"


def decide_law(state: State, link: Link) -> Trial:
    subjects = listed(link.left) if link.left else ()
    if is_conditional(link):
        return Trial.assumed("a conditional law, which is recorded and not used")
    known = _laws_and_values(state, link)
    if subjects and not known and all(_is_a_name(state, link, node) for node in subjects):
        trial = examine(state.environment, claims.claim_of(link), shapes_only=True)
    else:
        trial = state.tried(claims.claim_of(link), link)
        is_stipulated = bool(link.cues & STIPULATING) or link.relation.note in ("iid", "ind")
        is_quoted = bool(link.cues & QUOTING) and trial.verdict is not Verdict.REFUTED
        if trial.holds or not (is_stipulated or is_quoted or _may_be_joint(link, trial)):
            return state.doubt(link, weigh(state.environment, trial))
    if _may_be_joint(link, trial):
        return Trial.assumed(_SUPPOSED)
    if trial.verdict is Verdict.ILL_FORMED and Cue.CITED not in link.cues:
        return trial
    if any(fact.role is Role.DEFINITION for fact in known):
        return state.doubt(link, trial.as_assumed(_SUPPOSED))
    if subjects:
        for fact in state.taker.put(link, state.taker.laws(link)):
            fact.is_provisional = link.is_goal
    return trial.as_assumed(_SUPPOSED)


def is_conditional(link: Link) -> bool:
    return link.sign == r"\sim" and isinstance(link.left, tree.Group) and "|" in link.left.separators


def _is_a_name(state: State, link: Link, node: tree.Expr) -> bool:
    return isinstance(node, tree.Symbol) or bool(split(node) and state.taker.subject(link, node))


def _may_be_joint(link: Link, trial: Trial) -> bool:
    """X_1, X_2 ~ N(μ, Σ) may give the law of the two together."""
    return link.left is not None and len(listed(link.left)) > 1 and trial.verdict is Verdict.ILL_FORMED


def _laws_and_values(state: State, link: Link) -> list[Assumption]:
    """What already settles the law of the subjects, or of the vector that they are entries of."""
    if link.left is None:
        return []
    subjects = (state.taker.subject(link, node) for node in listed(link.left))
    symbols = [subject.symbol for subject in subjects if subject]
    keys = [symbol.key for symbol in symbols] + [each.stem for each in symbols if each.sort is Sort.FAMILY]
    facts = (state.environment.get(key, role) for key in keys for role in (Role.LAW, Role.DEFINITION))
    return [fact for fact in facts if fact and state.environment.is_fresh(fact) and not fact.is_provisional]
