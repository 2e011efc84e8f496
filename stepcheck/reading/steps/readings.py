"""Putting a claim to the judge under each reading of its notation."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterator
from dataclasses import replace
from itertools import combinations, islice

from stepcheck.reading.elaborate.constraints import Alternative, Constraints, NotRead, Strength
from stepcheck.reading.elaborate.elaboration import elaborate
from stepcheck.reading.elaborate.shape_inference import pair_of
from stepcheck.reading.steps.attempts import attempt_reading
from stepcheck.reading.steps.environment import Environment
from stepcheck.reading.steps.misreading import may_be_entrywise
from stepcheck.reading.steps.sides import is_pinned
from stepcheck.reading.steps.trials import Claim, Trial, not_read
from stepcheck.results.judgement import Verdict

MAX_READINGS = 8


def examine(environment: Environment, claim: Claim, *, shapes_only: bool = False) -> Trial:
    """The verdict under the usual reading, unless another one holds. Accusing is for `suspicion` to allow."""
    try:
        sheet = _sketched(environment, claim, ())
    except NotRead as error:
        return not_read(error, claim)
    usual = attempt_reading(environment, claim, sheet, shapes_only, claim.is_supposed)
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
            other = attempt_reading(
                environment, claim, _sketched(environment, claim, keys), shapes_only, quick
            )
        except NotRead:
            continue
        if other.verdict is Verdict.ILL_FORMED or other.problem is None or other.is_unfit:
            continue
        if fits and usual.problem and len(other.problem.dropped) > len(usual.problem.dropped):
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
    if misfit and usual.problem and may_be_entrywise(misfit) and not is_pinned(environment, usual.problem):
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


def _other_readings(sheet: Constraints, fits: bool) -> Iterator[tuple[Alternative, ...]]:
    """Those with no usual reading to name are a last resort for shapes that do not fit."""
    open_to = [each for each in sheet.alternatives.values() if each.usual or not fits]
    strict = [each for each in open_to if each.strength is not Strength.LOOSE]
    sizes = dict.fromkeys([1, len(strict), 2]) if strict else ()
    yield from islice((chosen for size in sizes for chosen in combinations(strict, size)), MAX_READINGS)
    yield from ((each,) for each in open_to if each.strength is Strength.LOOSE)


def _sketched(environment: Environment, claim: Claim, chosen: Collection[Hashable]) -> Constraints:
    return elaborate(environment.lexicon, claim.write, claim.ranges, chosen=chosen, written=claim.sides)
