"""Putting a claim to the judge: under each of its readings, and with more of the facts if few do not suffice."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import combinations, islice

from stepcheck import terms
from stepcheck.judge import judge
from stepcheck.reading.logic import randomness
from stepcheck.reading.logic.facts import Bearing, Fact, Ledger, Role
from stepcheck.reading.logic.leeway import proportional_readings, rounded, up_to_a_constant
from stepcheck.reading.logic.posing import NoUsualShapes, Problem, pose
from stepcheck.reading.logic.sides import is_balanced, symbols_of
from stepcheck.reading.meaning.sheet import Alternative, NotRead, Sheet, Strength
from stepcheck.reading.meaning.sketching import Write, sketch
from stepcheck.reading.syntax import tree
from stepcheck.results.judgement import Judgement, Verdict
from stepcheck.span import Span
from stepcheck.terms import Statement

MAX_READINGS = 8
_CALCULUS = (terms.Gradient, terms.Integral, terms.At, terms.Proportional)

judged = lru_cache(maxsize=512)(judge)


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
    usual = _attempt(ledger, claim, sheet, shapes_only)
    fits = usual.verdict is not Verdict.ILL_FORMED and not usual.is_unfit
    if usual.holds or (shapes_only and fits):
        usual.notes += [each.usual for each in sheet.alternatives.values() if _is_worth_telling(each)]
        return usual
    for chosen in _other_readings(sheet, fits):
        keys = {each.key for each in chosen}
        try:
            other = _attempt(ledger, claim, _sketched(ledger, claim, keys), shapes_only)
        except NotRead:
            continue
        if other.verdict is Verdict.ILL_FORMED or other.problem is None:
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
        elif other.verdict is not Verdict.REFUTED:
            usual.other_reading = reading
    if usual.verdict.is_wrong:
        usual.notes += [each.usual for each in sheet.alternatives.values() if each.usual]
    if usual.verdict is Verdict.ILL_FORMED and usual.other_reading:
        return usual.as_unchecked(f"its shapes fit only if {usual.other_reading}")
    return usual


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


def _attempt(ledger: Ledger, claim: Claim, sheet: Sheet, shapes_only: bool) -> Trial:
    if claim.is_local:
        bearing = Bearing(sheet.symbols)
    else:
        bearing = ledger.bearing_on(
            sheet, claim.cites, provisional=claim.uses_provisional, without_run=claim.without_run
        )
    replaced = {fact.subject for fact in claim.supposed}
    kept = [
        f for f in bearing.standing if f.subject not in replaced or f.role not in (Role.LAW, Role.DEFINITION)
    ]
    bearing.standing = [*kept, *claim.supposed]
    best = under(ledger, claim, sheet, bearing, bearing.standing, shapes_only)
    if shapes_only or best.problem is None or best.verdict in (Verdict.PROVED, Verdict.ILL_FORMED):
        return best
    balanced = is_balanced(ledger, best.problem)
    for conditions, decides in (
        (bearing.near, True),
        (bearing.far and bearing.near + bearing.far, not balanced),
    ):
        if conditions and claim.uses_conditions:
            trial = under(ledger, claim, sheet, bearing, bearing.standing + conditions)
            if trial.verdict is Verdict.PROVED:
                return trial
            if decides and trial.problem is not None and not best.holds:
                best = trial
    if best.verdict is not Verdict.REFUTED and _is_plain_algebra(best, sheet):
        # Unfolded definitions can bury a step that holds whatever the names stand for.
        general = [fact for fact in bearing.standing if fact.role not in (Role.DEFINITION, Role.LAW)]
        if len(general) < len(bearing.standing):
            trial = under(ledger, claim, sheet, bearing, general + bearing.near * claim.uses_conditions)
            if trial.verdict is Verdict.PROVED:
                return trial
    return best


def _is_plain_algebra(trial: Trial, sheet: Sheet) -> bool:
    assert trial.problem is not None
    return not sheet.measures and not any(
        isinstance(part, _CALCULUS) for part in terms.walk(trial.problem.claim)
    )


def under(
    ledger: Ledger,
    claim: Claim,
    sheet: Sheet,
    bearing: Bearing,
    facts: Sequence[Fact],
    shapes_only: bool = False,
    scalars: Collection[str] = (),
) -> Trial:
    """One reading under one set of facts."""
    try:
        problem = pose(ledger, sheet, facts, scalars)
        trial = Trial(Judgement(Verdict.UNCHECKED), claim, problem, bearing)
        if misfit := problem.claim.misfit:
            return replace(trial, judgement=Judgement(Verdict.ILL_FORMED, misfit.problem, misfit=misfit))
        if shapes_only:
            return trial
        randomness.complete(ledger, problem)
    except NotRead as error:
        return replace(not_read(error, claim), bearing=bearing)
    if sheet.varied and (hidden := _hidden_dependence(ledger, problem)):
        return trial.as_unchecked(hidden)
    givens = tuple(problem.givens)
    for statement, note in proportional_readings(problem, claim.head):
        problem.claim, trial.judgement = statement, judged(statement, givens)
        trial.notes = [note] * bool(note)
        if trial.holds:
            break
    if trial.verdict is not Verdict.PROVED:
        if (found := up_to_a_constant(problem, claim.head)) and judged(
            found[0], givens
        ).verdict is Verdict.PROVED:
            return replace(trial, judgement=judged(found[0], givens), notes=[found[1]])
        trial.judgement = rounded(problem.claim, givens, trial.judgement)
    return trial


def _hidden_dependence(ledger: Ledger, problem: Problem) -> str:
    """The derivative of a Q that nothing defines is not zero: it is unknown."""
    defined = terms.definitions(problem.givens)
    stated: list[Statement] = [problem.claim, *problem.givens]
    for part in (part for statement in stated for part in terms.walk(statement)):
        if isinstance(part, terms.Gradient):
            names = terms.underlying_names(part.body, defined)
            moving = next(
                name for name in terms.free_names(part.variable) if not isinstance(name, terms.Count)
            )
            if moving in names:
                continue
            unsaid = [each for each in symbols_of(problem, names) if each.key not in ledger.lexicon.declared]
            is_lone = isinstance(part.body, terms.Var | terms.Member) and part.body not in defined
            if is_lone or any(each.key not in ledger.lexicon.defined for each in unsaid):
                return f"it is not said how ${part.body}$ depends on ${part.variable}$"
    return ""
