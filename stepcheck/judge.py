"""The one way from a claim to a verdict: shapes, then proof and, independently, evidence."""

from collections.abc import Sequence
from enum import Enum, auto

from stepcheck import evidence, proof
from stepcheck import terms as t
from stepcheck.cache import remembered
from stepcheck.results.judgement import Judgement, Verdict


class JudgesDisagree(Exception):
    """A claim has both a proof and a counterexample: a fault in stepcheck, and never a verdict."""


_UNLIKELY_WORK = 1500
"""For a bound or an implication that no trial has borne out. Few have a proof, and it is short."""


class Effort(Enum):
    GLANCE = auto()
    """A few trials and a quick proof. Only `proved` is final: `refuted` comes without its counterexample."""
    TRUTH = auto()
    """Every trial, but no long search for a proof of what holds on numbers."""
    FULL = auto()


def judge(claim: t.Statement, givens: Sequence[t.Statement] = (), effort: Effort = Effort.FULL) -> Judgement:
    claim, givens = t.with_assumptions(claim, givens)
    used = tuple(t.relevant(claim, t.conjuncts(givens)))
    if fault := _fault_in_definitions(used):
        return Judgement(Verdict.UNCHECKED, fault, used=used)
    claim, facts = _with_sizes_fixed(claim, used)
    if claim.misfit:
        return Judgement(Verdict.ILL_FORMED, claim.misfit.problem, misfit=claim.misfit, used=used)
    for fact in facts:
        if fact.misfit:
            why = f"the given ${fact}$ is ill-formed: {fact.misfit.problem}"
            return Judgement(Verdict.UNCHECKED, why, used=used)
    try:
        if effort is Effort.GLANCE:
            return _glance(claim, tuple(facts), used)
        return _weigh(claim, tuple(facts), used, effort is Effort.FULL)
    except RecursionError:
        return Judgement(Verdict.UNCHECKED, "it is nested too deeply", used=used)


@remembered
def _glance(claim: t.Statement, facts: Sequence[t.Statement], used: tuple[t.Statement, ...]) -> Judgement:
    found = evidence.glance(claim, facts)
    if found is None:
        return Judgement(Verdict.REFUTED, used=used)
    is_unlikely = not found.trials and getattr(claim, "operator", "") != "="
    attempt = proof.prove(claim, facts, _UNLIKELY_WORK if is_unlikely else proof.WORK, thorough=False)
    if isinstance(attempt, proof.NoProof):
        return Judgement(Verdict.UNCHECKED, f"{attempt.why}; {found.why}", used=used, trials=found.trials)
    return _verdict(claim, attempt, found if found.witnessed else evidence.search(claim, facts, False), used)


@remembered
def _weigh(
    claim: t.Statement, facts: Sequence[t.Statement], used: tuple[t.Statement, ...], wants_proof: bool
) -> Judgement:
    attempt = proof.prove(claim, facts, thorough=False)
    found = evidence.search(claim, facts, thorough=isinstance(attempt, proof.NoProof))
    if (
        isinstance(attempt, proof.NoProof)
        and found.counterexample is None
        and (wants_proof or not found.trials)
    ):
        # A claim that has not held on numbers is seldom true, and gets less of the search.
        is_likely = found.trials or (found.witnessed and is_a_ratio_law(claim))
        attempt = proof.prove(claim, facts, proof.WORK if is_likely else proof.WORK // 4)
    return _verdict(claim, attempt, found, used)


def is_a_ratio_law(claim: t.Statement) -> bool:
    """No trial can support a claim of a t or an F law, and its proof is long."""
    return isinstance(claim, t.Distributed) and isinstance(claim.law, t.StudentT | t.FisherF)


def _verdict(
    claim: t.Statement,
    attempt: proof.Proof | proof.NoProof,
    found: evidence.Evidence,
    used: tuple[t.Statement, ...],
) -> Judgement:
    if isinstance(attempt, proof.Proof):
        if found.counterexample is not None:
            raise JudgesDisagree(f"{claim} has a proof, and the counterexample {found.counterexample}")
        if not found.witnessed:
            return Judgement(Verdict.UNCHECKED, found.why, used=used)
        return Judgement(
            Verdict.PROVED,
            used=used,
            side_conditions=attempt.presumed,
            trials=found.trials,
            rules=attempt.rules,
            axioms=attempt.axioms,
        )
    if found.counterexample is not None:
        return Judgement(Verdict.REFUTED, counterexample=found.counterexample, used=used)
    if found.trials:
        why = f"{attempt.why}; {found.why}"
        return Judgement(Verdict.SUPPORTED, why, used=used, trials=found.trials)
    return Judgement(Verdict.UNCHECKED, f"{attempt.why}; {found.why}", used=used)


def _fault_in_definitions(givens: Sequence[t.Statement]) -> str | None:
    defined = t.definitions(givens)
    for given in givens:
        if not isinstance(given, t.Define):
            continue
        if defined[given.name] != given:
            return f"${given.subject}$ has two definitions"
        if given.name in t.underlying_names(given.value, defined):
            return f"the definition of ${given.subject}$ is circular"
    return None


def _with_sizes_fixed(
    claim: t.Statement, givens: Sequence[t.Statement]
) -> tuple[t.Statement, list[t.Statement]]:
    """Put in what a given such as p = 2 or N := N1 + N2 says of a size, in shapes too."""
    for given in givens:
        match given:
            case t.Define(t.Count() as letter, value) | t.Relation(t.Count() as letter, "=", value):
                try:
                    t.as_dim(value)
                except TypeError:
                    continue
                if letter not in t.free_names(value):
                    # Its value is still a positive integer, which n := N - 2 does not show.
                    rest = [*(other for other in givens if other is not given), value >= 1]
                    fixed = [t.substitute(statement, {letter: value}) for statement in (claim, *rest)]
                    return _with_sizes_fixed(fixed[0], fixed[1:])
    return claim, list(givens)
