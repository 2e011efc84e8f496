"""Putting a claim to the judge under each of its readings, and with more facts if few do not suffice."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import combinations, islice

from stepcheck.reading.logic import randomness
from stepcheck.reading.logic.bearing import Bearing
from stepcheck.reading.logic.facts import Fact, Ledger, Role
from stepcheck.reading.logic.implied import (
    heights,
    is_about_a_function,
    namings,
    random_scalars,
    undeclared_domain,
)
from stepcheck.reading.logic.judging import glanced, verdict_on
from stepcheck.reading.logic.misreading import hidden_dependence, may_be_entrywise, shrunk_to_a_scalar
from stepcheck.reading.logic.posing import Naming, NoUsualShapes, Problem, as_scalars, pose
from stepcheck.reading.logic.sides import is_balanced, is_pinned
from stepcheck.reading.meaning.inference import Rule, pair_of
from stepcheck.reading.meaning.sheet import Alternative, NotRead, Sheet, Strength
from stepcheck.reading.meaning.sketching import Write, sketch
from stepcheck.reading.syntax import tree
from stepcheck.results.judgement import Judgement, Verdict
from stepcheck.span import Span

MAX_READINGS = 8
UNSTATED = "it holds only under a given that is not stated"


@dataclass(frozen=True)
class Claim:
    write: Write
    sides: Sequence[tree.Expr]
    ranges: Sequence[tree.Range] = ()
    cites: Sequence[str] = ()
    head: tree.Expr | None = None  # of its chain: the f(x) that says what varies
    uses_provisional: bool = False
    uses_conditions: bool = True
    without_run: object = None
    supposed: Sequence[Fact] = ()  # in force for this claim alone
    is_equation: bool = False
    is_in_a_case: bool = False  # as after "under the null hypothesis"
    is_supposed: bool = False  # it is proved or else assumed, so a short search will do
    is_local: bool = False  # its letters are its own


@dataclass
class Trial:
    judgement: Judgement
    claim: Claim | None = None
    problem: Problem | None = None
    bearing: Bearing | None = None
    chosen: Collection[Hashable] = ()
    notes: list[str] = field(default_factory=list)
    missing: tuple[str, ...] = ()
    guilty: Span | None = None
    is_unfit: bool = False  # it was read, but no usual shapes fit
    other_reading: str = ""  # one under which it may hold
    needs_a_sign_of_a_slip: bool = False
    echoes: Span | None = None

    @staticmethod
    def assumed(why: str) -> Trial:
        return Trial(Judgement(Verdict.ASSUMED, why))

    @property
    def verdict(self) -> Verdict:
        return self.judgement.verdict

    @property
    def holds(self) -> bool:
        return self.verdict in (Verdict.PROVED, Verdict.SUPPORTED)

    def as_unchecked(self, why: str) -> Trial:
        """The counterexample stays, to be shown."""
        return replace(
            self, judgement=replace(self.judgement, verdict=Verdict.UNCHECKED, why=why, misfit=None)
        )

    def as_assumed(self, why: str) -> Trial:
        return Trial(Judgement(Verdict.ASSUMED, why), self.claim, self.problem)


def not_read(error: NotRead, claim: Claim | None = None) -> Trial:
    judgement = Judgement(Verdict.UNCHECKED, error.reason)
    return Trial(judgement, claim, guilty=error.span, is_unfit=isinstance(error, NoUsualShapes))


def examine(ledger: Ledger, claim: Claim, *, shapes_only: bool = False) -> Trial:
    """The verdict under the usual reading, unless another one holds. Accusing is for `suspicion` to allow."""
    try:
        sheet = _sketched(ledger, claim, ())
    except NotRead as error:
        return not_read(error, claim)
    usual = _attempt(ledger, claim, sheet, shapes_only, claim.is_supposed)
    fits = usual.verdict is not Verdict.ILL_FORMED and not usual.is_unfit
    if usual.holds or (shapes_only and fits):
        usual.notes += [each.usual for each in sheet.alternatives.values() if _is_worth_telling(each)]
        return usual
    quick = fits and (usual.verdict is not Verdict.REFUTED or claim.is_supposed)
    for chosen in _other_readings(sheet, fits):
        if quick and (len(chosen) > 1 or chosen[0].strength is not Strength.COMMON):
            continue
        keys = {each.key for each in chosen}
        try:
            other = _attempt(ledger, claim, _sketched(ledger, claim, keys), shapes_only, quick)
        except NotRead:
            continue
        if other.verdict is Verdict.ILL_FORMED or other.problem is None or other.is_unfit:
            continue
        reading = ", and ".join(dict.fromkeys(each.other for each in chosen))
        strength = max((each.strength for each in chosen), key=lambda each: each.value)
        is_the_only_fit = usual.is_unfit or (not fits and strength is Strength.COMMON and not chosen[0].usual)
        if strength is Strength.LOOSE:
            if other.holds or shapes_only:
                usual.notes.append(f"loose notation: it {'fits' if shapes_only else 'holds'} if {reading}")
                break
        elif is_the_only_fit or (strength is Strength.COMMON and (other.holds or shapes_only)):
            return replace(other, chosen=keys, notes=[reading, *other.notes])
        elif other.holds:
            return usual.as_unchecked(f"it holds only if {reading}")
        elif other.verdict is not Verdict.REFUTED and not (fits and _reshapes(usual, other)):
            usual.other_reading = reading
    if usual.verdict.is_wrong:
        usual.notes += [each.usual for each in sheet.alternatives.values() if each.usual]
    misfit = usual.judgement.misfit
    if misfit and usual.problem and may_be_entrywise(misfit) and not is_pinned(ledger, usual.problem):
        return usual.as_unchecked(f"{usual.judgement.why}, unless it is meant entry by entry")
    if usual.verdict is Verdict.ILL_FORMED and usual.other_reading:
        return usual.as_unchecked(f"its shapes fit only if {usual.other_reading}")
    return usual


def _reshapes(usual: Trial, other: Trial) -> bool:
    """Whether the other reading fits only because a name takes another kind of shape."""
    if usual.problem is None or other.problem is None:
        return False
    ours, theirs = usual.problem.setting.shapes, other.problem.setting.shapes
    shared = usual.problem.sheet.symbols.keys() & other.problem.sheet.symbols.keys()
    return any(ours.kind(pair_of(key)) != theirs.kind(pair_of(key)) for key in shared)


def _is_worth_telling(alternative: Alternative) -> bool:
    return (
        bool(alternative.usual)
        and alternative.strength is Strength.COMMON
        and alternative.key != "row gradient"
    )


def _other_readings(sheet: Sheet, fits: bool) -> Iterator[tuple[Alternative, ...]]:
    """Those with no usual reading to name are a last resort for shapes that do not fit."""
    open_to = [each for each in sheet.alternatives.values() if each.usual or not fits]
    strict = [each for each in open_to if each.strength is not Strength.LOOSE]
    sizes = dict.fromkeys([1, len(strict), 2]) if strict else ()
    yield from islice((chosen for size in sizes for chosen in combinations(strict, size)), MAX_READINGS)
    yield from ((each,) for each in open_to if each.strength is Strength.LOOSE)


def _sketched(ledger: Ledger, claim: Claim, chosen: Collection[Hashable]) -> Sheet:
    return sketch(ledger.lexicon, claim.write, claim.ranges, chosen=chosen, written=claim.sides)


def _attempt(ledger: Ledger, claim: Claim, sheet: Sheet, shapes_only: bool, quick: bool = False) -> Trial:
    bearing = Bearing(
        ledger, sheet, provisional=claim.uses_provisional, without_run=claim.without_run, shallow=shapes_only
    )
    if not claim.is_local:
        bearing.gather(claim.cites)
    if claim.supposed:
        bearing.suppose(claim.supposed)
    sheets = (sheet, *(fact.sheet for fact in bearing.standing if fact.role is Role.DEFINITION))
    bearing.narrow(without_inequalities=claim.is_equation and not any(each.turns_on_signs for each in sheets))
    tiers = [bearing.standing]
    for conditions in (bearing.near, bearing.far) if claim.uses_conditions and not shapes_only else ():
        tiers += [bearing.widened(tiers[-1], conditions)] if conditions else []
    attempt = partial(under, ledger, claim, sheet, bearing)
    if quick and not shapes_only:
        return attempt(tiers[-1], quick=True)
    best = attempt(tiers[0], shapes_only=shapes_only, quick=len(tiers) > 1)
    if shapes_only or best.problem is None or best.verdict in (Verdict.PROVED, Verdict.ILL_FORMED):
        return best
    if len(tiers) > 1:
        best = _with_conditions(ledger, attempt, tiers, best)
    return best if best.verdict is Verdict.PROVED else _with_inferences(ledger, attempt, best)


def _with_conditions(
    ledger: Ledger, attempt: Callable[..., Trial], tiers: list[list[Fact]], first: Trial
) -> Trial:
    """The fewest conditions under which it is proved, or else the verdict under those that bear on it."""
    assert first.problem is not None and first.bearing is not None
    glances = [first]
    for facts in tiers[1:]:
        glances.append(attempt(facts, quick=True))
        if glances[-1].verdict is Verdict.PROVED:
            return glances[-1]
    # Conditions on other names too may explain a name that comes from nowhere, but seldom an identity.
    deciding = len(tiers) - 1 - bool(first.bearing.far and is_balanced(ledger, first.problem))
    for place, facts in enumerate(tiers):
        if glances[place].verdict is not Verdict.REFUTED and glances[place].problem is not None:
            trial = attempt(facts)
            if trial.verdict is Verdict.PROVED or (
                trial.verdict is not Verdict.REFUTED and place <= deciding
            ):
                return trial
    return attempt(tiers[deciding if glances[deciding].problem else 0])


def _with_inferences(ledger: Ledger, attempt: Callable[..., Trial], best: Trial) -> Trial:
    """The same claim with what its use of names implies."""
    problem = best.problem
    if problem is None or best.claim is None:
        return best
    if options := heights(problem):
        trials: list[Trial] = [attempt(problem.facts, forced=rules) for rules in options]
        # A step is wrong only if it fails whichever size its bare I has.
        best = min(trials, key=lambda each: (each.verdict is not Verdict.PROVED, each.verdict.is_wrong))
        if best.verdict is Verdict.PROVED:
            return best
    needs_values = is_about_a_function(best.claim.head) and bool(undeclared_domain(ledger, problem))
    for size in namings(ledger, problem, best.verdict is Verdict.REFUTED):
        trial: Trial = attempt(problem.facts, size=size, in_domain=needs_values, quick=True)
        if trial.verdict is Verdict.UNCHECKED:
            trial = attempt(problem.facts, size=size, in_domain=needs_values)
        if trial.verdict is Verdict.PROVED:
            return trial
    if best.verdict is Verdict.REFUTED and (scalars := random_scalars(ledger, problem)):
        trial = attempt(problem.facts, forced=as_scalars(scalars), quick=True)
        if trial.verdict is Verdict.PROVED:
            return trial
    if needs_values and best.verdict is not Verdict.REFUTED:
        trial = attempt(problem.facts, in_domain=True)
        return trial if trial.verdict is not Verdict.UNCHECKED else best
    return best


def under(
    ledger: Ledger,
    claim: Claim,
    sheet: Sheet,
    bearing: Bearing,
    facts: Sequence[Fact],
    *,
    shapes_only: bool = False,
    quick: bool = False,
    forced: Sequence[Rule] = (),
    size: Naming | None = None,
    in_domain: bool = False,
) -> Trial:
    """One reading under one set of facts. See `pose` for `forced` and `size`."""
    try:
        problem = pose(ledger, sheet, facts, forced, size)
        trial = Trial(Judgement(Verdict.UNCHECKED), claim, problem, bearing)
        if misfit := problem.claim.misfit:
            return replace(trial, judgement=Judgement(Verdict.ILL_FORMED, misfit.problem, misfit=misfit))
        if shapes_only:
            return trial
        randomness.complete(ledger, problem)
    except NotRead as error:
        return replace(not_read(error, claim), bearing=bearing)
    if shrunk := shrunk_to_a_scalar(ledger, problem):
        why = f"its shapes fit only if ${shrunk}$ is a scalar, which it is not elsewhere"
        return replace(trial.as_unchecked(why), is_unfit=True)
    if sheet.varied and (hidden := hidden_dependence(ledger, problem)):
        return trial.as_unchecked(hidden)
    if in_domain:
        problem.givens.update(dict.fromkeys(undeclared_domain(ledger, problem)))
    trial.judgement, trial.notes = verdict_on(problem, claim.head, quick=quick)
    # The trials draw such variables independently, which supports nothing.
    unsaid = randomness.unsaid_independence(problem) if trial.verdict is Verdict.SUPPORTED else None
    if unsaid is not None and glanced(problem.claim, (*problem.givens, unsaid)).verdict is Verdict.PROVED:
        return replace(trial.as_unchecked(UNSTATED), missing=(str(unsaid),))
    return trial
