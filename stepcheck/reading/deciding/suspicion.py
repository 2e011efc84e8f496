"""When a counterexample shows the author wrong, and when it may only show a given to be missing."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from itertools import combinations

from stepcheck import terms
from stepcheck.reading.deciding.rescues import rescue, sample_means
from stepcheck.reading.logic.attempts import under
from stepcheck.reading.logic.facts import Fact, Ledger, Role, quantities
from stepcheck.reading.logic.implied import loose_heights
from stepcheck.reading.logic.leeway import has_constant
from stepcheck.reading.logic.posing import Problem
from stepcheck.reading.logic.sides import is_balanced, is_pinned, one_sided, sides_of, symbols_of, unpinned
from stepcheck.reading.logic.trials import UNSTATED, Trial
from stepcheck.reading.meaning.lexicon import Sort, Symbol
from stepcheck.repair import suggest
from stepcheck.results.document import Suggestion
from stepcheck.results.judgement import Verdict

_MOST_COMPARED = 40
_RESTS_ON_MORE = (terms.Integral, terms.Gradient, terms.Proportional, terms.Iff, terms.Implies)


def weigh(ledger: Ledger, trial: Trial, *, unless_a_slip: str = "") -> Trial:
    """A refuted trial stays so only if nothing that the author may have meant would save it.

    With `unless_a_slip`, it is unchecked for that reason unless one small edit makes it provable.
    """
    problem = trial.problem
    if trial.verdict is not Verdict.REFUTED or problem is None:
        return trial
    if reason := _unknowns(ledger, trial):
        return trial.as_unchecked(reason)
    reason = unless_a_slip
    is_open = not is_pinned(ledger, problem)
    if is_open or (trial.claim is not None and trial.claim.is_in_a_case):
        if is_open and (missing := rescue(ledger, trial)) and not _is_a_wrong_sign(ledger, problem):
            return replace(trial.as_unchecked(UNSTATED), missing=missing)
        if doubtful := _needed_doubtful(ledger, trial):
            return trial.as_unchecked(f"it rests on line {doubtful.span.line}, which is not established here")
    if is_open:
        reason = reason or _possibly_unsaid(ledger, trial)
    if reason and not is_small_slip(ledger, problem):
        return replace(trial.as_unchecked(reason), needs_a_sign_of_a_slip=True)
    return trial


def is_small_slip(ledger: Ledger, problem: Problem) -> bool:
    return _small_edit(ledger, problem) is not None


def _is_a_wrong_sign(ledger: Ledger, problem: Problem) -> bool:
    """Nobody changes the sign of a term because an unsaid given makes that term zero."""
    edit = _small_edit(ledger, problem) if problem.sheet.measures else None
    return edit is not None and edit.kind == "sign"


def _small_edit(ledger: Ledger, problem: Problem) -> Suggestion | None:
    symbols = (each for each in unpinned(ledger, problem, problem.claim) if each.sort is Sort.VARIABLE)
    means = sample_means(problem, {symbol: problem.setting.name(symbol) for symbol in symbols})
    return suggest(problem.claim, [*problem.givens_for_mending, *means], small_only=True)


def _unknowns(ledger: Ledger, trial: Trial) -> str:
    """What was not understood, and might matter."""
    problem, bearing = trial.problem, trial.bearing
    assert problem is not None and bearing is not None
    reached = ledger.underlying(problem.sheet.symbols)
    defining = [
        each.sheet for each in problem.facts if each.role is Role.DEFINITION and each.subject in reached
    ]
    if doubts := [doubt for sheet in (problem.sheet, *defining) for doubt in sheet.doubts]:
        return f"it fails as it was read, but {doubts[0]}"
    if trial.other_reading:
        return f"it fails as it was read, but may hold if {trial.other_reading}"
    if (has_constant(problem) and not problem.is_about_slopes) or _ends_in_a_constant(ledger, problem):
        return "it is not said what the constant may depend on"
    if problem.sheet.free_indices and ledger.restricted == ledger.paragraph:
        return "it fails for some indices, but the condition on its indices is not understood"
    if loose_heights(problem):
        return "it fails as it was read, but nothing says which size its $I$ or $\\mathbf{1}$ has"
    if _has_a_prime_on_scalars(problem):
        return "it fails as it was read, but the prime may be a derivative"
    if bearing.is_cut_short:
        return "it rests on more definitions than are followed"
    if dropped := [fact for fact in problem.dropped if ledger.is_fresh(fact)]:
        return f"its shapes do not fit those of line {dropped[0].span.line}"
    own, pinned = quantities(bearing.names.values()), is_pinned(ledger, problem)
    for fact in bearing.unread:
        if fact.subject and ledger.get(fact.subject, Role.LAW) and not problem.sheet.measures:
            continue
        is_about_it = fact.subject in own if fact.subject else ledger.is_within(fact, own)
        may_explain = not pinned and ledger.is_fresh(fact) and not is_balanced(ledger, problem)
        if may_explain or (is_about_it and (ledger.is_fresh(fact) or (fact.subject and not pinned))):
            return f"it fails under what was understood, but line {fact.span.line} was not"
    return ""


def _ends_in_a_constant(ledger: Ledger, problem: Problem) -> bool:
    """An undeclared "+ C" on the right, which may take up other constants from line to line."""
    right = getattr(problem.claim, "right", None)
    is_free = "C" not in ledger.lexicon.declared and "C" not in ledger.lexicon.defined
    return is_free and isinstance(right, terms.Add) and right.terms[-1] == terms.Var("C")


def _has_a_prime_on_scalars(problem: Problem) -> bool:
    parts = [part for part in terms.walk(problem.claim) if isinstance(part, terms.Term)]
    return any(isinstance(part, terms.Transpose) for part in parts) and all(part.is_scalar for part in parts)


def _needed_doubtful(ledger: Ledger, trial: Trial) -> Fact | None:
    problem, bearing = trial.problem, trial.bearing
    assert problem is not None and bearing is not None and trial.claim is not None
    for facts in [*([fact] for fact in bearing.doubtful), *[bearing.doubtful] * (len(bearing.doubtful) > 1)]:
        attempt = partial(
            under, ledger, trial.claim, problem.sheet, bearing, bearing.widened(problem.facts, facts)
        )
        is_near = ledger.is_within(facts[0], quantities(bearing.names.values())) and len(facts) == 1
        is_near &= bool(problem.sheet.measures or not facts[0].sheet.measures)
        verdict = attempt(quick=True).verdict
        if verdict is Verdict.UNCHECKED and not is_near:
            verdict = attempt().verdict
        if verdict in (Verdict.PROVED, Verdict.SUPPORTED) or (verdict is Verdict.UNCHECKED and is_near):
            return facts[0]
    return None


def _possibly_unsaid(ledger: Ledger, trial: Trial) -> str:
    """Why a fact from elsewhere may be in use."""
    problem = trial.problem
    assert problem is not None and trial.claim is not None
    if odd := one_sided(ledger, problem):
        return f"${odd[0].shown}$ is on one side only, and nothing says what it stands for"
    if any(label not in ledger.labelled for label in trial.claim.cites):
        return "it cites an equation that is not understood here"
    defined = terms.definitions(problem.givens)
    for pair in sides_of(problem.claim):
        left, right = (set(terms.free_names(side)) for side in pair)
        for symbol in symbols_of(problem, (left ^ right) & defined.keys()):
            if (fact := ledger.get(symbol.key, Role.DEFINITION)) and not ledger.is_fresh(fact):
                return f"${symbol.shown}$ may have another meaning than on line {fact.span.line}"
    parts = list(terms.walk(problem.claim))
    if problem.sheet.measures or any(isinstance(part, _RESTS_ON_MORE) for part in parts):
        return "it fails under the givens that were found, and may rest on others"
    if any(isinstance(part, terms.Relation) and part.operator != "=" for part in parts):
        return "it fails under the givens that were found, and may rest on others"
    for one, other in combinations(unpinned(ledger, problem, problem.claim)[:_MOST_COMPARED], 2):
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
