"""When a counterexample shows the author wrong, and when it may only show a given to be missing."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from itertools import combinations

from stepcheck import terms
from stepcheck.reading.elaborate.symbols import Sort, Symbol
from stepcheck.reading.steps.attempts import under
from stepcheck.reading.steps.environment import Assumption, Environment, Role, quantities
from stepcheck.reading.steps.implied import loose_heights
from stepcheck.reading.steps.instantiation import Problem
from stepcheck.reading.steps.rescues import rescue, sample_means
from stepcheck.reading.steps.sides import is_balanced, is_pinned, one_sided, sides_of, symbols_of, unpinned
from stepcheck.reading.steps.trials import UNSTATED, Trial
from stepcheck.reading.steps.up_to_constants import has_constant
from stepcheck.repair import suggest
from stepcheck.results.document import Suggestion
from stepcheck.results.judgement import Verdict

_MOST_COMPARED = 40
_RESTS_ON_MORE = (terms.Integral, terms.Gradient, terms.Proportional, terms.Iff, terms.Implies)


def weigh(environment: Environment, trial: Trial, *, unless_a_slip: str = "") -> Trial:
    """A refuted trial stays so only if nothing that the author may have meant would save it.

    With `unless_a_slip`, it is unchecked for that reason unless one small edit makes it provable.
    """
    problem = trial.problem
    if trial.verdict is not Verdict.REFUTED or problem is None:
        return trial
    if reason := _unknowns(environment, trial):
        return trial.as_unchecked(reason)
    reason = unless_a_slip
    is_open = not is_pinned(environment, problem)
    if is_open or (trial.claim is not None and trial.claim.is_in_a_case):
        if is_open and (missing := rescue(environment, trial)) and not _is_a_wrong_sign(environment, problem):
            return replace(trial.as_unchecked(UNSTATED), missing=missing)
        if doubtful := _needed_doubtful(environment, trial):
            return trial.as_unchecked(f"it rests on line {doubtful.span.line}, which is not established here")
    if is_open:
        reason = reason or _possibly_unsaid(environment, trial)
    if reason and not is_small_slip(environment, problem):
        return replace(trial.as_unchecked(reason), needs_a_sign_of_a_slip=True)
    return trial


def is_small_slip(environment: Environment, problem: Problem) -> bool:
    return _small_edit(environment, problem) is not None


def _is_a_wrong_sign(environment: Environment, problem: Problem) -> bool:
    """Nobody changes the sign of a term because an unsaid given makes that term zero."""
    edit = _small_edit(environment, problem) if problem.sheet.measures else None
    return edit is not None and edit.kind == "sign"


def _small_edit(environment: Environment, problem: Problem) -> Suggestion | None:
    symbols = (each for each in unpinned(environment, problem, problem.claim) if each.sort is Sort.VARIABLE)
    means = sample_means(problem, {symbol: problem.setting.name(symbol) for symbol in symbols})
    return suggest(problem.claim, [*problem.givens_for_mending, *means], small_only=True)


def _unknowns(environment: Environment, trial: Trial) -> str:
    """What was not understood, and might matter."""
    problem, bearing = trial.problem, trial.bearing
    assert problem is not None and bearing is not None
    reached = environment.underlying(problem.sheet.symbols)
    defining = [
        each.sheet for each in problem.facts if each.role is Role.DEFINITION and each.subject in reached
    ]
    if doubts := [doubt for sheet in (problem.sheet, *defining) for doubt in sheet.doubts]:
        return f"it fails as it was read, but {doubts[0]}"
    if trial.other_reading:
        return f"it fails as it was read, but may hold if {trial.other_reading}"
    if (has_constant(problem) and not problem.is_about_slopes) or _ends_in_a_constant(environment, problem):
        return "it is not said what the constant may depend on"
    if problem.sheet.free_indices and environment.restricted == environment.paragraph:
        return "it fails for some indices, but the condition on its indices is not understood"
    if loose_heights(problem):
        return "it fails as it was read, but nothing says which size its $I$ or $\\mathbf{1}$ has"
    if _has_a_prime_on_scalars(problem):
        return "it fails as it was read, but the prime may be a derivative"
    if bearing.is_cut_short:
        return "it rests on more definitions than are followed"
    if dropped := [fact for fact in problem.dropped if environment.is_fresh(fact)]:
        return f"its shapes do not fit those of line {dropped[0].span.line}"
    own, pinned = quantities(bearing.names.values()), is_pinned(environment, problem)
    for fact in bearing.unread:
        if fact.subject and environment.get(fact.subject, Role.LAW) and not problem.sheet.measures:
            continue
        is_about_it = fact.subject in own if fact.subject else environment.is_within(fact, own)
        may_explain = not pinned and environment.is_fresh(fact) and not is_balanced(environment, problem)
        if may_explain or (is_about_it and (environment.is_fresh(fact) or (fact.subject and not pinned))):
            return f"it fails under what was understood, but line {fact.span.line} was not"
    return ""


def _ends_in_a_constant(environment: Environment, problem: Problem) -> bool:
    """An undeclared "+ C" on the right, which may take up other constants from line to line."""
    right = getattr(problem.claim, "right", None)
    is_free = "C" not in environment.lexicon.declared and "C" not in environment.lexicon.defined
    return is_free and isinstance(right, terms.Add) and right.terms[-1] == terms.Var("C")


def _has_a_prime_on_scalars(problem: Problem) -> bool:
    parts = [part for part in terms.walk(problem.claim) if isinstance(part, terms.Term)]
    return any(isinstance(part, terms.Transpose) for part in parts) and all(part.is_scalar for part in parts)


def _needed_doubtful(environment: Environment, trial: Trial) -> Assumption | None:
    problem, bearing = trial.problem, trial.bearing
    assert problem is not None and bearing is not None and trial.claim is not None
    for facts in [*([fact] for fact in bearing.doubtful), *[bearing.doubtful] * (len(bearing.doubtful) > 1)]:
        attempt = partial(
            under, environment, trial.claim, problem.sheet, bearing, bearing.widened(problem.facts, facts)
        )
        is_near = environment.is_within(facts[0], quantities(bearing.names.values())) and len(facts) == 1
        is_near &= bool(problem.sheet.measures or not facts[0].sheet.measures)
        verdict = attempt(quick=True).verdict
        if verdict is Verdict.UNCHECKED and not is_near:
            verdict = attempt().verdict
        if verdict in (Verdict.PROVED, Verdict.SUPPORTED) or (verdict is Verdict.UNCHECKED and is_near):
            return facts[0]
    return None


def _possibly_unsaid(environment: Environment, trial: Trial) -> str:
    """Why a fact from elsewhere may be in use."""
    problem = trial.problem
    assert problem is not None and trial.claim is not None
    if odd := one_sided(environment, problem):
        return f"${odd[0].shown}$ is on one side only, and nothing says what it stands for"
    if any(label not in environment.labelled for label in trial.claim.cites):
        return "it cites an equation that is not understood here"
    defined = terms.definitions(problem.givens)
    for pair in sides_of(problem.claim):
        left, right = (set(terms.free_names(side)) for side in pair)
        for symbol in symbols_of(problem, (left ^ right) & defined.keys()):
            if (fact := environment.get(symbol.key, Role.DEFINITION)) and not environment.is_fresh(fact):
                return f"${symbol.shown}$ may have another meaning than on line {fact.span.line}"
    parts = list(terms.walk(problem.claim))
    if problem.sheet.measures or any(isinstance(part, _RESTS_ON_MORE) for part in parts):
        return "it fails under the givens that were found, and may rest on others"
    if any(isinstance(part, terms.Relation) and part.operator != "=" for part in parts):
        return "it fails under the givens that were found, and may rest on others"
    for one, other in combinations(unpinned(environment, problem, problem.claim)[:_MOST_COMPARED], 2):
        if _are_kin(one, other):
            return f"nothing says how ${one.shown}$ and ${other.shown}$ are related"
    return ""


def _are_kin(one: Symbol, other: Symbol) -> bool:
    """As x_i and X, or β and its estimate. A bar is not counted: it has been tried as the mean."""
    has_family = Sort.FAMILY in (one.sort, other.sort)
    if one.letter.lower() != other.letter.lower() or one.name.outline == other.name.outline:
        return False
    is_mean = has_family and "bar" in one.name.name.accents + other.name.name.accents
    return not is_mean and (has_family or one.letter == other.letter)
